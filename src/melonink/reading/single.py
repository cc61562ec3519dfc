"""The one digit on a picture that may be a clean drawing, a photo of a desk, or a whole number."""

from collections.abc import Callable

import numpy as np
import scipy

from melonink.ink.fit import VISIBLE, Ink
from melonink.ink.form import THUMBNAIL, Picture
from melonink.ink.normalize import plain_ink
from melonink.reading.result import Box, Reading


def one_digit(
    picture: Picture, whole: Picture, label: str | None, read: Callable[[], Reading]
) -> Picture | None:
    """The 28×28 picture to answer for, or None if there are several digits.

    `whole` is the picture normalized as one digit, as training would have it, and `label` the answer to that.
    It stands unless reading the picture as a page shows that normalizing went astray.
    """
    height, width = picture.shape[:2]
    if height <= THUMBNAIL and width <= 1.2 * height:
        return whole
    plain = plain_ink(picture)
    if plain is not None and _room_for_digits(plain) <= (label is not None):
        return whole
    reading = read()
    digits = reading.digits
    sure = [digit for digit in digits if not digit.doubtful]
    if label is not None and len(digits) == 2 and _are_stacked(digits[0].box, digits[1].box):
        return whole
    if len(sure if label is not None else digits) > 1:
        return None
    if plain is not None:
        return whole
    if digits and (sure or label is not None):
        digit = max(digits, key=lambda digit: digit.confidence)
        return whole if digit.label == label else digit.image
    # With no writing found, `whole` shows a fold or the desk, unless it is a close-up too fat to read.
    is_fold = np.count_nonzero(whole.max(axis=0) > 127) < 10
    is_bare = not (digits or reading.ignored) and (is_fold or max(height, width) > 4 * THUMBNAIL)
    return np.zeros_like(whole) if is_bare else whole


def _are_stacked(upper: Box, lower: Box) -> bool:
    """As the two rings of an 8 are, which with no other writing to give the scale read as 0 above 0."""
    gap = lower.y - upper.y - upper.height
    return abs(gap) < 0.3 * lower.height and abs(upper.x - lower.x) < 0.6 * lower.width


def _room_for_digits(ink: Ink) -> int:
    """How many tall marks a drawing has, a wide one counting double."""
    boxes = scipy.ndimage.find_objects(scipy.ndimage.label(ink > VISIBLE, np.ones((3, 3)))[0])
    shapes = [(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in boxes]
    return sum(1 + (width > 1.2 * height) for height, width in shapes if height > 0.4 * max(shapes)[0])
