"""Real digits as another pen and a poorer scanner would have given them: thin or blotted, wide, coarse."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from melonink.ink.fit import fit_all

_GROUP = 16  # digits that share a pen and a scanner
_SHEET = 56  # pixels along each side while the ink spreads: twice MNIST's


def rescan(digits: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
    """A changed copy of each of `digits` (n, 28, 28), normalized as any picture from outside is."""
    groups = np.split(digits, range(_GROUP, len(digits), _GROUP))
    return np.concatenate([fit_all(_scan(_ink(group, rng), rng)) for group in groups])


def _ink(digits: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.float32]:
    """Blur the strokes and cut them at some height: a low cut blots them, and a high one breaks them."""
    ink = ndimage.gaussian_filter(_resized(digits, _SHEET, _SHEET), rng.uniform(0.7, 2), axes=(1, 2))
    ink /= ink.max(axis=(1, 2), keepdims=True) + 1e-6
    grain = ndimage.gaussian_filter(rng.standard_normal(ink.shape, np.float32), 1.5, axes=(1, 2))
    ink *= np.exp(grain * rng.uniform(0, 1.2))
    return np.asarray(ink > rng.uniform(0.1, 0.62), np.float32)


def _scan(ink: NDArray[np.float32], rng: np.random.Generator) -> NDArray[np.float32]:
    """The digit ends up 11 to 40 pixels tall, and often wider than it was written."""
    height = _SHEET * np.exp(rng.uniform(-1.25, 0))
    return _resized(ink, round(height), round(height * np.exp(rng.triangular(-0.3, 0.05, 0.6))))


def _resized(pictures: NDArray[np.uint8 | np.float32], height: int, width: int) -> NDArray[np.float32]:
    images = map(Image.fromarray, pictures.astype(np.float32))
    return np.array([image.resize((width, height), Image.Resampling.BILINEAR) for image in images])
