"""Estimate the bare paper and divide it out. `gray` is one picture or a stack (n, height, width)."""

import math
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from melonink.ink.form import Picture
from melonink.ink.sweep import around


def bare_paper(gray: Picture, reach: int) -> Picture:
    """The sheet without its dark ink: all that is narrower than twice `reach` is filled in, by a closing."""
    return around(around(gray, np.maximum, reach), np.minimum, reach)


def paper_running_on(gray: Picture, reach: int, tone: float | None = None) -> Picture:
    """`bare_paper`, where whatever meets the picture's edge goes on beyond it, or paper of one `tone`."""
    margins = [(0, 0)] * (gray.ndim - 2) + [(reach, reach)] * 2
    continued = np.pad(gray, margins, "edge") if tone is None else np.pad(gray, margins, constant_values=tone)
    return bare_paper(continued, reach)[..., reach:-reach, reach:-reach]


def darkness(gray: Picture, paper: Picture) -> Picture:
    """How much of the paper's light each pixel lacks, from 0 to 255.

    A shadow dims ink and paper by one factor, so it is divided out. The offset keeps deep shade's noise down.
    """
    light = np.multiply(paper, 1 / 255, dtype=np.float32)
    light += paper.max(axis=(-2, -1), keepdims=True) / np.float32(8 * 255) + np.float32(1 / 255)
    return np.asarray(np.divide(paper - gray, light, out=light), np.uint8)


def with_dark_ink(image: Image.Image, is_light: bool) -> Picture:
    """Gray in which ink of any color is dark, even yellow, and even chalk on a board."""
    image = ImageChops.invert(image) if is_light else image
    darkest = reduce(np.minimum, map(np.asarray, image.split()))
    return np.asarray(darkest // 2 + np.asarray(image.convert("L")) // 2)


def odds_of_light_ink(image: Image.Image) -> float:
    """Strokes stand far out from a blurred copy on one side; the edge of a shadow does so on both.

    A slight blur shows thin strokes and a heavy one fat strokes, but also a small sheet on a dark desk.
    """
    gray = image.convert("L")

    def odds(blur: float) -> float:
        soft = gray.filter(ImageFilter.BoxBlur(max(2, blur * math.sqrt(gray.width * gray.height))))
        detail = np.asarray(gray, np.float32) - np.asarray(soft)
        cubes = detail * detail * detail
        return float((1 + np.maximum(cubes, 0).sum()) / (1 - np.minimum(cubes, 0).sum()))

    return odds(1 / 80) ** 2 * odds(1 / 12) / 2


def border(picture: NDArray[Any]) -> NDArray[Any]:
    """The pixels along a picture's four edges."""
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
