"""Marks that are no digits, from which a network learns its "not a digit" score.

They are what a pad or a page really offers: scribbles, letters, rules, blots, grain, and the halves and pairs
that come of cutting a line of digits in the wrong place. Chance makes some of them good digits (half an 8
is a 3), so whatever resembles a real digit is thrown away.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage

from melonink.ink import doodles
from melonink.ink.form import SIDE, fit_all
from melonink.ink.marks import span
from melonink.ink.strokes import draw

Images: TypeAlias = NDArray[np.uint8]

_BATCH = 200
_KNOWN_DIGITS = 6000

# How similar to a real digit a mark may be. Of real digits, 99 in 100 pass the first and 90 the second.
_STRICT, _USUAL, _ANY = 0.77, 0.85, 2.0


def generate(digits: Images, count: int, rng: Generator) -> Images:
    """`count` non-digits (count, 28, 28), made from, and kept unlike, `digits` in MNIST's form."""
    known = _likeness(digits[rng.permutation(len(digits))[:_KNOWN_DIGITS]])
    found = [np.zeros((count // 200, SIDE, SIDE), np.uint8)]  # blanks
    while sum(map(len, found)) < count:
        kinds = [
            (_drawn(doodles.doodle, 8 * _BATCH, rng), _USUAL),
            (_drawn(doodles.blot, _BATCH // 3, rng), _ANY),
            (_grain(rng), _ANY),
            (_pairs(digits, rng), _USUAL),
            (_halves(digits, rng), _STRICT),
            (_straddles(digits, rng), _STRICT),
        ]
        marks = [(fit_all(pictures.astype(np.float32)), limit) for pictures, limit in kinds]
        unlike = [images[(_likeness(images) @ known.T).max(axis=1) < limit] for images, limit in marks]
        found.append(rng.permutation(np.concatenate(unlike)))
    return rng.permutation(np.concatenate(found)[:count])


def _likeness(images: Images) -> NDArray[np.float32]:
    """Unit vectors whose products say how alike two shapes are, even if one is squat or narrow."""
    spans = [span(images.max(axis=axis) > 64) for axis in (2, 1)]
    down, across = (
        (start + stop)[:, None] / 2 + np.maximum(stop - start, 10)[:, None] * np.linspace(-0.55, 0.55, 12)
        for start, stop in spans
    )
    rows, columns = (places.astype(int).clip(0, SIDE - 1) for places in (down, across))
    soft = ndimage.gaussian_filter(images.astype(np.float32), 1.0, radius=2, axes=(1, 2))
    shapes = soft[np.arange(len(images))[:, None, None], rows[:, :, None], columns[:, None]].reshape(-1, 144)
    shapes -= shapes.mean(axis=1, keepdims=True)
    return np.asarray(shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6))


def _pairs(digits: Images, rng: Generator) -> Images:
    """Two or three digits side by side, most of them touching; the last may have lost its far side."""
    rows = np.zeros((5 * _BATCH // 2, SIDE + 4, 3 * SIDE), np.uint8)
    for row in rows:
        right = 0
        for digit in digits[rng.integers(len(digits), size=2 + (rng.random() < 0.12))]:
            digit = digit[:, digit.max(axis=0) > 64]
            narrow = min(digit.shape[1], right) < 9  # a 1 would vanish into its neighbor
            left = right and right + int(rng.integers(1, 5) if narrow else rng.integers(-4, 4))
            place = row[(top := rng.integers(5)) : top + SIDE, left : (right := left + digit.shape[1])]
            np.maximum(place, digit[:, : place.shape[1]], out=place)
        if digit.shape[1] > 12 and rng.random() < 0.2:
            row[:, right - digit.shape[1] // 3 :] = 0
    return rows


def _halves(digits: Images, rng: Generator) -> Images:
    """The left, right, top or bottom of a digit."""
    halves = digits[rng.integers(len(digits), size=3 * _BATCH)]
    for half in halves:
        np.rot90(half, int(rng.integers(4)))[rng.integers(13, 16) :] = 0
    return _not_narrow(halves)


def _straddles(digits: Images, rng: Generator) -> Images:
    """The right of one digit and the left of the next, as when both cuts fall in the wrong place."""
    pictures = np.zeros((2 * _BATCH, SIDE, 2 * SIDE), np.uint8)
    for picture in pictures:
        pair = [digit[:, digit.max(axis=0) > 64] for digit in digits[rng.integers(len(digits), size=2)]]
        left, right = (int(digit.shape[1] * rng.uniform(0.35, 0.65)) + 1 for digit in pair)
        picture[:, :left] = pair[0][:, -left:]
        start = max(0, left - int(rng.integers(4)))
        place = picture[:, start : start + right]
        np.maximum(place, pair[1][:, :right], out=place)
    return _not_narrow(pictures)


def _not_narrow(pictures: Images) -> Images:
    """Narrow pieces would pass for a 1."""
    (top, bottom), (left, right) = (span(pictures.max(axis=axis) > 64) for axis in (2, 1))
    return np.asarray(pictures[right - left > 0.6 * (bottom - top)])


def _grain(rng: Generator) -> Images:
    """Noise from fine to coarse, and from a few specks to half of the picture."""
    noise = rng.standard_normal((_BATCH // 3, SIDE, SIDE))
    for picture in noise:
        picture[:] = ndimage.gaussian_filter(picture, rng.uniform(0, 1.3))
        picture[:] = (picture / picture.std() - rng.uniform(-1.5, 1.6)) * rng.uniform(60, 500)
    return np.asarray(noise.clip(0, 255), np.uint8)


def _drawn(shape: Callable[[Generator], doodles.Strokes], count: int, rng: Generator) -> Images:
    """With any pen, from a hairline to a marker."""
    return np.stack([draw(shape(rng), pen) for pen in rng.triangular(0.02, 0.04, 0.13, count)])
