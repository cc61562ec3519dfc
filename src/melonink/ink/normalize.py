"""Bring any picture of a digit into MNIST's form.

Its ink is found by `drawing`, `closeup` or `photo`, whichever first applies; then come `digit` and `fit`.
A picture that has the form already passes unchanged, so normalizing twice is normalizing once.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from melonink.ink.closeup import is_closeup, lift_ink
from melonink.ink.digit import keep_digit
from melonink.ink.drawing import drawn_ink
from melonink.ink.fit import Ink, as_ink, fit_all
from melonink.ink.form import BOX, SIDE, THUMBNAIL, Picture, has_mnist_form, span
from melonink.ink.photo import pen_strokes

_PLAIN_SIDE, _PHOTO_SIDE = 144, 512  # larger ones are scaled down to this
_PIXELS_AT_ONCE = 200_000  # few enough for the intermediate arrays to stay in the processor's cache


def normalize(picture: Picture) -> Picture:
    """One picture of any size, color and paper as (28, 28); all zeros if it is blank."""
    if max(picture.shape[:2]) <= THUMBNAIL:
        return np.asarray(normalize_all(_clearest_channel(picture)[None])[0])
    ink = _digit_on(picture)
    close = _around(ink, ink)
    if len(ink) < len(picture) and max(close.shape) < 3 * BOX:  # shrinking has cost it its detail
        close = _digit_on(_around(ink, picture))
    return np.asarray(fit_all([close])[0])


def normalize_all(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Gray pictures (n, height, width) as (n, 28, 28), each exactly as `normalize` gives it."""
    if max(images.shape[1:]) > THUMBNAIL:
        return np.array([normalize(image) for image in images], np.uint8).reshape(-1, SIDE, SIDE)
    result = np.empty((len(images), SIDE, SIDE), np.uint8)
    step = _PIXELS_AT_ONCE // math.prod(images.shape[1:])
    for start in range(0, len(images), step):
        result[start : start + step] = _normalize_thumbnails(images[start : start + step])
    return result


def resize(picture: Picture) -> Picture:
    """The whole picture in gray as (28, 28), for models whose input is not ink."""
    return np.asarray(Image.fromarray(picture).convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def _shrink(picture: Picture, side: int) -> Picture:
    """No longer than `side`, by a whole factor."""
    factor = math.ceil(max(picture.shape[:2]) / side)
    return np.asarray(Image.fromarray(picture).reduce(factor)) if factor > 1 else picture


def _normalize_thumbnails(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
    ready = has_mnist_form(images)
    if ready.all():
        return images
    result = np.empty((len(images), SIDE, SIDE), np.uint8)
    negative = has_mnist_form(~images)
    if (ready | negative).any():
        result[ready], result[negative] = images[ready], ~images[negative]
    if (rest := ~(ready | negative)).any():
        result[rest] = fit_all(keep_digit(lift_ink(images[rest])))
    return result


def plain_ink(picture: Picture) -> Ink | None:
    """All the ink of a drawing or a close-up, on a smaller copy; None if there is more to the picture."""
    small = _shrink(picture, _PLAIN_SIDE)
    if (drawn := drawn_ink(small)) is not None:
        return as_ink(drawn)
    [ink] = lift_ink(_clearest_channel(small)[None])
    return ink if is_closeup(ink) else None


def _digit_on(picture: Picture) -> Ink:
    """The digit's ink alone, on a copy of the picture that may be smaller."""
    ink = plain_ink(picture)
    if ink is None:
        small = _shrink(picture, _PHOTO_SIDE)
        strokes = pen_strokes(small)
        ink = lift_ink(_clearest_channel(small)[None])[0] if strokes is None else as_ink(strokes)
    return np.asarray(keep_digit(ink[None])[0])


def _clearest_channel(picture: Picture) -> Picture:
    """The color channel with the sharpest edges. Plain gray would lose yellow on white, or red on green."""
    if picture.ndim == 2:
        return picture
    channels = np.moveaxis(picture, 2, 0).astype(np.float32, order="C")
    edges = sum((np.diff(channels, axis=axis) ** 2).sum(axis=(1, 2)) for axis in (1, 2))
    return picture[..., np.argmax(edges)].copy()


def _around(ink: Ink, picture: NDArray[Any]) -> NDArray[Any]:
    """The part of a picture that holds the ink, with a margin. `ink` may be of a smaller copy."""
    factor = max(picture.shape[:2]) / max(ink.shape)
    (top, bottom), (left, right) = span(ink.max(axis=1) > 0), span(ink.max(axis=0) > 0)
    margin = max(bottom - top, right - left) / 4 + 2
    y, x = (max(0, int((edge - margin) * factor)) for edge in (top, left))
    return picture[y : int((bottom + margin) * factor), x : int((right + margin) * factor)]
