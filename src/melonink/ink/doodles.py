"""What a pen leaves on paper besides digits: letters, words, Chinese characters, scribbles and blots.

Each function gives the strokes of one such mark.
"""

import numpy as np
from numpy.random import Generator

from melonink.ink import skeletons
from melonink.ink.strokes import Stroke


def doodle(rng: Generator) -> list[Stroke]:
    """A mark of any kind but a blot, slanted and turned a little."""
    shares = {_letter: 5, _character: 3, _word: 2, _scribble: 3, _wandering: 3, _hatching: 1, _flourish: 2}
    shapes = [shape for shape, share in shares.items() for _ in range(share)]
    bend = np.eye(2) + rng.normal(0, [[0.12, 0.08], [0.15, 0.12]])
    return [stroke @ bend for stroke in shapes[rng.integers(len(shapes))](rng)]


def blot(rng: Generator) -> list[Stroke]:
    return [_spiral(16, rng) * (1, rng.uniform(0.7, 1.1))]


def _rounded(stroke: Stroke) -> Stroke:
    """Chaikin's curve: every corner cut off, twice."""
    for _ in range(2):
        cuts = np.stack([3 * stroke[:-1] + stroke[1:], stroke[:-1] + 3 * stroke[1:]], axis=1) / 4
        stroke = np.concatenate([stroke[:1], cuts.reshape(-1, 2), stroke[-1:]])
    return stroke


def _sign(rng: Generator, *tables: str) -> list[Stroke]:
    """Any sign from these tables of doodles.toml."""
    signs = [sign for table in tables for sign in skeletons.load("doodles.toml")[table].values()]
    return skeletons.trace(signs[rng.integers(len(signs))], rng, wobble=3.5, steps=1)


def _letter(rng: Generator) -> list[Stroke]:
    return _sign(rng, "letters", "characters")


def _character(rng: Generator) -> list[Stroke]:
    """Two to four parts, beside and above each other."""

    def halved(chance: float, axis: int) -> list[Stroke]:
        if rng.random() > chance:
            return _sign(rng, "characters", "parts")
        along, share = np.eye(2)[axis], rng.uniform(0.35, 0.55)
        first = [stroke * (1 - along * (1.05 - share)) for stroke in halved(chance - 0.7, 1 - axis)]
        second = [stroke * (1 - along * share) for stroke in halved(chance - 0.6, 1 - axis)]
        return first + [stroke + 95 * share * along for stroke in second]

    return halved(1, int(rng.integers(2)))


def _word(rng: Generator) -> list[Stroke]:
    """A few letters, or the loops and waves of joined writing."""
    if rng.random() < 0.5:
        advance = np.array([rng.uniform(70, 110), 0])
        return [stroke + place * advance for place in range(rng.integers(2, 4)) for stroke in _letter(rng)]
    steps = np.arange(rng.integers(7, 16))
    xs = steps + rng.normal(0, rng.uniform(0.1, 1.2), len(steps))
    return [_rounded(np.column_stack([xs, steps % 2 * rng.uniform(3, 9, len(steps))]))]


def _scribble(rng: Generator) -> list[Stroke]:
    stroke = rng.random((rng.choice([7, 8, 9, 10, 12, 15, 20, 25]), 2)) * (1, rng.uniform(0.5, 1.2))
    return [_rounded(stroke) if rng.random() < (0.75 if len(stroke) > 8 else 0.2) else stroke]


def _wandering(rng: Generator) -> list[Stroke]:
    """A pen that goes nowhere: jittering, or in curls and knots with tails."""
    if rng.random() < 0.35:
        return [rng.standard_normal((rng.integers(20, 200), 2)).cumsum(axis=0)]
    turning = rng.normal(0, rng.uniform(0.25, 0.6), rng.integers(10, 30)).repeat(rng.integers(6, 14))
    heading = turning.cumsum() + rng.uniform(0, 2 * np.pi)
    return [np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)]


def _hatching(rng: Generator) -> list[Stroke]:
    """Level, upright and slanting lines across each other, as in a table or a Chinese character."""
    angles = np.radians(rng.choice([0, 0, 0, 90, 90, 55, 125], rng.integers(5, 11)))
    reach = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.15, 0.55, (len(angles), 1))
    middles = rng.random(reach.shape) * 0.8
    return list(np.stack([middles - reach, middles + reach], axis=1))


def _flourish(rng: Generator) -> list[Stroke]:
    """A dash, a wavy rule or a spiral."""
    if rng.random() < 0.3:
        return [_spiral(rng.uniform(2.5, 4), rng)]
    along = np.linspace(0, 1, 20)
    wave = rng.uniform(0, 0.1) * np.sin(along * rng.uniform(0, 15) + rng.uniform(0, 6))
    return [np.column_stack([along, wave + along * rng.uniform(-0.45, 0.9)])]


def _spiral(turns: float, rng: Generator) -> Stroke:
    along = np.linspace(0, 1, int(20 * turns))
    angles = 2 * np.pi * (along * turns * rng.choice([-1, 1]) + rng.random())
    radii = along * (1 + rng.uniform(0, 0.2) * np.sin(angles * rng.integers(2, 6)))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
