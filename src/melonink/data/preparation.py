"""From stored pictures to the 28×28 that a network sees.

Handwriting is normalized as ink. That would ruin other pictures, such as the clothes of Fashion-MNIST,
which are only resized. So the first question about a data set is which of the two it holds.

`ink.normalize` is imported where it is used, because it loads Numba and Pillow, and MNIST's own digits
need neither.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from melonink.data.pixels import Images
from melonink.ink.form import SIDE, THUMBNAIL, has_mnist_form
from melonink.threads import on_all_cores

_FEWEST_TO_JUDGE = 8
_THICKEST_STROKE = 0.27
_PIXELS_AT_ONCE = 400_000


def spread(count: int, size: int = 64) -> Sequence[int]:
    """Up to `size` indices over the whole of a set, which may be sorted by class."""
    return sorted(np.random.default_rng(0).choice(count, min(count, size), replace=False).tolist())


def looks_like_ink(sample: Iterable[Images]) -> bool:
    """Whether pictures show strokes rather than solid things.

    Only a set of thumbnails is ever judged not to be ink. In a photo a shadow is solid too, and among a few
    drawings a fat 1 could decide the matter.
    """
    thicknesses = []
    for picture in sample:
        if max(picture.shape[:2]) > THUMBNAIL:
            return True
        thicknesses.append(_thickness(picture))
    # The root mean square, since a set of solid things has thin ones too, such as sandals among coats.
    return len(thicknesses) < _FEWEST_TO_JUDGE or bool(np.square(thicknesses).mean() < _THICKEST_STROKE**2)


def prepare(pictures: Images, ink: bool, exact: bool = False, overwrite: bool = False) -> Images:
    """Pictures of one size as (n, 28, 28).

    With `exact`, those that have that size keep their pixels. With `overwrite`, the result may take their
    place in memory.
    """
    has_size = pictures.shape[1:] == (SIDE, SIDE)
    places = (pictures, pictures.swapaxes(1, 2)) if overwrite and has_size else ()
    reusable = [place for place in places if place.flags.c_contiguous]
    result = reusable[0] if reusable else np.empty((len(pictures), SIDE, SIDE), np.uint8)

    def fill(piece: slice) -> None:
        images = np.ascontiguousarray(pictures[piece])
        if has_size and (exact or not ink or has_mnist_form(images).all()):
            result[piece] = images
        elif ink and images.ndim == 3:
            from melonink.ink.normalize import normalize_all

            result[piece] = normalize_all(images)
        else:
            result[piece] = [prepare_one(image, ink) for image in images]

    step = math.ceil(_PIXELS_AT_ONCE / math.prod(pictures.shape[1:]))
    pieces = (slice(start, start + step) for start in range(0, len(pictures), step))
    for finish in on_all_cores(fill, pieces, lambda piece: pictures[piece].size):
        finish()
    return result


def prepare_one(picture: Images, ink: bool) -> Images:
    """A picture of any size and color as (28, 28)."""
    from melonink.ink.decode import open_picture
    from melonink.ink.normalize import normalize, resize

    opaque = open_picture(picture) if picture.shape[2:] == (4,) else picture
    return normalize(opaque) if ink else resize(opaque)


def _thickness(picture: Images) -> float:
    """The side of the largest square inside what is not background, as a share of the picture's side."""
    gray = picture.mean(axis=2) if picture.ndim == 3 else picture.astype(float)
    background = np.median(np.concatenate([gray[0], gray[-1], gray[:, 0], gray[:, -1]]))
    contrast = np.abs(gray - background)
    inside = contrast > 0.25 * contrast.max()
    side = 0
    while inside.any():
        inside = inside[1:, 1:] & inside[1:, :-1] & inside[:-1, 1:] & inside[:-1, :-1]
        side += 1
    # Blur widens a stroke by about a pixel, which is much of an 8×8 picture.
    return float((side - 1) / max(gray.shape))
