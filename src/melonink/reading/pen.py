"""A first, coarse look at the picture: how wide the pen is, on which every later length depends."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from melonink.ink import sweep
from melonink.ink.decode import Picture
from melonink.reading.judge import Judge
from melonink.reading.marks import Mark, find_marks, weighted_quantile

_SAMPLE = 24


@dataclass(frozen=True)
class Pen:
    width: float
    """In pixels of the picture that was surveyed."""
    digits: int
    """How many plain digits it was measured on. With none, the width is a guess."""
    fills: bool
    """Whether the writing is nearly as tall as the picture."""


def find_pen(gray: Picture, judge: Judge) -> Pen:
    """The broader among the digits, or else among the crisp marks: too narrow a guess loses the strokes."""
    side = math.sqrt(gray.size)
    # Continued outward, the desk along the picture's edge is too wide to pass for a stroke.
    broad = _likeliest_marks(gray, side / 8, mode="edge")
    guesses = judge(broad + _likeliest_marks(gray, side / 60, mode="edge"))
    if not any(guess.is_clear for guess in guesses) and not _is_framed(
        gray
    ):  # but so are a tight crop's digits
        cropped = judge(_likeliest_marks(gray, side / 4, constant_values=np.quantile(gray, 0.8)))
        guesses += cropped
        broad += [guess.mark for guess in cropped if guess.confidence > 0.9 and guess.mark.contrast > 170]
    digits = [guess.mark for guess in guesses if guess.is_clear]
    weights = {mark: _prominence(mark) / 300 for mark in broad} | {mark: _prominence(mark) for mark in digits}
    if not weights:
        return Pen(max(2, side / 40), 0, False)
    width = weighted_quantile([mark.stroke for mark in weights], list(weights.values()), 0.7)
    tallest = max((mark.height for mark in digits or broad if digits or mark.contrast > 170), default=0)
    return Pen(width, len(digits), tallest > 0.75 * len(gray))


def _is_framed(gray: Picture) -> bool:
    """Whether much of the picture's edge is dark. The desk around a sheet would pass for a 0."""
    edge = np.concatenate([gray[0], gray[-1], gray[:, 0], gray[:, -1]])
    return bool(np.mean(edge < 0.7 * np.quantile(gray, 0.9)) > 0.4)


def _likeliest_marks(gray: Picture, widest: float, **padding: Any) -> list[Mark]:
    reach = math.ceil(widest)
    paper = sweep.bare_paper(np.pad(gray, reach, **padding), reach)[reach:-reach, reach:-reach]
    marks = find_marks(sweep.darkness(gray, paper), max(3, reach / 7), least=8)
    return sorted((mark for mark in marks if mark.size > 3 * mark.stroke), key=_prominence)[-_SAMPLE:]


def _prominence(mark: Mark) -> float:
    """High for what is dark, crisp and slender, short of being a rule."""
    slenderness = mark.size / mark.stroke
    return (min(slenderness, 12) if slenderness < 50 else 0.1) * math.pow(mark.contrast * mark.crispness, 2.5)
