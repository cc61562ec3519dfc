"""The path of a pen as pixels."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from melonink.engine.jit import kernel

Stroke: TypeAlias = NDArray[np.float64]
"""Points (n, 2) as x and y, with y down."""


def draw(strokes: Sequence[Stroke], width: float, side: int = 48, stretch: float = 1.0) -> NDArray[np.uint8]:
    """Strokes in any units, scaled to fill a square picture, light on black.

    `width` is the pen's, as a share of the drawing's longer side. `stretch` widens the finished picture,
    pen and all, as a scanner does that fills each digit's box.
    """
    points = np.concatenate(strokes).astype(np.float64)
    low, high = points.min(axis=0), points.max(axis=0)
    size = max(*(high - low), 1e-9)
    scale = (side - 2) / max((high - low + width * size) * (stretch, 1))
    points = (points - (low + high) / 2) * scale + (side / 2 / stretch, side / 2)
    joined = np.ones(len(points), np.bool_)
    joined[np.cumsum([len(stroke) for stroke in strokes]) - 1] = False
    picture = np.zeros((side, side), np.uint8)
    _trace(picture, points, joined, max(0.4, width * size * scale / 2), float(stretch))
    return picture


@kernel
def _trace(
    picture: NDArray[np.uint8], points: Stroke, joined: NDArray[np.bool_], radius: float, stretch: float
) -> None:
    """A pixel's ink is radius + 1/2 - its distance to the nearest segment, held within 0..1."""
    side, reach = len(picture), radius + 1
    for index in range(len(points)):
        following = index + 1 if joined[index] else index
        x, y = points[index, 0], points[index, 1]
        dx, dy = points[following, 0] - x, points[following, 1] - y
        left, right = int((x + min(dx, 0.0) - reach) * stretch), int((x + max(dx, 0.0) + reach) * stretch)
        top, bottom = int(y + min(dy, 0.0) - reach), int(y + max(dy, 0.0) + reach)
        for row in range(max(0, top), min(side, bottom + 1)):
            for column in range(max(0, left), min(side, right + 1)):
                to_x, to_y = (column + 0.5) / stretch - x, row + 0.5 - y
                along = min(1.0, max(0.0, (to_x * dx + to_y * dy) / (dx * dx + dy * dy + 1e-12)))
                distance = np.sqrt((to_x - along * dx) ** 2 + (to_y - along * dy) ** 2)
                ink = int(255 * min(1.0, radius + 0.5 - distance))
                if ink > picture[row, column]:
                    picture[row, column] = ink
