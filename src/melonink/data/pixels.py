"""What stored pixel values mean: their shape and their scale, whichever format they came in."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.errors import InputError
from melonink.limits import MAX_IMAGES, MAX_PIXELS, MAX_UNPACKED_BYTES

Images = NDArray[np.uint8]

SMALLEST_SIDE = 4
_VALUES_AT_ONCE = 1 << 20


def square_side(count: int) -> int | None:
    """The side of a square picture of `count` pixels, if there is one."""
    side = math.isqrt(count)
    return side if side * side == count and side >= SMALLEST_SIDE else None


def is_one_picture(height: int, width: int) -> bool:
    """Whether a grid of numbers is a picture. Sixty-four rows of 8×8 digits are as wide as tall too."""
    could_be_table = width >= 64 and any(square_side(width - spare) for spare in (0, 1, 2, 10, 11))
    return height == width >= SMALLEST_SIDE and not could_be_table


def check_size(shape: tuple[int, ...], value_bytes: int, origin: str) -> None:
    """Refuse an array past a limit, given only what a header declares."""
    for size, limit, unit in (
        (shape[0] if shape else 1, MAX_IMAGES, "pictures"),
        (math.prod(shape[1:3]), MAX_PIXELS, "pixels in a picture"),
        (math.prod(max(length, 1) for length in shape) * value_bytes, MAX_UNPACKED_BYTES, "bytes"),
    ):
        if size > limit:
            raise InputError(
                f"{origin} has {size:,} {unit}, past the limit of {limit:,}; "
                "split it, or fetch it again if it is damaged."
            )


def as_pictures(values: NDArray[Any], origin: str) -> NDArray[Any]:
    """`values` as (n, height, width) or, in color, (n, height, width, 3 or 4)."""
    shape = values.shape
    if values.dtype.kind not in "biuf":
        raise InputError(f"{origin} holds {values.dtype} values; pixels must be numbers.")
    if values.ndim == 2 and (side := square_side(shape[1])):
        values = values.reshape(-1, side, side)
    elif values.ndim == 4 and shape[1] in (1, 3):
        values = np.moveaxis(values, 1, -1)
    if values.shape[3:] == (1,):
        values = values[..., 0]
    if values.ndim < 3 or min(values.shape[1:3]) < SMALLEST_SIDE or values.shape[3:] not in ((), (3,), (4,)):
        raise InputError(
            f"{origin} has the shape {shape}, which is not pictures; "
            "give (count, height, width), or a square picture in each row."
        )
    return values


def as_bytes(pictures: NDArray[Any], place: Callable[[int], str]) -> tuple[Images, tuple[str, ...]]:
    """The pictures on the scale 0..255, and a note if they had another. `place` names one, for an error."""
    if _wrapped(pictures):
        return pictures.astype(np.int8).view(np.uint8), ("Pixel values above 127 were stored as negative.",)
    low, high = _scale(pictures, place)
    if (low, high) == (0, 255) and pictures.dtype == np.uint8:
        return pictures, ()
    result = np.empty(pictures.shape, np.uint8)
    step = max(1, _VALUES_AT_ONCE // math.prod(pictures.shape[1:]))
    for start in range(0, len(pictures), step):
        piece = pictures[start : start + step].astype(np.float64)
        result[start : start + step] = np.rint((piece - low) / (high - low) * 255)
    return result, () if (low, high) == (0, 255) else (f"Pixel values run from {low:g} to {high:g}.",)


def as_picture(grid: NDArray[Any], origin: str) -> Images:
    """One picture of any scale, as bytes."""
    return as_bytes(as_pictures(grid[np.newaxis], origin), lambda _: origin)[0].reshape(grid.shape)


def _wrapped(pictures: NDArray[Any]) -> bool:
    """Whether 0..255 went through signed bytes, as in Java. The paper is then 0 or −1, amid the range."""
    sample = pictures[:1000]
    if pictures.dtype.kind in "bu" or not -128 <= pictures.min(initial=0) < -64 < 64 < pictures.max() <= 127:
        return False
    return bool((sample % 1 == 0).all() and np.isin(sample, (0, -1)).mean() > 0.3)


def _scale(pictures: NDArray[Any], place: Callable[[int], str]) -> tuple[float, float]:
    """The values that stand for black and white: a customary scale where one fits, else the extremes."""
    low, high = float(pictures.min(initial=0)), float(pictures.max(initial=0))
    if not math.isfinite(high - low):
        raise _bad_value(pictures, ~(np.abs(pictures) < np.inf), place)
    if low >= 0 and high <= 255:
        # 0..16 is the scale of the 8×8 digits in scikit-learn.
        return 0, high if 1 < high < 4 else next(top for top in (1, 16, 255) if high <= top)
    # One mistyped value must not dim every picture in the file.
    outside = (pictures < 0) | (pictures > 255)
    if np.count_nonzero(outside) <= max(1, outside.size // 10_000) and (low <= -1 or high >= 256):
        raise _bad_value(pictures, outside, place)
    if low >= -1 and high <= 1 and low < -0.9:
        return -1, 1
    return (0, 65_535) if low == 0 and 4_095 < high <= 65_535 else (low, high)


def _bad_value(pictures: NDArray[Any], bad: NDArray[np.bool_], place: Callable[[int], str]) -> InputError:
    at = np.unravel_index(bad.argmax(), bad.shape)
    return InputError(
        f"{place(int(at[0]))}: the pixel value {pictures[at]:g} is off the scale of the others; correct it."
    )
