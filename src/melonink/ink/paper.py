"""Tell ink from paper, whichever is darker, under uneven light and through noise.

Everything here works on a stack of gray pictures (n, height, width), so a data set costs few Python calls.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Stack: TypeAlias = NDArray[np.float32]

_FAINTEST_INK = 0.03  # of the way from the paper to black, or to white on dark paper
_WIDEST_STROKE = 0.6  # of the picture's longer side; anything wider is a shadow or the desk


def lift_ink(gray: NDArray[np.uint8]) -> Stack:
    """How much ink each pixel holds, from 0 on paper to 1 at the strongest. A blank is all zeros."""
    light = np.where(_ink_is_dark(gray)[:, None, None], ~gray, gray)
    window = int(_WIDEST_STROKE * max(gray.shape[1:])) | 1
    paper = ndimage.grey_opening(light, size=(1, window, window))
    ink = _against(light, paper)
    if (uneven := np.ptp(paper, axis=(1, 2)) > 0).any():
        # Shade that deepens toward an edge looks like a stroke there, until the picture is continued past
        # the edge. That also hides a real stroke along the edge, which is told by its strength.
        rim = window // 2
        continued = np.pad(light[uneven], ((0, 0), (rim, rim), (rim, rim)), "edge")
        shaded = ndimage.grey_opening(continued, size=(1, window, window))[:, rim:-rim, rim:-rim]
        inland = _against(light[uneven], shaded)
        strong = ink[uneven] > 0.6 * inland.max(axis=(1, 2), keepdims=True)
        ink[uneven] = np.where(strong & (light - paper > 64)[uneven], ink[uneven], inland)
    return _above_noise(ink)


def _against(light: NDArray[np.uint8], paper: NDArray[np.uint8]) -> Stack:
    """A shadow dims ink and paper by one factor, so it is divided out. The 32 keeps deep shade's noise down."""
    return np.asarray((light - paper) / (np.float32(255 + 32) - paper))


def _ink_is_dark(gray: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Ink is the side on which a few pixels stand far out from their surroundings: the sign of the skew.

    A shadow's edge stands out equally on both sides and cancels. Where a fat digit covers half of the
    picture the skew is near zero, and the tone of the corners decides.
    """
    tone = gray.astype(np.float32)
    tone -= tone.min(axis=(1, 2), keepdims=True)
    tone /= np.maximum(tone.max(axis=(1, 2), keepdims=True), 1)
    window = max(gray.shape[1:]) // 2 | 1
    detail = tone - ndimage.uniform_filter(tone, size=(1, window, window))
    energy = detail * detail
    skew = (energy * detail).mean(axis=(1, 2)) / (energy.mean(axis=(1, 2)) ** 1.5 + 1e-12)
    corners = tone[:, [0, 0, -1, -1], [0, -1, 0, -1]].mean(axis=1)
    return np.asarray(skew < 1.2 * (corners - 0.5))


def _above_noise(ink: Stack) -> Stack:
    """Subtract the paper's grain. It is measured on the palest quarter, which any digit leaves bare."""
    ranked = np.sort(ink.reshape(len(ink), -1))
    palest, pale, peak = (
        ranked[:, int(share * (ranked.shape[1] - 1)), None, None] for share in (0.05, 0.25, 1)
    )
    grain = pale - palest  # one standard deviation, if the noise is normal
    floor = np.minimum(pale + 2.5 * grain, peak / 2)
    inked = peak > np.minimum(pale + 6 * grain, 0.5) + _FAINTEST_INK
    return np.asarray(np.maximum(ink - floor, 0) * (inked / (peak - floor + 1e-6)), np.float32)
