"""Take from a photo of one digit what is neither ink nor paper: shadows of any shape, and the desk."""

import numpy as np
import scipy
from numpy.typing import NDArray

from melonink.ink.decode import Picture
from melonink.ink.marks import stroke_width
from melonink.ink.paper import paper_running_on
from melonink.ink.sweep import around, bare_paper, darkness


def without_shadows(gray: Picture) -> Picture:
    """Dark ink on even white, if the pen is thin enough to be told from a shadow; else the picture as it is.

    Ink is what leaves no sharp edge behind when it is filled in. The smallest window that does so gives
    the pen's width, and all that is much wider is light and shade.
    """
    edges = _edges(gray)
    if edges.max() < 6 * np.median(edges[::3, ::3]) + 8:  # nothing but grain
        return gray
    soft = edges.max() / np.float32(4)

    def sharpness(picture: Picture) -> float:
        steps = _edges(picture)
        return float(np.square(steps[steps > soft] - soft).sum())

    # No window takes away the edge of a hard shadow that runs across the picture.
    lasting = min(sharpness(paper_running_on(side, max(gray.shape) // 4)) for side in (gray, ~gray))
    little = lasting + 0.08 * (sharpness(gray) - lasting)
    for share in (64, 32, 16):
        reach = max(gray.shape) // share + 1
        sides = [side for side in (gray, ~gray) if sharpness(bare_paper(side, reach)) < little]
        if len(sides) == 1:
            return ~darkness(sides[0], bare_paper(sides[0], 2 * reach))
    return gray


def _edges(gray: Picture) -> NDArray[np.int16]:
    tone = np.pad(gray, (1, 0), "edge").astype(np.int16)
    return np.asarray(np.maximum(abs(np.diff(tone[1:], axis=1)), abs(np.diff(tone[:, 1:], axis=0))))


def find_sheet(gray: Picture) -> NDArray[np.bool_] | None:
    """The inside of a sheet on a darker desk: a bright, four-cornered slab with a thin stroke on it."""
    desk = np.median(np.concatenate([gray[0], gray[-1], gray[:, 0], gray[:, -1]]))
    slab = gray > max(0.25 * desk + 0.75 * gray.max(), desk + 32)
    rim = max(gray.shape) // 64 + 1
    if not around(slab.view(np.uint8), np.minimum, 3 * rim).any():
        return None
    filled = scipy.ndimage.binary_fill_holes(slab)
    written = filled & ~slab
    extent = max(written.any(axis=0).sum(), written.any(axis=1).sum())
    thin = stroke_width(written[None].astype(np.float32))[0] < extent / 8
    # Area over spread is 12 for any parallelogram, 4π for the ellipse of a fat 0, and less for other digits.
    cornered = 11.6 < filled.sum() / np.sqrt(np.linalg.det(np.cov(np.nonzero(filled)))) < 12.25
    if not (thin and cornered and extent >= 4 * rim and written.sum() < 0.12 * filled.sum()):
        return None
    return around(filled.view(np.uint8), np.minimum, rim) > 0
