"""Scale a page to suit the pen that wrote on it, and divide out its paper."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

from melonink.ink.form import Picture
from melonink.ink.marks import Mark
from melonink.ink.paper import bare_paper, darkness, with_dark_ink
from melonink.reading.judge import Judge
from melonink.reading.pen import find_pen, reduced
from melonink.reading.result import Box

_MOST_PIXELS = 3_300_000  # a 12-megapixel photo at half its size
_LEAST_PIXELS = 1_000_000  # there may be finer writing than the pen that was measured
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
    original: tuple[int, ...]
    """The height and width of the picture."""

    def trimmed(self, picture: Picture) -> Picture:
        rows, columns = picture.shape
        return picture[self.margin : rows - self.margin, self.margin : columns - self.margin]

    def box(self, mark: Mark) -> Box:
        """Where a mark is on the original."""
        size = np.array(self.trimmed(self.paper).shape)
        corners = np.subtract([(mark.top, mark.left), (mark.bottom, mark.right)], self.margin).clip(0, size)
        (y, x), (bottom, right) = np.rint(corners * self.original / size).astype(int).tolist()
        return Box(x, y, right - x, bottom - y)


def flatten(picture: Picture, judge: Judge) -> Sheet:
    """Measure the pen, then take all that is much wider for shadow."""
    image = reduced(Image.fromarray(picture), _MOST_PIXELS)
    pen, pixels = find_pen(image, judge), image.width * image.height
    stroke = pen.width * image.width
    smallest, largest = min(1, math.sqrt(_LEAST_PIXELS / pixels)), math.sqrt(_MOST_PIXELS / pixels)
    scale = min(max(_STROKE / stroke, smallest), largest, 4)
    gray = Image.fromarray(with_dark_ink(image, pen.is_light))
    if not 0.8 < scale < 1.25:
        size = (math.ceil(gray.width * scale), math.ceil(gray.height * scale))
        gray = gray.resize(size, Image.Resampling.BICUBIC if scale > 1 else Image.Resampling.BOX)
        stroke *= scale
    light = np.asarray(gray.filter(ImageFilter.BoxBlur(stroke / 10)))
    # On a crop so tight that digits fill it, what touches the edge is neither the desk nor a rule.
    margin = len(light) // 3 if pen.fills else 0
    if margin:
        light = np.pad(light, margin, constant_values=np.quantile(light, 0.8))
    paper = bare_paper(light, round(max(2 * stroke + 2, 0 if pen.digits else math.sqrt(light.size) / 25)))
    return Sheet(paper, darkness(light, paper), stroke, margin, picture.shape[:2])
