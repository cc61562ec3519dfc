"""The ink of a drawing or a clean scan. Its ground is one flat color, so there is no paper to estimate."""

from functools import reduce

import numpy as np

from melonink.ink.form import Picture
from melonink.ink.paper import border
from melonink.ink.sweep import around

_FAINTEST = 8  # gray levels


def drawn_ink(picture: Picture) -> Picture | None:
    """How far each pixel is from the ground's color, or None if the picture holds more than strokes."""
    channels = np.moveaxis(np.atleast_3d(picture), 2, 0)
    ink = reduce(np.maximum, map(_from_ground, channels))
    strongest = int(ink.max())
    marked = ink > strongest // 16  # less is the ringing of a JPEG
    crossed = (marked[0].any() and marked[-1].any()) or (marked[:, 0].any() and marked[:, -1].any())
    if crossed or 0 < strongest < _FAINTEST:  # by grain or rules, or by a digit that hides the ground
        return None
    solid = around(marked.view(np.uint8), np.minimum, max(ink.shape) // 12).any()  # a shadow, or a sheet
    return None if solid else ink * marked


def _from_ground(channel: Picture) -> Picture:
    channel, edge = np.ascontiguousarray(channel), np.sort(border(channel), kind="stable")
    ground = edge[len(edge) // 2]
    return np.asarray(np.where(channel > ground, channel - ground, ground - channel))
