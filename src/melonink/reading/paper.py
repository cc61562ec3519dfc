"""Estimate the paper and divide it out, at the scale of the pen that wrote on it."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from melonink.ink import sweep
from melonink.ink.decode import Picture
from melonink.reading.judge import Judge
from melonink.reading.marks import Mark, find_marks, weighted_quantile

_MOST_PIXELS = 3_300_000  # a 12-megapixel photo at half its size
_LEAST_PIXELS = 1_000_000  # there may be finer writing than the pen that was measured
_SURVEY_PIXELS = 300_000
_SAMPLE = 24
_STROKE = 4.5  # the width, in pixels, to which strokes are scaled if the picture's size allows


@dataclass(frozen=True)
class Sheet:
    """The picture at working size, with dark ink whatever it had."""

    paper: Picture
    """The sheet as it would look with nothing written on it."""
    darkness: Picture
    """How much of the paper's light each pixel lacks, from 0 to 255."""
    stroke: float
    """A first estimate of the pen's width."""


def flatten(picture: Picture, judge: Judge) -> Sheet:
    """Look twice: coarsely to measure the pen, then closely, taking all that is much wider for shadow."""
    image = Image.fromarray(picture)
    if (factor := math.ceil(math.sqrt(image.width * image.height / _MOST_PIXELS))) > 1:
        image = image.reduce(factor)
    gray = _dark_on_light(image)
    pixels = gray.width * gray.height

    survey = _survey(gray)
    stroke = _pen_width(survey, judge) * max(gray.size) / max(survey.size)

    smallest, largest = min(1, math.sqrt(_LEAST_PIXELS / pixels)), math.sqrt(_MOST_PIXELS / pixels)
    scale = min(max(_STROKE / stroke, smallest), largest, 4)
    if 0.8 < scale < 1.25:
        scale = 1
    size = (math.ceil(gray.width * scale), math.ceil(gray.height * scale))
    gray = gray.resize(size, Image.Resampling.BICUBIC if scale > 1 else Image.Resampling.BOX)
    stroke *= scale
    return _divide(np.asarray(gray.filter(ImageFilter.BoxBlur(stroke / 10))), round(2 * stroke + 2), stroke)


def _dark_on_light(image: Image.Image) -> Image.Image:
    """Gray in which ink of any color is dark, even yellow, and even chalk on a board."""
    gray = image.convert("L")
    if _is_light_on_dark(gray):
        image, gray = ImageChops.invert(image), ImageChops.invert(gray)
    darkest = np.minimum.reduce([np.asarray(channel) for channel in image.split()])
    return Image.fromarray(darkest // 2 + np.asarray(gray) // 2)


def _is_light_on_dark(gray: Image.Image) -> bool:
    """Strokes stand far out from a blurred copy on one side; the edge of a shadow does so on both.

    A slight blur shows thin strokes and a heavy one fat strokes, but also a small sheet on a dark desk.
    """
    small = _survey(gray)

    def light_over_dark(blur: float) -> float:
        radius = max(2, blur * math.sqrt(small.width * small.height))
        detail = np.asarray(small, np.float32) - np.asarray(small.filter(ImageFilter.BoxBlur(radius)))
        cubes = detail * detail * detail
        return float((1 + cubes.clip(min=0).sum()) / (1 - cubes.clip(max=0).sum()))

    return light_over_dark(1 / 80) ** 2 * light_over_dark(1 / 12) > 2


def _survey(gray: Image.Image) -> Image.Image:
    return gray.reduce(math.ceil(math.sqrt(gray.width * gray.height / _SURVEY_PIXELS)))


def _pen_width(gray: Image.Image, judge: Judge) -> float:
    """The width of the broader among the digits, or among the crisp marks if none is plainly a digit.

    Too wide a guess costs little; too narrow, the strokes.
    """
    side = math.sqrt(gray.width * gray.height)
    broad, fine = _likeliest_marks(gray, side / 8), _likeliest_marks(gray, side / 60)
    digits = {guess.mark for guess in judge(broad + fine) if guess.is_clear}
    weights = {mark: _prominence(mark) / 300 for mark in broad} | {mark: _prominence(mark) for mark in digits}
    if not weights:
        return max(2, side / 40)
    return weighted_quantile([mark.stroke for mark in weights], list(weights.values()), 0.7)


def _likeliest_marks(gray: Image.Image, widest: float) -> list[Mark]:
    reach = math.ceil(widest)
    # Continued outward, the desk along the picture's edge is too wide to pass for a stroke.
    sheet = _divide(np.pad(gray, reach, mode="edge"), reach, max(3, reach / 7))
    marks = find_marks(sheet.darkness[reach:-reach, reach:-reach], sheet.stroke, least=8)
    return sorted((mark for mark in marks if mark.size > 3 * mark.stroke), key=_prominence)[-_SAMPLE:]


def _prominence(mark: Mark) -> float:
    """High for what is dark, crisp and slender, short of being a rule."""
    slenderness = mark.size / mark.stroke
    return (min(slenderness, 12) if slenderness < 50 else 0.1) * (mark.contrast * mark.crispness) ** 2.5


def _divide(light: Picture, reach: int, stroke: float) -> Sheet:
    paper = sweep.bare_paper(light, reach)
    return Sheet(paper, sweep.darkness(light, paper), stroke)
