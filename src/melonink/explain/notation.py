"""Numbers and sums as they are written into an equation.

An equation is plain text in which `_` starts a subscript. The terminal prints it as it is and the page
typesets it, so both always say the same.
"""

import math
from collections.abc import Callable

import numpy as np

from melonink.textbook import Array

TERMS_SHOWN = 3


def figure(value: float, digits: int = 4) -> str:
    """Significant digits, with a true minus sign.

    A value just below 1 gets more, so that a reader who works out 1 − ŷ by hand has enough left.
    """
    if 0.99 < value < 1:
        digits = min(digits - 1 + int(-math.log10(1 - value)), 16)
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("-", "−")


def operand(value: float, digits: int = 4) -> str:
    """A figure that may follow a sign."""
    return f"({figure(value, digits)})" if value < 0 else figure(value, digits)


def long_sum(terms: Array, chosen: int, write: Callable[[int], str]) -> str:
    """The chosen term, the largest of the others, and dots for the rest."""
    others = [int(k) for k in np.argsort(-np.abs(terms), kind="stable") if k != chosen]
    written = [write(k) for k in [chosen, *others[: TERMS_SHOWN - 1]]]
    return " + ".join([*written, "…"] if len(terms) > TERMS_SHOWN else written)


def dot(weights: Array, values: Array, chosen: int) -> str:
    return long_sum(weights * values, chosen, lambda k: f"{operand(weights[k])} × {operand(values[k])}")
