"""The brightest or darkest pixel along a line or in a square, for every pixel of a picture or of a stack.

`scipy.ndimage` has the square, but takes ten times as long on a photo, and has no fast slanted line. Here the
line's length doubles with every pass, and a pass is one NumPy call on bytes.
"""

from itertools import pairwise

import numpy as np

from melonink.ink.form import Picture


def along(picture: Picture, pick: np.ufunc, reach: int, slope: float = 0.0) -> Picture:
    """`pick` (minimum or maximum) of the line through each pixel, `reach` rows up and down.

    The line moves `slope` columns a row. Beyond the picture's edge there is nothing to pick.
    """
    return _sweep(picture, pick, [(b - a, round(slope * b) - round(slope * a)) for a, b in _doublings(reach)])


def around(picture: Picture, pick: np.ufunc, reach: int) -> Picture:
    """`pick` of the square around each pixel."""
    return _sweep(picture, pick, [move for a, b in _doublings(reach) for move in ((b - a, 0), (0, b - a))])


def longer_than(picture: Picture, length: float, slope: float = 0.0) -> Picture:
    """What is left of a picture when bright runs down its columns must be this long: an opening."""
    reach = int(length / 2)
    return along(along(picture, np.minimum, reach, slope), np.maximum, reach, slope)


def _doublings(reach: int) -> "pairwise[tuple[int, int]]":
    """How far a line extends before and after each pass: 0, 1, 3, 7 and so on, up to twice `reach`."""
    return pairwise([2**power - 1 for power in range((2 * reach).bit_length())] + [2 * reach])


def _sweep(picture: Picture, pick: np.ufunc, moves: list[tuple[int, int]]) -> Picture:
    """In each pass, a pixel becomes `pick` of itself and the one that lies (rows, columns) further on."""
    *stack, height, width = picture.shape
    down, across = sum(rows for rows, _ in moves), sum(columns for _, columns in moves)
    top, left = down // 2, abs(across) // 2
    padded = np.full((*stack, height + down, width + abs(across)), 255 * (pick is np.minimum), np.uint8)
    padded[..., top : top + height, left : left + width] = picture
    swept, spare = padded.ravel(), np.empty(padded.size, np.uint8)
    for rows, columns in moves:
        step = rows * padded.shape[-1] + columns
        pick(swept[:-step], swept[step:], out=spare[:-step])
        swept, spare = spare, swept
    start = max(0, -across)
    return swept.reshape(padded.shape)[..., :height, start : start + width]
