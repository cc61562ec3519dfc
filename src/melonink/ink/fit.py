"""The one resampling that gives clean ink MNIST's size, place and stroke width.

Stroke width is changed by blurring while resampling, then cutting the blurred ridge at a chosen height:
near its foot to widen a hairline, near its top to slim a fat stroke.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from melonink.engine.jit import kernel
from melonink.ink.form import BOX, CENTER, SIDE

Ink: TypeAlias = NDArray[np.float32]
"""0 on paper, and 1 where the stroke is strongest."""

VISIBLE = 0.25  # weaker ink is the fringe of a mark, and no mark by itself
_THIN, _FAT = 2.2, 3.2  # most of MNIST's strokes lie between these widths, in pixels


def as_ink(picture: NDArray[Any]) -> Ink:
    """Light ink on black, as shares of its strongest. A blank stays zeros."""
    return np.asarray(np.divide(picture, picture.max() or 1, dtype=np.float32, order="C"))


def fit_all(pictures: NDArray[Any] | list[NDArray[Any]]) -> NDArray[np.uint8]:
    """Light ink on black, of any size and strength, as (n, 28, 28)."""
    forms = np.zeros((len(pictures), SIDE, SIDE), np.uint8)
    for picture, form in zip(pictures, forms, strict=True):
        if not picture.any():
            continue
        ink = as_ink(picture)
        (top, bottom, y), (left, right, x) = _place(ink)
        length = max(bottom - top, right - left)
        width = stroke_width(ink) * BOX / length
        thin, fat = max(0, 1 - width / _THIN), min(max(0, 2 * (width / _FAT - 1)), 1)
        scale = (BOX - 0.5 - 1.5 * thin + fat) / length
        blur = max(0.35 + 0.4 * math.sqrt(thin) + 0.25 * fat, 0.45 * scale)
        for start, stop, center in ((top, bottom, y), (left, right, x)):
            center = min(max(center, stop - (SIDE - CENTER) / scale), start + CENTER / scale)  # lose no ink
            rows = np.zeros((SIDE, ink.shape[1]), np.float32)
            _resample(ink, center, scale, blur / scale, rows)
            ink = rows.T.copy()
        _cut(ink.ravel(), 0.12 + 0.45 * fat, 1 - 0.1 * thin + 0.08 * fat, form.ravel())
    return forms


@kernel
def stroke_width(ink: Ink) -> float:
    """A ribbon's width is twice its area over its outline, and the outline is the sum of the ink's slopes."""
    height, width = ink.shape
    area = outline = 0.0
    for y in range(height):
        for x in range(width):
            down = (ink[y + 1, x] if y + 1 < height else 0) - ink[y, x]
            across = (ink[y, x + 1] if x + 1 < width else 0) - ink[y, x]
            area += ink[y, x]
            outline += math.sqrt(down * down + across * across) + ((y == 0) + (x == 0)) * ink[y, x]
    return 2 * area / (outline + 1e-6)


@kernel
def _place(ink: Ink) -> tuple[tuple[int, int, float], tuple[int, int, float]]:
    """Down and across: where the visible ink starts and stops, and its center of mass."""
    top, left = ink.shape
    bottom = right = 0
    mass = down = across = 0.0
    for y in range(ink.shape[0]):
        for x in range(ink.shape[1]):
            mass, down, across = mass + ink[y, x], down + y * ink[y, x], across + x * ink[y, x]
            if ink[y, x] > VISIBLE:
                top, bottom, left, right = min(top, y), y + 1, min(left, x), max(right, x + 1)
    return (top, bottom, down / mass + 0.5), (left, right, across / mass + 0.5)


@kernel
def _resample(ink: Ink, center: float, scale: float, sigma: float, rows: Ink) -> None:
    """Each of the 28 rows is a mean of the ink's rows, weighted by a bell. `center` lands in the middle."""
    for row in range(SIDE):
        source, whole = center - 0.5 + (row + 0.5 - CENTER) / scale, 0.0
        for y in range(max(0, int(source - 4 * sigma)), min(len(ink), int(source + 4 * sigma) + 2)):
            weight = np.float32(math.exp(-0.5 * (y - source) * (y - source) / (sigma * sigma)))
            whole += float(weight)
            for x in range(ink.shape[1]):
                rows[row, x] += weight * ink[y, x]
        # A narrow bell, sampled, does not always sum to the same; only off the paper may the sum fall.
        for x in range(ink.shape[1]):
            rows[row, x] /= whole if whole > 2.3 * sigma else 2.3 * sigma


@kernel
def _cut(ridge: Ink, foot: float, peak: float, form: NDArray[np.uint8]) -> None:
    """Black below `foot` and white above `peak`, both as shares of the ridge's usual height."""
    squares = cubes = 0.0
    for tone in ridge:
        squares, cubes = squares + tone * tone, cubes + tone * tone * tone
    height = cubes / squares  # a mean in which the paper has no weight
    for index in range(len(ridge)):
        form[index] = min(max(0, int(255 * (ridge[index] / height - foot) / (peak - foot) + 0.5)), 255)
