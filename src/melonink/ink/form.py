"""MNIST's form: light on black, 20 pixels long, with its center of mass in the middle of 28×28."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.uint8]
"""Upright and opaque: (height, width) for gray, (height, width, 3) for color."""

SIDE = 28
BOX = 20
CENTER = 14.5  # measured from the picture's edge
THUMBNAIL = 64  # a picture up to this size is a data set's cell, and no photo


def has_mnist_form(images: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which of the gray pictures (n, height, width) need no normalizing."""
    if images.shape[1:] != (SIDE, SIDE):
        return np.zeros(len(images), bool)
    mass = np.stack([np.einsum(f"nyx->n{axis}", images, dtype=np.uint16) for axis in "yx"])
    start, stop = span(mass > 0)
    center = (mass * np.arange(0.5, SIDE)).sum(axis=2) / (mass.sum(axis=2) + 1e-9)
    fits, centered = abs((stop - start).max(axis=0) - BOX) <= 2, abs(center - CENTER).max(axis=0) <= 1
    return np.asarray(fits & centered & (images.max(axis=(1, 2)) >= 250))


def span(inked: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Along the last axis, the first true position and the one after the last."""
    return inked.argmax(axis=-1), inked.shape[-1] - inked[..., ::-1].argmax(axis=-1)
