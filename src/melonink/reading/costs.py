"""What the network cannot see on a crop: sizes, gaps and neighbors, as costs in units of -log(probability).

`height` is always that of the digits nearby.
"""

import math
from itertools import accumulate, combinations, pairwise

from melonink.ink.marks import Mark
from melonink.reading.cuts import Piece
from melonink.reading.judge import Guess

SKIP = 4.0  # leaving out a digit's worth of ink: a digit is kept, as doubtful, down to a confidence of 2%


def as_digit(run: list[Piece], guess: Guess, height: float) -> float:
    mark = guess.mark
    short = max(0, 0.7 - mark.height / height)
    wide = max(0, mark.width / max(height, mark.height) - 1.2)
    joins = sum(
        0.7 if min(a.ink.height, b.ink.height) > 0.75 * height else 0.2
        for a, b in pairwise(run)
        if a.whole is not b.whole
    )
    # Any slice of a round digit passes for a 1.
    sliced = 0.8 if guess.label == "1" and run[0].ink is not run[0].whole else 0
    surprise = -math.log(guess.confidence + 1e-5)
    return 0.3 + surprise + 12 * short + 4 * wide + 8 * gap(run) / height + joins + sliced


def as_character(run: list[Piece], guess: Guess, height: float) -> float:
    """A Chinese character is marks that share a square, some above others. Each might pass for a digit."""
    mark = guess.mark
    parts = [part for part in dict.fromkeys(piece.whole for piece in run) if part.area > 0.05 * mark.area]
    stacked = sum(
        min(a.right, b.right) - max(a.left, b.left) > 0.4 * min(a.width, b.width)
        for a, b in combinations(parts, 2)
    )
    square = 0.7 < mark.width / mark.height < 1.4 and mark.height > 0.6 * height
    if square and stacked > 1 and all(part.height < 0.88 * mark.height for part in parts):
        return 0.8 - math.log(guess.rejection + 1e-5)
    return math.inf


def as_nothing(mark: Mark, height: float) -> float:
    further_digits = max(0, min(1.3 * (mark.width / height - 0.9), (mark.length / height - 2.2) / 2))
    return SKIP * (min(1, mark.length / height) + further_digits)


def of_cut(piece: Piece, height: float) -> float:
    """The narrower a mark, the less likely it is to be two digits."""
    return 0.7 + 3 * max(0, 1.3 - piece.whole.width / height)


def gap(run: list[Piece]) -> int:
    """The widest upright strip of bare paper through these pieces."""
    spans = sorted((piece.ink.left, piece.ink.right) for piece in run)
    reached = accumulate((right for _, right in spans), max)
    return max([0, *(left - right for (left, _), right in zip(spans[1:], reached, strict=False))])
