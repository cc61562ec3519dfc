"""What a pen leaves on paper besides digits: letters, words, Chinese characters, scribbles and blots."""

from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Strokes: TypeAlias = list[NDArray[np.float64]]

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
    "e": "05 65 62 30 02 06 29 68",
    "f": "61 40 22 29, 04 54",
    "h": "00 09 06 34 55 59",
    "r": "01 09 04 31 62",
    "t": "20 27 39 58, 03 53",
    "x": "00 32 45 37 09, 90 62 45 67 99",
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
    "¥": "00 44 80, 44 49, 14 74, 16 76",
    "€": "81 50 22 15 28 59 88, 04 64, 06 56",
}

# Common parts of Chinese characters. The last six are too like digits to stand alone.
_RADICALS = {
    "田": "00 09 99 90 00, 04 94, 40 49",
    "三": "11 81, 24 74, 08 98",
    "大": "03 93, 40 44 09, 44 99",
    "木": "03 93, 40 49, 43 08, 43 98",
    "八": "31 25 08, 60 75 98",
    "月": "10 16 09, 10 80 89 68, 13 83, 16 86",
    "土": "14 84, 40 49, 09 99",
    "王": "10 80, 14 84, 40 49, 09 99",
    "女": "40 25 89, 73 57 19, 03 93",
    "山": "03 09 99 93, 40 49",
    "小": "40 49 38, 23 07, 63 97",
    "中": "02 06 96 92 02, 40 49",
    "四": "01 08 98 91 01, 31 34 16, 61 65 85",
    "心": "14 07, 33 38 79 87, 41 53, 83 95",
    "力": "12 82 78 59, 40 35 09",
    "人": "40 44 09, 44 99",
    "寸": "03 93, 60 69 48, 25 37",
    "口": "00 09 99 90 00",
    "日": "00 09 99 90 00, 04 94",
    "亻": "70 04, 43 49",
    "氵": "20 52, 13 45, 19 66",
}


def doodle(rng: Generator) -> Strokes:
    """The strokes of one such mark, slanted and turned a little."""
    shares = {_letter: 5, _character: 3, _word: 2, _scribble: 3, _wandering: 3, _hatching: 1, _flourish: 2}
    shapes = [shape for shape, share in shares.items() for _ in range(share)]
    bend = np.eye(2) + rng.normal(0, [[0.12, 0.08], [0.15, 0.12]])
    return [stroke @ bend for stroke in shapes[rng.integers(len(shapes))](rng)]


def blot(rng: Generator) -> Strokes:
    return [_spiral(16, rng) * (1, rng.uniform(0.7, 1.1))]


def _rounded(stroke: NDArray[np.float64]) -> NDArray[np.float64]:
    """Chaikin's curve: every corner cut off, twice."""
    for _ in range(2):
        cuts = np.stack([3 * stroke[:-1] + stroke[1:], stroke[:-1] + 3 * stroke[1:]], axis=1) / 4
        stroke = np.concatenate([stroke[:1], cuts.reshape(-1, 2), stroke[-1:]])
    return stroke


def _any_of(glyphs: list[str], rng: Generator) -> Strokes:
    parts = glyphs[rng.integers(len(glyphs))].split(",")
    strokes = [np.array([divmod(int(point), 10) for point in part.split()]) for part in parts]
    return [stroke + rng.normal(0, 0.35, stroke.shape) for stroke in strokes]


def _letter(rng: Generator) -> Strokes:
    return _any_of([*_LETTERS.values(), *list(_RADICALS.values())[:-6]], rng)


def _character(rng: Generator) -> Strokes:
    """Two to four radicals, beside and above each other."""

    def halved(chance: float, axis: int) -> Strokes:
        if rng.random() > chance:
            return _any_of(list(_RADICALS.values()), rng)
        along, share = np.eye(2)[axis], rng.uniform(0.35, 0.55)
        first = [stroke * (1 - along * (1.05 - share)) for stroke in halved(chance - 0.7, 1 - axis)]
        second = [stroke * (1 - along * share) for stroke in halved(chance - 0.6, 1 - axis)]
        return first + [stroke + 9.5 * share * along for stroke in second]

    return halved(1, int(rng.integers(2)))


def _word(rng: Generator) -> Strokes:
    """A few letters, or the loops and waves of joined writing."""
    if rng.random() < 0.5:
        advance = np.array([rng.uniform(7, 11), 0])
        return [stroke + place * advance for place in range(rng.integers(2, 4)) for stroke in _letter(rng)]
    steps = np.arange(rng.integers(7, 16))
    xs = steps + rng.normal(0, rng.uniform(0.1, 1.2), len(steps))
    return [_rounded(np.column_stack([xs, steps % 2 * rng.uniform(3, 9, len(steps))]))]


def _scribble(rng: Generator) -> Strokes:
    stroke = rng.random((rng.choice([7, 8, 9, 10, 12, 15, 20, 25]), 2)) * (1, rng.uniform(0.5, 1.2))
    return [_rounded(stroke) if rng.random() < (0.75 if len(stroke) > 8 else 0.2) else stroke]


def _wandering(rng: Generator) -> Strokes:
    """A pen that goes nowhere: jittering, or in curls and knots with tails."""
    if rng.random() < 0.35:
        return [rng.standard_normal((rng.integers(20, 200), 2)).cumsum(axis=0)]
    turning = rng.normal(0, rng.uniform(0.25, 0.6), rng.integers(10, 30)).repeat(rng.integers(6, 14))
    heading = turning.cumsum() + rng.uniform(0, 2 * np.pi)
    return [np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)]


def _hatching(rng: Generator) -> Strokes:
    """Level, upright and slanting lines across each other, as in a table or a Chinese character."""
    angles = np.radians(rng.choice([0, 0, 0, 90, 90, 55, 125], rng.integers(5, 11)))
    reach = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.15, 0.55, (len(angles), 1))
    middles = rng.random(reach.shape) * 0.8
    return list(np.stack([middles - reach, middles + reach], axis=1))


def _flourish(rng: Generator) -> Strokes:
    """A dash, a wavy rule or a spiral."""
    if rng.random() < 0.3:
        return [_spiral(rng.uniform(2.5, 4), rng)]
    along = np.linspace(0, 1, 20)
    wave = rng.uniform(0, 0.1) * np.sin(along * rng.uniform(0, 15) + rng.uniform(0, 6))
    return [np.column_stack([along, wave + along * rng.uniform(-0.45, 0.9)])]


def _spiral(turns: float, rng: Generator) -> NDArray[np.float64]:
    along = np.linspace(0, 1, int(20 * turns))
    angles = 2 * np.pi * (along * turns * rng.choice([-1, 1]) + rng.random())
    radii = along * (1 + rng.uniform(0, 0.2) * np.sin(angles * rng.integers(2, 6)))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
