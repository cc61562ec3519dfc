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
from PIL import Image, ImageDraw
from scipy import ndimage

from melonink.ink.form import SIDE, fit_all
from melonink.ink.marks import span

Images: TypeAlias = NDArray[np.uint8]
Strokes: TypeAlias = list[NDArray[np.float64]]

_CANVAS = 48
_BATCH = 200
_KNOWN_DIGITS = 6000

# How similar to a real digit a mark may be. Of real digits, 99 in 100 pass the first and 90 the second.
_STRICT, _USUAL, _ANY = 0.77, 0.85, 2.0

# Strokes through the points of a 10×10 grid, each point written as x and y. Left out are the letters that
# someone writes as a digit: B D G I J L O Q S U Y Z a b g l o q y.
_LETTERS = {
    "A": "09 40 89, 16 76",
    "E": "60 00 09 69, 04 54",
    "F": "70 00 09, 04 54",
    "H": "00 09, 70 79, 04 74",
    "K": "00 09, 60 05 79",
    "M": "09 10 46 80 99",
    "N": "09 00 79 70",
    "P": "09 00 40 61 63 45 05",
    "R": "09 00 40 61 63 44 04 69",
    "T": "00 90, 40 49",
    "V": "00 49 80",
    "W": "00 29 42 79 90",
    "X": "00 89, 80 09",
    "k": "00 09, 53 06 59",
    "m": "02 08 04 22 43 48 44 72 93 98",
    "n": "01 09 04 31 61 73 79",
    "w": "02 17 28 47 53 57 78 97 92",
    "+": "04 84, 40 48",
    "=": "03 93, 06 96",
    "#": "30 29, 70 69, 03 93, 06 96",
    "%": "80 19, 10 01 13 32 10, 76 67 79 98 76",
    "*": "40 48, 02 86, 82 06",
    "→": "04 94, 61 94 67",
    "✓": "05 29 90",
    "田": "00 09 99 90 00, 04 94, 40 49",
    "三": "11 81, 24 74, 08 98",
    "大": "03 93, 40 44 09, 44 99",
}


