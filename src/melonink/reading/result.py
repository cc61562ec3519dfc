"""What was read on a picture."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

SURE = 0.8
"""A digit with less confidence than this is flagged as doubtful."""


class Box(NamedTuple):
    """In pixels of the upright original."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Digit:
    label: str
    confidence: float
    """The probability that it is a digit at all, and this one."""
    box: Box
    before: str
    """The text since the previous digit: a line break, a space, a minus, a point or a comma."""
    image: NDArray[np.uint8] = field(repr=False)
    """The 28×28 picture that the network saw."""

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    digits: tuple[Digit, ...] = ()
    """In reading order."""
    ignored: tuple[Box, ...] = ()
    """Writing that was found but taken for no digit, such as letters."""

    @property
    def text(self) -> str:
        """A line of text for each line of writing, with spaces between its numbers."""
        return "".join(digit.before + digit.label for digit in self.digits)

    @property
    def lines(self) -> list[list[Digit]]:
        lines: list[list[Digit]] = []
        for digit in self.digits:
            if not lines or "\n" in digit.before:
                lines.append([])
            lines[-1].append(digit)
        return lines

    def to_dict(self) -> dict[str, Any]:
        """As plain values for JSON."""
        digits = [
            {"label": d.label, "confidence": round(d.confidence, 6), "doubtful": d.doubtful, "box": [*d.box]}
            for d in self.digits
        ]
        return {"text": self.text, "digits": digits, "ignored": [[*box] for box in self.ignored]}

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Reading {self.text!r}: {sum(digit.doubtful for digit in self.digits)} doubtful>"

    def _repr_html_(self) -> str:
        from melonink import display

        captions = (digit.label + "?" * digit.doubtful for digit in self.digits)
        gallery = display.pictures((digit.image for digit in self.digits), captions)
        return display.card(self.text.replace("\n", " / ") or "no digits", gallery)
