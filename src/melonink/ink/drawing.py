"""The ink of a drawing or a clean scan. Its ground is one flat color, so there is no paper to estimate."""

import numpy as np
from numpy.typing import NDArray

from melonink.ink.form import Picture
from melonink.ink.marks import FAINTEST
from melonink.ink.paper import border
from melonink.ink.sweep import around


def drawn_ink(picture: Picture) -> Picture | None:
    """How far each pixel is from the ground's color, or None if the picture holds more than strokes."""
    edge = np.atleast_2d(border(picture).T)
    ground = np.sort(edge, kind="stable")[:, edge.shape[1] // 2, None]
    if np.mean(edge == ground) < 0.6:  # a photo is never flat
        return None
    channels, ground = np.moveaxis(np.atleast_3d(picture), 2, 0).copy(), ground[..., None]
    ink = np.where(channels > ground, channels - ground, ground - channels).max(axis=0)
    strongest = int(ink.max())
    marked = ink > strongest // 16  # less is the ringing of a JPEG
    strong = ink > strongest * 3 // 4
    ruled = (marked[0].any() and marked[-1].any()) or (marked[:, 0].any() and marked[:, -1].any())
    shaded = _holds_square(marked & ~strong, 1 / 9) or _holds_square(strong, 1 / 4)
    if ruled or shaded or is_slab(ink > strongest // 2) or 0 < strongest < FAINTEST:
        return None
    return np.asarray(ink * marked)


def is_slab(area: NDArray[np.bool_]) -> bool:
    """Whether an area is wide and nearly fills its box, as a sheet or a blot does and no digit."""
    columns, rows = (np.count_nonzero(area.any(axis=axis)) for axis in (0, 1))
    return bool(columns > 0.6 * rows and np.count_nonzero(area) > 0.72 * rows * columns)


def _holds_square(area: NDArray[np.bool_], share: float) -> bool:
    """Of this share of the picture's side."""
    return bool(around(area.view(np.uint8), np.minimum, int(share * max(area.shape) / 2) + 1).any())
