"""What the network cannot see on a crop: sizes, gaps and neighbors, as costs in units of -log(probability).

`height` is always that of the digits nearby.
"""

import math
from itertools import combinations, pairwise

import numpy as np

from melonink.ink.marks import Mark
from melonink.reading.cuts import Piece
from melonink.reading.judge import Guess

SKIP = 4.0  # leaving out a digit's worth of ink: a digit is kept, as doubtful, down to a confidence of 2%
WORD = 3.5  # starting a word of letters
SIGN = 1.0  # taking what may be a point or a minus for part of a digit


def as_digit(run: list[Piece], guess: Guess, height: float) -> float:
    mark = guess.mark
    short = max(0, (0.75 if mark.is_bare_stroke else 0.65) - mark.height / height)
    wide = max(0, mark.width / max(height, mark.height) - 1.2)
    joins = sum(
        0.7 if min(a.ink.height, b.ink.height) > 0.75 * height else 0.2
        for a, b in pairwise(run)
        if a.whole is not b.whole
    )
    cost = 0.3 + guess.surprise + 12 * short + 4 * wide + 8 * gap(run) / height + joins
    if guess.label == "1":  # any slice of a round digit passes for one, and so does its whole side
        cost += 0.8 * (run[0].ink is not run[0].whole) + min(3, 25 * max(0, _bow(mark) - 0.1))
    return cost


def as_character(run: list[Piece], guess: Guess, height: float) -> float:
    """A Chinese character is marks that share a square, some above others. Each might pass for a digit."""
    mark = guess.mark
    parts = [part for part in dict.fromkeys(piece.whole for piece in run) if part.area > 0.05 * mark.area]
    stacked = sum(
        min(a.right, b.right) - max(a.left, b.left) > 0.4 * min(a.width, b.width)
        for a, b in combinations(parts, 2)
    )
    halves = stacked == 1 and len(parts) == 2 and max(part.area for part in parts) < 0.8 * mark.area
    square = 0.7 < mark.width / mark.height < 1.4 and mark.height > 0.6 * height
    if square and (stacked > 1 or halves) and all(part.height < 0.88 * mark.height for part in parts):
        return 0.8 - math.log(guess.rejection + 1e-5)
    return math.inf


def as_letter(mark: Mark, guess: Guess | None, height: float) -> float:
    """Within a word. One letter is a surprise; the next beside it is much less of one."""
    is_digit = guess is not None and guess.is_clear and mark.height > 0.8 * height
    return min(1, mark.size / height) + 3.4 * max(0, mark.width / height - 1) + 1.5 * is_digit


def as_nothing(mark: Mark, height: float) -> float:
    further_digits = max(0, min(1.3 * (mark.width / height - 0.9), (mark.length / height - 2.2) / 2))
    return SKIP * (min(1, mark.length / height) + further_digits)


def of_cut(piece: Piece, height: float) -> float:
    """The narrower a mark, the less likely it is to be two digits. Neighbors seldom touch in two places."""
    return 0.7 + 3 * max(0, 1.3 - piece.whole.width / height) + max(0, piece.severed - 1)


def gap(run: list[Piece]) -> float:
    """The widest strip of bare paper through these pieces. A level one, as under a 5's flag, counts half."""
    down = _widest_gap([(piece.ink.top, piece.ink.bottom) for piece in run])
    return max(down / 2, _widest_gap([(piece.ink.left, piece.ink.right) for piece in run]))


def _widest_gap(spans: list[tuple[int, int]]) -> int:
    widest, reached = 0, min(spans)[1]
    for start, stop in sorted(spans):
        widest, reached = max(widest, start - reached), max(reached, stop)
    return widest


def _bow(mark: Mark) -> float:
    """How far the middle of a single downstroke bends aside, in its heights; 0 for other shapes."""
    if mark.length > 1.3 * math.hypot(mark.height, mark.width) or mark.width > 0.7 * mark.height:
        return 0
    rows, columns = np.nonzero(mark.ink)
    powers = np.vander(rows / mark.height, 3)
    return abs(float(np.linalg.lstsq(powers, columns / mark.height)[0][0])) / 4
