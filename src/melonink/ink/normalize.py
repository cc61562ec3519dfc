"""Bring any picture of a digit into MNIST's form: light on black, 20 pixels tall, centered in 28×28.

The steps are `surroundings` for a photo, then `paper.lift_ink`, `marks.keep_digit` and `form.fit_all`.
A picture that has the form already passes unchanged, so normalizing twice is normalizing once.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from melonink.ink.decode import Picture
from melonink.ink.form import BOX, SIDE, fit_all, has_mnist_form
from melonink.ink.marks import keep_digit, span
from melonink.ink.paper import Stack, lift_ink
from melonink.ink.surroundings import find_sheet, without_shadows

_THUMBNAIL = 64  # pictures up to this size are no photos, and are normalized many at a time
_WORKING_SIDE = 256  # larger pictures are scaled down to this
_FITTING_SIDE = 96  # and the digit to this, since larger products of matrices would wake BLAS's threads
_PIXELS_AT_ONCE = 200_000  # few enough for the intermediate arrays to stay in the processor's cache


def normalize(picture: Picture) -> Picture:
    """One picture of any size, color and paper as (28, 28); all zeros if it is blank."""
    gray = _clearest_channel(picture)
    if max(gray.shape) <= _THUMBNAIL:
        return np.asarray(_normalize_stack(gray[None])[0])
    small = _shrink(gray)
    if (sheet := find_sheet(small)) is not None:
        inside = np.asarray(Image.fromarray(sheet).resize(gray.shape[::-1]))
        gray = np.where(inside, gray, np.uint8(np.median(small[sheet])))
        small = _shrink(gray)
    ink = _digit_on(small)
    if small.size < gray.size and max(_around(ink, ink).shape) < 3 * BOX:  # shrinking has cost it its detail
        ink = _digit_on(_shrink(_around(ink, gray)))
    return np.asarray(fit_all(_shrink(_around(ink, ink), _FITTING_SIDE)[None])[0])


def normalize_all(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Gray pictures (n, height, width) as (n, 28, 28), each exactly as `normalize` gives it."""
    result = np.empty((len(images), SIDE, SIDE), np.uint8)
    if max(images.shape[1:]) > _THUMBNAIL:
        for index, image in enumerate(images):
            result[index] = normalize(image)
        return result
    step = _PIXELS_AT_ONCE // math.prod(images.shape[1:])
    for start in range(0, len(images), step):
        result[start : start + step] = _normalize_stack(images[start : start + step])
    return result


def resize(picture: Picture) -> Picture:
    """The whole picture in gray as (28, 28), for models whose input is not ink."""
    return np.asarray(Image.fromarray(picture).convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def _normalize_stack(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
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


def _clearest_channel(picture: Picture) -> Picture:
    """The color channel with the sharpest edges. Plain gray would lose yellow on white, or red on green."""
    if picture.ndim == 2:
        return picture
    small = _shrink(picture).astype(np.float32)
    edges = sum((np.diff(small, axis=axis) ** 2).sum(axis=(0, 1)) for axis in (0, 1))
    return picture[..., np.argmax(edges)]


def _shrink(picture: NDArray[Any], side: int = _WORKING_SIDE) -> NDArray[Any]:
    return np.asarray(Image.fromarray(picture).reduce(math.ceil(max(picture.shape[:2]) / side)))


def _digit_on(gray: Picture) -> Stack:
    return np.asarray(keep_digit(lift_ink(without_shadows(gray)[None]))[0])


def _around(ink: Stack, picture: NDArray[Any]) -> NDArray[Any]:
    """The part of a picture that holds the ink, with a margin. `ink` may be of a smaller copy."""
    factor = max(picture.shape) / max(ink.shape)
    (top, bottom), (left, right) = span(ink.max(axis=1) > 0), span(ink.max(axis=0) > 0)
    margin = max(bottom - top, right - left) / 4 + 2
    y, x = (max(0, int((edge - margin) * factor)) for edge in (top, left))
    return picture[y : int((bottom + margin) * factor), x : int((right + margin) * factor)]
