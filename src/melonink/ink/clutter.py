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
from melonink.ink.fit import fit_all
from melonink.ink.form import SIDE, span
from melonink.ink.strokes import Stroke, draw

Images: TypeAlias = NDArray[np.uint8]

_INK = 64  # and paler pixels are a fringe
_KNOWN_DIGITS = 6000  # that each mark is compared with

# How like a real digit a mark may be. Of real digits, 99 in 100 are above the first and 90 above the second.
_STRICT, _USUAL, _ANY = 0.77, 0.85, np.inf


def generate(digits: Images, count: int, rng: Generator) -> Images:
    """`count` non-digits (count, 28, 28), made from, and kept unlike, `digits` in MNIST's form."""
    known = _likeness(digits[rng.permutation(len(digits))[:_KNOWN_DIGITS]])

    def unlike_digits(pictures: Images, limit: float) -> Images:
        marks = fit_all(pictures.astype(np.float32))
        return np.asarray(marks[(_likeness(marks) @ known.T).max(axis=1) < limit])

    found = [np.zeros((count // 200, SIDE, SIDE), np.uint8)]  # blanks
    while sum(map(len, found)) < count:
        kinds = [
            unlike_digits(_drawn(doodles.doodle, 1600, rng), _USUAL),
            unlike_digits(_drawn(doodles.blot, 66, rng), _ANY),
            unlike_digits(_grain(66, rng), _ANY),
            unlike_digits(_pairs(digits, 500, rng), _USUAL),
            unlike_digits(_halves(digits, 600, rng), _STRICT),
            unlike_digits(_straddles(digits, 400, rng), _STRICT),
        ]
        found.append(rng.permutation(np.concatenate(kinds)))
    return rng.permutation(np.concatenate(found)[:count])


def _likeness(images: Images) -> NDArray[np.float32]:
    """Unit vectors whose products say how alike two shapes are, even if one is squat or narrow."""
    rows, columns = _twelve_places(images.max(axis=2)), _twelve_places(images.max(axis=1))
    soft = ndimage.gaussian_filter(images.astype(np.float32), 1.0, radius=2, axes=(1, 2))
    shapes = soft[np.arange(len(images))[:, None, None], rows[:, :, None], columns[:, None]].reshape(-1, 144)
    shapes -= shapes.mean(axis=1, keepdims=True)
    return np.asarray(shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6))


def _twelve_places(profiles: Images) -> NDArray[np.intp]:
    """Spread evenly over each picture's ink, along one axis."""
    start, stop = span(profiles[:, None] > _INK)
    places = (start + stop) / 2 + np.maximum(stop - start, 10) * np.linspace(-0.55, 0.55, 12)
    return np.asarray(places.astype(np.intp).clip(0, SIDE - 1))


def _cropped(digits: Images, count: int, rng: Generator) -> list[Images]:
    """Any `count` of the digits, without the paper to their left and right."""
    return [digit[:, digit.max(axis=0) > _INK] for digit in digits[rng.integers(len(digits), size=count)]]


def _stamp(picture: Images, ink: Images, top: int, left: int) -> None:
    place = picture[top : top + SIDE, left : left + ink.shape[1]]
    np.maximum(place, ink[:, : place.shape[1]], out=place)


def _pairs(digits: Images, count: int, rng: Generator) -> Images:
    """Two or three digits side by side, most of them touching; the last may have lost its far side."""
    pictures = np.zeros((count, SIDE + 4, 3 * SIDE), np.uint8)
    for picture in pictures:
        end = 0
        for digit in _cropped(digits, 3 if rng.random() < 0.12 else 2, rng):
            width = digit.shape[1]
            if end:  # leave a gap beside a 1, which would vanish into its neighbor
                end += int(rng.integers(1, 5) if min(width, end) < 9 else rng.integers(-4, 4))
            _stamp(picture, digit, top=int(rng.integers(5)), left=end)
            end += width
        if width > 12 and rng.random() < 0.2:
            picture[:, end - width // 3 :] = 0
    return pictures


def _halves(digits: Images, count: int, rng: Generator) -> Images:
    """The left, right, top or bottom of a digit."""
    halves = digits[rng.integers(len(digits), size=count)]
    for half in halves:
        np.rot90(half, int(rng.integers(4)))[rng.integers(13, 16) :] = 0
    return _not_narrow(halves)


def _straddles(digits: Images, count: int, rng: Generator) -> Images:
    """The right of one digit and the left of the next, as when both cuts fall in the wrong place."""
    pictures = np.zeros((count, SIDE, 2 * SIDE), np.uint8)
    for picture in pictures:
        first, second = _cropped(digits, 2, rng)
        left, right = (int(digit.shape[1] * rng.uniform(0.35, 0.65)) + 1 for digit in (first, second))
        _stamp(picture, first[:, -left:], top=0, left=0)
        _stamp(picture, second[:, :right], top=0, left=max(0, left - int(rng.integers(4))))
    return _not_narrow(pictures)


def _not_narrow(pictures: Images) -> Images:
    """Narrow pieces would pass for a 1."""
    (top, bottom), (left, right) = (span(pictures.max(axis=axis) > _INK) for axis in (2, 1))
    return np.asarray(pictures[right - left > 0.6 * (bottom - top)])


def _grain(count: int, rng: Generator) -> Images:
    """Noise from fine to coarse, and from a few specks to half of the picture."""
    noise = rng.standard_normal((count, SIDE, SIDE))
    for picture in noise:
        picture[:] = ndimage.gaussian_filter(picture, rng.uniform(0, 1.3))
        picture[:] = (picture / picture.std() - rng.uniform(-1.5, 1.6)) * rng.uniform(60, 500)
    return np.asarray(noise.clip(0, 255), np.uint8)


def _drawn(shape: Callable[[Generator], list[Stroke]], count: int, rng: Generator) -> Images:
    """With any pen, from a hairline to a marker."""
    return np.stack([draw(shape(rng), pen) for pen in rng.triangular(0.02, 0.04, 0.13, count)])
