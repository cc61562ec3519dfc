"""The ink of a thumbnail or a close-up, where the digit may be fat and fill the picture.

Everything here works on a stack of gray pictures (n, height, width), so a data set costs few Python calls.
"""

import numpy as np
import scipy  # loads `ndimage` on first use, which a picture in MNIST's form never gets to
from numpy.typing import NDArray

from melonink.ink.drawing import is_slab
from melonink.ink.fit import VISIBLE, Ink, stroke_width
from melonink.ink.paper import bare_paper, border, darkness, paper_running_on
from melonink.ink.sweep import around

_FAINTEST_INK = 0.03  # of the way from the paper to black, or to white on dark paper
_PLAIN_INK = 64  # gray levels from the paper: more than grain or a gentle shade ever makes
_WIDEST_STROKE = 0.6  # of the picture's longer side; anything wider is a shadow or the desk
_DARKEST_RULE = 0.7  # of the ink's strength


def lift_ink(gray: NDArray[np.uint8]) -> Ink:
    """How much ink each pixel holds, from 0 on paper to 1 at the strongest. A blank is all zeros."""
    gray = np.where(_ink_is_dark(gray)[:, None, None], gray, ~gray)
    reach = max(1, int(_WIDEST_STROKE / 2 * max(gray.shape[1:])))
    paper = bare_paper(gray, reach)
    dark, plain = darkness(gray, paper), paper - gray > _PLAIN_INK
    if (uneven := np.ptp(paper, axis=(1, 2)) > 0).any():
        # Shade that deepens toward an edge looks like a stroke there, until the picture is continued past
        # the edge. That also hides a real stroke along the edge, which is told by its strength.
        inland = darkness(gray[uneven], paper_running_on(gray[uneven], reach))
        strong = dark[uneven] > 0.6 * inland.max(axis=(1, 2), keepdims=True)
        dark[uneven] = np.where(strong & plain[uneven], dark[uneven], inland)
    ink = _above_rules(_above_noise(np.divide(dark, 255, dtype=np.float32)))
    if (faint := ~plain.any(axis=(1, 2))).any():
        ink[faint] *= _hangs_together(ink[faint])[:, None, None]
    return ink


def is_closeup(ink: Ink) -> bool:
    """Whether lifted ink is a digit that is fat or as tall as its picture, and no sheet, shadow or rule."""
    visible = ink > VISIBLE
    columns, rows = (np.count_nonzero(visible.any(axis=axis)) for axis in (0, 1))
    width = stroke_width(visible.astype(np.float32))
    is_tall = rows > 0.9 * len(ink) and width > rows / 40
    is_fat = width > max(3, rows / 10, columns / 10) and not border(visible).any()
    if not (is_tall or is_fat) or is_slab(visible) or ink[visible].mean() < 0.6:
        return False
    # If one pen drew it all, then rubbing out what is much thinner than the mean changes little.
    broad = around(around(visible.view(np.uint8), np.minimum, int(width / 4)), np.maximum, int(width / 4))
    return stroke_width(broad.astype(np.float32)) < 1.25 * width


def _ink_is_dark(gray: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Ink is the side on which a few pixels stand far out from their surroundings: the sign of the skew.

    A shadow's edge stands out equally on both sides and cancels. Where a fat digit covers half of the
    picture the skew is near zero, and the tone of the corners decides.
    """
    tone = gray.astype(np.float32)
    tone -= tone.min(axis=(1, 2), keepdims=True)
    tone /= np.maximum(tone.max(axis=(1, 2), keepdims=True), 1)
    window = max(gray.shape[1:]) // 2 | 1
    detail = tone - scipy.ndimage.uniform_filter(tone, size=(1, window, window))
    energy = detail * detail
    skew = (energy * detail).mean(axis=(1, 2)) / (energy.mean(axis=(1, 2)) ** 1.5 + 1e-12)
    corners = tone[:, [0, 0, -1, -1], [0, -1, 0, -1]].mean(axis=1)
    return np.asarray(skew < 1.2 * (corners - 0.5))


def _above_noise(ink: Ink) -> Ink:
    """Subtract the paper's grain. It is measured on the palest quarter, which any digit leaves bare."""
    ranked = np.sort(ink.reshape(len(ink), -1))
    palest, pale, peak = (
        ranked[:, int(share * (ranked.shape[1] - 1)), None, None] for share in (0.05, 0.25, 1)
    )
    grain = pale - palest  # one standard deviation, if the noise is normal
    floor = np.minimum(pale + 2.5 * grain, peak / 2)
    inked = peak > np.minimum(pale + 6 * grain, 0.5) + _FAINTEST_INK
    return np.asarray(np.maximum(ink - floor, 0) * (inked / (peak - floor + 1e-6)), np.float32)


def _above_rules(ink: Ink) -> Ink:
    """Subtract the tone of lines that cross the whole picture and are paler than its ink, at any slant."""
    floor = np.zeros((len(ink), 1, 1), np.float32)
    for strongest in (ink.max(axis=1), ink.max(axis=2)):
        if margin := strongest.shape[1] // 40 * 4:  # a thumbnail has no room for rules
            rule = np.minimum(strongest[:, :margin].max(axis=1), strongest[:, -margin:].max(axis=1))
            crosses = (strongest.min(axis=1) > rule / 3) & (rule < _DARKEST_RULE)
            floor = np.maximum(floor, (rule * crosses)[:, None, None])
    return np.maximum(ink - floor, 0) / (1 - floor) if floor.any() else ink


def _hangs_together(ink: Ink) -> NDArray[np.bool_]:
    """Whether inked pixels have inked neighbors, as in a stroke, or lie alone, as in noise."""

    def overlap(shift: int) -> Ink:
        across, down = ink[:, :, shift:] * ink[:, :, :-shift], ink[:, shift:] * ink[:, :-shift]
        return np.asarray((across.sum(axis=(1, 2)) + down.sum(axis=(1, 2))) / 2)

    by_chance = overlap(4)
    return np.asarray(overlap(1) - by_chance > 0.25 * ((ink * ink).sum(axis=(1, 2)) - by_chance))
