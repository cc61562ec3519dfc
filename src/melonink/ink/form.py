"""MNIST's form, and the one resampling that gives clean ink its size, place and stroke width."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.ink.marks import VISIBLE, span, stroke_width
from melonink.ink.paper import Stack

SIDE = 28
BOX = 20
CENTER = 14.5  # where MNIST has the center of mass, measured from the picture's edge
_THIN, _FAT = 2.2, 3.2  # most of MNIST's strokes lie between these widths, in pixels


def has_mnist_form(images: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which of the gray pictures (n, height, width) need no normalizing."""
    if images.shape[1:] != (SIDE, SIDE):
        return np.zeros(len(images), bool)
    rows, columns = np.einsum("nyx->ny", images, dtype=np.uint16), images.sum(axis=1, dtype=np.uint16)
    length = np.maximum(*(stop - start for start, stop in (span(rows > 0), span(columns > 0))))
    off_center = np.maximum(abs(_center(rows) - CENTER), abs(_center(columns) - CENTER))
    return np.asarray((abs(length - BOX) <= 2) & (off_center <= 1) & (images.max(axis=(1, 2)) >= 250))


def fit_all(ink: NDArray[Any]) -> NDArray[np.uint8]:
    """Light ink on black (n, height, width), of any strength, as (n, 28, 28).

    Stroke width is changed by blurring while resampling, then cutting the blurred ridge at a chosen height:
    near its foot to widen a hairline, near its top to slim a fat stroke.
    """
    ink = ink / np.maximum(ink.max(axis=(1, 2), keepdims=True), np.float32(1e-6))
    visible = ink > VISIBLE
    (top, bottom), (left, right) = span(visible.any(axis=2)), span(visible.any(axis=1))
    length = np.maximum(bottom - top, right - left)
    width = stroke_width(ink) * BOX / length
    thin, fat = np.clip(1 - width / _THIN, 0, 1), np.clip(width / _FAT - 1, 0, 0.5) * 2
    scale = (BOX - 0.5 - 1.5 * thin + fat) / length
    blur = np.maximum(0.35 + 0.4 * np.sqrt(thin) + 0.25 * fat, 0.45 * scale)

    down = _resampling(ink.sum(axis=2), top, bottom, scale, blur)
    across = _resampling(ink.sum(axis=1), left, right, scale, blur)
    ridge = down @ ink @ across.transpose(0, 2, 1)
    energy = ridge * ridge
    height = (energy * ridge).sum(axis=(1, 2)) / (energy.sum(axis=(1, 2)) + 1e-12) + 1e-6
    foot, peak = (0.12 + 0.45 * fat) * height, (1 - 0.1 * thin + 0.08 * fat) * height
    tone = (ridge - foot[:, None, None]) / (peak - foot)[:, None, None]
    return np.asarray(np.rint(255 * tone.clip(0, 1)), np.uint8)


def _resampling(
    mass: Stack, start: NDArray[np.intp], stop: NDArray[np.intp], scale: Stack, blur: Stack
) -> Stack:
    """Gaussian weights (n, 28, pixels) along one axis that center the mass, but push no ink off the edge."""
    center = np.clip(_center(mass), stop - (SIDE - CENTER) / scale, start + CENTER / scale)
    lands = CENTER + (np.arange(mass.shape[1]) + 0.5 - center[:, None]) * scale[:, None]
    distance = np.arange(0.5, SIDE, dtype=np.float32)[:, None] - lands[:, None].astype(np.float32)
    distance /= blur[:, None, None]
    weights = np.exp(-0.5 * np.minimum(distance * distance, 30))
    # A narrow bell, sampled, does not always sum to the same; only where it runs off the paper may it fall.
    whole = np.maximum(weights.sum(axis=2), (2.3 * blur / scale)[:, None].astype(np.float32))
    return np.asarray(weights / whole[..., None])


def _center(mass: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray((mass * np.arange(0.5, mass.shape[1])).sum(axis=1) / (mass.sum(axis=1) + 1e-9))
