"""From stored pictures to the 28×28 that a network sees.

Handwriting is normalized as ink. That would ruin other pictures, such as the clothes of Fashion-MNIST,
which are only resized. So the first question about a data set is which of the two it holds.

`ink` is imported where it is used, because bundled MNIST needs neither it nor Pillow and SciPy.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from melonink.data.pixels import SIDE, Images

_FEWEST_TO_JUDGE = 8
_LARGEST_THUMBNAIL = 64
_THICKEST_STROKE = 0.27
_PICTURES_AT_ONCE = 2000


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
        if max(picture.shape[:2]) > _LARGEST_THUMBNAIL:
            return True
        thicknesses.append(_thickness(picture))
    # The root mean square, since a set of solid things has thin ones too, such as sandals among coats.
    return len(thicknesses) < _FEWEST_TO_JUDGE or bool(np.square(thicknesses).mean() < _THICKEST_STROKE**2)


def prepare(pictures: Images, ink: bool, exact: bool = False, overwrite: bool = False) -> Images:
    """Pictures of one size as (n, 28, 28).

    With `exact`, those that have that size keep their pixels. With `overwrite`, the result may take their
    place in memory.
    """
    from melonink.ink.normalize import normalize_all

    if pictures.shape[1:] != (SIDE, SIDE):
        return normalize_all(pictures) if ink and pictures.ndim == 3 else prepare_each(pictures, ink)
    places = (pictures, pictures.swapaxes(1, 2)) if overwrite else ()
    reusable = [place for place in places if place.flags.c_contiguous]
    result = reusable[0] if reusable else np.empty(pictures.shape, np.uint8)
    for start in range(0, len(pictures), _PICTURES_AT_ONCE):
        piece = np.ascontiguousarray(pictures[start : start + _PICTURES_AT_ONCE])
        result[start : start + len(piece)] = normalize_all(piece) if ink and not exact else piece
    return result


def prepare_each(pictures: Iterable[Images], ink: bool, exact: bool = False) -> Images:
    """As `prepare`, for pictures of any size. Only one photo is in memory at a time."""
    from melonink.ink.decode import open_picture
    from melonink.ink.normalize import normalize, resize

    pixels, waiting = bytearray(), []
    for index, picture in enumerate(pictures):
        if picture.shape == (SIDE, SIDE):
            waiting.append(index)
            pixels += picture.tobytes()
        else:
            opaque = open_picture(picture) if picture.shape[2:] == (4,) else picture
            pixels += (normalize(opaque) if ink else resize(opaque)).tobytes()
    result = np.frombuffer(pixels, np.uint8).reshape(-1, SIDE, SIDE)
    for start in range(0, len(waiting), _PICTURES_AT_ONCE):  # many at once are normalized much faster
        piece = waiting[start : start + _PICTURES_AT_ONCE]
        result[piece] = prepare(result[piece], ink, exact)
    return result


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
