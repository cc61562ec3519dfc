"""A first, coarse look at the picture: how wide the pen is, on which every later length depends."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from melonink.ink.drawing import drawn_ink
from melonink.ink.fit import as_ink, stroke_width
from melonink.ink.marks import likeliest_marks, weighted_quantile
from melonink.ink.paper import border, odds_of_light_ink, with_dark_ink
from melonink.reading.judge import Judge

_SURVEY_PIXELS = 300_000
_SMALL_PRINT = 4  # digits that only a close look shows; fewer may be grain


@dataclass(frozen=True)
class Pen:
    width: float
    """As a share of the picture's width."""
    is_light: bool
    """Whether its ink is lighter than the paper."""
    digits: int = 0
    """How many plain digits it was measured on. With none, the width is a guess."""
    fills: bool = False
    """Whether the writing is nearly as tall as the picture."""


def find_pen(image: Image.Image, judge: Judge) -> Pen:
    survey = reduced(image, _SURVEY_PIXELS)
    if survey is image and (drawn := drawn_ink(np.asarray(image))) is not None and drawn.any():
        width = stroke_width(as_ink(drawn)) / image.width
        gray = np.asarray(image.convert("L"))
        return Pen(width, is_light=gray.mean() > np.median(border(gray)), digits=1)
    pen = _light_or_dark(survey, judge)
    if not pen.digits and survey is not image:  # too fine for a coarse look?
        closer = _light_or_dark(image, judge)
        return closer if closer.digits >= _SMALL_PRINT else pen
    return pen


def reduced(image: Image.Image, pixels: int) -> Image.Image:
    factor = math.ceil(math.sqrt(image.width * image.height / pixels))
    return image.reduce(factor) if factor > 1 else image


def _light_or_dark(image: Image.Image, judge: Judge) -> Pen:
    """If the tones leave it open, the side with more digits wins, and on a tight crop that with less ink."""
    odds, tones = odds_of_light_ink(image), np.asarray(image.convert("L"))
    mostly_dark = tones.mean() < tones.min() / 2 + tones.max() / 2
    may_be_light = mostly_dark or np.median(border(tones)) < tones.mean()
    sides = [odds > 1, odds <= 1] if (1 / 6 if may_be_light else 1) < odds < 6 else [odds > 1]
    pens = [_measure(image, is_light, judge) for is_light in sides]
    return max(pens, key=lambda pen: pen.digits + 0.5 * (pen.fills and pen.is_light == mostly_dark))


def _measure(image: Image.Image, is_light: bool, judge: Judge) -> Pen:
    """The broader among the digits, or else among the crisp marks: too narrow a guess loses the strokes."""
    gray = with_dark_ink(image, is_light)
    side = math.sqrt(gray.size)
    broad = likeliest_marks(gray, side / 8)
    guesses = judge(broad + likeliest_marks(gray, side / 60))
    # That passes over what runs off the picture: the desk, but also the digits of a tight crop.
    if not any(guess.is_clear for guess in guesses):
        paper, brightest = np.quantile(gray, [0.8, 0.9])
        if np.mean(border(gray) < 0.7 * brightest) <= 0.4:  # a desk all round would pass for a 0
            cropped = judge(likeliest_marks(gray, side / 4, paper))
            guesses += cropped
            broad += [guess.mark for guess in cropped if guess.confidence > 0.9 and guess.mark.contrast > 170]
    digits = [guess.mark for guess in guesses if guess.is_clear]
    weights = {mark: mark.prominence / 300 for mark in broad} | {mark: mark.prominence for mark in digits}
    if not weights:
        return Pen(max(2, side / 40) / image.width, is_light)
    width = weighted_quantile([mark.stroke for mark in weights], list(weights.values()), 0.7)
    tallest = max((mark.height for mark in digits or broad if digits or mark.contrast > 170), default=0)
    return Pen(width / image.width, is_light, len(digits), tallest > 0.75 * image.height)