def generate(digits: Images, count: int, rng: Generator) -> Images:
    """`count` non-digits (count, 28, 28), made from, and kept unlike, `digits` in MNIST's form."""
    known = _likeness(digits[rng.permutation(len(digits))[:_KNOWN_DIGITS]])
    found = [np.zeros((count // 200, SIDE, SIDE), np.uint8)]  # blanks
    while sum(map(len, found)) < count:
        kinds = [(_pairs(digits, rng), _USUAL), (_halves(digits, rng), _STRICT), (_grain(rng), _ANY)]
        kinds.append((_drawn(_blot, _BATCH // 3, rng), _ANY))
        for shape in (_letter, _letter, _word, _scribble, _scribble, _hatching, _doodle):
            kinds.append((_drawn(shape, _BATCH * 3 // 4, rng), _USUAL))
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
    rows = np.zeros((2 * _BATCH, SIDE + 4, 3 * SIDE), np.uint8)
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
    """The left, right, top or bottom of a digit. Narrow ones would pass for a 1 and are left out."""
    halves = digits[rng.integers(len(digits), size=3 * _BATCH)]
    for half in halves:
        np.rot90(half, rng.integers(4))[rng.integers(13, 16) :] = 0
    (top, bottom), (left, right) = (span(halves.max(axis=axis) > 64) for axis in (2, 1))
    return np.asarray(halves[right - left > 0.6 * (bottom - top)])


def _grain(rng: Generator) -> Images:
    """Noise from fine to coarse, and from a few specks to half of the picture."""
    noise = rng.standard_normal((_BATCH // 3, SIDE, SIDE))
    for picture in noise:
        picture[:] = ndimage.gaussian_filter(picture, rng.uniform(0, 1.3))
        picture[:] = (picture / picture.std() - rng.uniform(-1.5, 1.6)) * rng.uniform(60, 500)
    return np.asarray(noise.clip(0, 255), np.uint8)


def _drawn(shape: Callable[[Generator], Strokes], count: int, rng: Generator) -> Images:
    """Shapes drawn slanted and turned a little, with any pen."""
    pictures = []
    for _ in range(count):
        strokes = shape(rng)
        bend = np.eye(2) + rng.normal(0, [[0.12, 0.08], [0.15, 0.12]])
        points = np.concatenate(strokes) @ bend
        corner, scale = points.min(axis=0), (_CANVAS - 10) / np.ptp(points, axis=0).max()
        pen = ImageDraw.Draw(picture := Image.new("L", (_CANVAS, _CANVAS)))
        width = int(rng.choice([1, 2, 2, 3, 3, 4, 5]))
        for stroke in strokes:
            pen.line(((stroke @ bend - corner) * scale + 5).ravel().tolist(), 255, width)
        pictures.append(np.asarray(picture))
    return np.stack(pictures)


def _rounded(stroke: NDArray[np.float64]) -> NDArray[np.float64]:
    """Chaikin's curve: every corner cut off, twice."""
    for _ in range(2):
        cuts = np.stack([3 * stroke[:-1] + stroke[1:], stroke[:-1] + 3 * stroke[1:]], axis=1) / 4
        stroke = np.concatenate([stroke[:1], cuts.reshape(-1, 2), stroke[-1:]])
    return stroke


def _letter(rng: Generator) -> Strokes:
    letter = list(_LETTERS.values())[rng.integers(len(_LETTERS))]
    strokes = [
        np.array([[int(x), int(y)] for x, y in map(tuple, part.split())]) for part in letter.split(",")
    ]
    return [stroke + rng.normal(0, 0.35, stroke.shape) for stroke in strokes]


def _word(rng: Generator) -> Strokes:
    """A few letters, or the loops and waves of joined writing."""
    if rng.random() < 0.5:
        advance = np.array([rng.uniform(7, 11), 0])
        return [stroke + place * advance for place in range(rng.integers(2, 4)) for stroke in _letter(rng)]
    steps = np.arange(rng.integers(7, 16))
    xs = steps + rng.normal(0, rng.uniform(0.1, 1.2), len(steps))
    return [_rounded(np.column_stack([xs, steps % 2 * rng.uniform(3, 9, len(steps))]))]


def _scribble(rng: Generator) -> Strokes:
    stroke = rng.random((rng.integers(8, 26), 2)) * (1, rng.uniform(0.5, 1.2))
    return [_rounded(stroke) if rng.random() < 0.75 else stroke]


def _hatching(rng: Generator) -> Strokes:
    """Level, upright and slanting lines across each other, as in a table or a Chinese character."""
    angles = np.radians(rng.choice([0, 0, 0, 90, 90, 55, 125], rng.integers(5, 11)))
    reach = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.15, 0.55, (len(angles), 1))
    middles = rng.random(reach.shape) * 0.8
    return list(np.stack([middles - reach, middles + reach], axis=1))


def _doodle(rng: Generator) -> Strokes:
    """A dash, a wavy rule or a spiral."""
    if rng.random() < 0.3:
        return [_spiral(rng.uniform(2.5, 4), rng)]
    along = np.linspace(0, 1, 20)
    wave = rng.uniform(0, 0.1) * np.sin(along * rng.uniform(0, 15) + rng.uniform(0, 6))
    return [np.column_stack([along, wave + along * rng.uniform(-0.35, 0.35)])]


def _blot(rng: Generator) -> Strokes:
    return [_spiral(16, rng)]


def _spiral(turns: float, rng: Generator) -> NDArray[np.float64]:
    along = np.linspace(0, 1, int(20 * turns))
    angles = 2 * np.pi * (along * turns * rng.choice([-1, 1]) + rng.random())
    radii = along * (1 + rng.uniform(0, 0.2) * np.sin(angles * rng.integers(2, 6)))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
