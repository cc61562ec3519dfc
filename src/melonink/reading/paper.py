"""Estimate the paper and divide it out, at the scale of the pen that wrote on it."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from melonink.ink import sweep
from melonink.ink.decode import Picture
from melonink.reading.judge import Judge
from melonink.reading.pen import Pen, find_pen

_MOST_PIXELS = 3_300_000  # a 12-megapixel photo at half its size
_LEAST_PIXELS = 1_000_000  # there may be finer writing than the pen that was measured
_SURVEY_PIXELS = 300_000
_SMALL_PRINT = 4  # digits that only a close look shows; fewer may be grain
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
    margin: int
    """Bare paper that was added all round."""

    def trimmed(self, picture: Picture) -> Picture:
        return picture[
            self.margin : picture.shape[0] - self.margin, self.margin : picture.shape[1] - self.margin
        ]


def flatten(picture: Picture, judge: Judge) -> Sheet:
    """Look twice: coarsely to measure the pen, then closely, taking all that is much wider for shadow."""
    image = Image.fromarray(picture)
    if (factor := math.ceil(math.sqrt(image.width * image.height / _MOST_PIXELS))) > 1:
        image = image.reduce(factor)
    gray, pen = _inspect(image, judge, _SURVEY_PIXELS)
    if not pen.digits and image.width * image.height > _SURVEY_PIXELS:  # too fine for a coarse look?
        closer = _inspect(image, judge, _MOST_PIXELS)
        gray, pen = closer if closer[1].digits >= _SMALL_PRINT else (gray, pen)
    stroke = pen.width
    pixels = gray.width * gray.height

    smallest, largest = min(1, math.sqrt(_LEAST_PIXELS / pixels)), math.sqrt(_MOST_PIXELS / pixels)
    scale = min(max(_STROKE / stroke, smallest), largest, 4)
    if 0.8 < scale < 1.25:
        scale = 1
    size = (math.ceil(gray.width * scale), math.ceil(gray.height * scale))
    gray = gray.resize(size, Image.Resampling.BICUBIC if scale > 1 else Image.Resampling.BOX)
    stroke *= scale
    light = np.asarray(gray.filter(ImageFilter.BoxBlur(stroke / 10)))
    # On a crop so tight that digits fill it, what touches the edge is neither the desk nor a rule.
    margin = len(light) // 3 if pen.fills else 0
    if margin:
        light = np.pad(light, margin, constant_values=np.quantile(light, 0.8))
    paper = sweep.bare_paper(
        light, round(max(2 * stroke + 2, 0 if pen.digits else math.sqrt(light.size) / 25))
    )
    return Sheet(paper, sweep.darkness(light, paper), stroke, margin)


def _inspect(image: Image.Image, judge: Judge, pixels: int) -> tuple[Image.Image, Pen]:
    """The picture in gray with dark ink, and its pen.

    Where the tones leave it open whether the ink is dark or light, the side that shows more digits wins,
    and on a tight crop the side that covers less.
    """
    gray = image.convert("L")
    survey = _survey(gray, pixels)
    odds, tones = _light_over_dark(survey), np.asarray(survey)
    mostly_dark = bool(tones.mean() < tones.min() / 2 + tones.max() / 2)
    findings = []
    for is_light in [odds > 1, odds <= 1] if 1 / 6 < odds < 6 else [odds > 1]:
        dark = _with_dark_ink(image, gray, is_light)
        pen = find_pen(np.asarray(_survey(dark, pixels)), judge)
        merit = pen.digits + 0.5 * (pen.fills and is_light == mostly_dark)
        findings.append((merit, dark, replace(pen, width=pen.width * max(gray.size) / max(survey.size))))
    return max(findings, key=lambda finding: finding[0])[1:]


def _with_dark_ink(image: Image.Image, gray: Image.Image, invert: bool) -> Image.Image:
    """Gray in which ink of any color is dark, even yellow, and even chalk on a board."""
    if invert:
        image, gray = ImageChops.invert(image), ImageChops.invert(gray)
    darkest = np.minimum.reduce([np.asarray(channel) for channel in image.split()])
    return Image.fromarray(darkest // 2 + np.asarray(gray) // 2)


def _light_over_dark(small: Image.Image) -> float:
    """Strokes stand far out from a blurred copy on one side; the edge of a shadow does so on both.

    A slight blur shows thin strokes and a heavy one fat strokes, but also a small sheet on a dark desk.
    """

    def odds(blur: float) -> float:
        radius = max(2, blur * math.sqrt(small.width * small.height))
        detail = np.asarray(small, np.float32) - np.asarray(small.filter(ImageFilter.BoxBlur(radius)))
        cubes = detail * detail * detail
        return float((1 + cubes.clip(min=0).sum()) / (1 - cubes.clip(max=0).sum()))

    return odds(1 / 80) ** 2 * odds(1 / 12) / 2


def _survey(gray: Image.Image, pixels: int) -> Image.Image:
    return gray.reduce(math.ceil(math.sqrt(gray.width * gray.height / pixels)))
