"""The brightest or darkest pixel along a line or in a square, for every pixel of a picture or of a stack.

`scipy.ndimage` has the square, but takes ten times as long on a photo, and has no fast slanted line. Here the
line's length doubles with every pass, and a pass is one NumPy call on bytes.
"""

import numpy as np

from melonink.ink.decode import Picture


def along(picture: Picture, pick: np.ufunc, reach: int, slope: float = 0.0) -> Picture:
    """`pick` (minimum or maximum) of the line through each pixel, `reach` rows up and down.

    The line moves `slope` columns a row. Beyond the picture's edge there is nothing to pick.
    """
    *stack, height, width = picture.shape
    margin = 2 * int(abs(slope) * reach + 1) if slope else 0
    swept = np.full((*stack, height + 2 * reach, width + 2 * margin), 255 * (pick is np.minimum), np.uint8)
    swept[..., reach : reach + height, margin : margin + width] = picture
    covered, drift = 1, 0
    while covered <= 2 * reach:
        rows = min(covered, 2 * reach + 1 - covered)
        covered += rows
        columns = round(abs(slope) * (covered - 1)) - drift
        drift += columns
        near, far = slice(swept.shape[-1] - columns), slice(columns, None)
        near, far = (near, far) if slope > 0 else (far, near)
        swept = pick(swept[..., :-rows, near], swept[..., rows:, far])
    start = margin - drift // 2
    return swept[..., :height, start : start + width]


def around(picture: Picture, pick: np.ufunc, reach: int) -> Picture:
    """`pick` of the square around each pixel."""
    return along(along(picture.mT, pick, reach).mT, pick, reach)


def longer_than(picture: Picture, length: float, slope: float = 0.0) -> Picture:
    """What is left of a picture when bright runs down its columns must be this long: an opening."""
    reach = int(length / 2)
    return along(along(picture, np.minimum, reach, slope), np.maximum, reach, slope)


def bare_paper(gray: Picture, reach: int) -> Picture:
    """The sheet without its dark ink: all that is narrower than twice `reach` is filled in, by a closing."""
    return around(around(gray, np.maximum, reach), np.minimum, reach)


def darkness(gray: Picture, paper: Picture) -> Picture:
    """How much of the paper's light each pixel lacks, from 0 to 255.

    A shadow dims ink and paper by one factor, so it is divided out. The offset keeps deep shade's noise down.
    """
    offset = paper.max(axis=(-2, -1), keepdims=True) / np.float32(8 * 255) + np.float32(1 / 255)
    return np.asarray((paper - gray) / (paper * np.float32(1 / 255) + offset), np.uint8)
