"""Choose the likeliest reading of a line.

The line is laid out as pieces from left to right. Any short run of pieces may be one digit, or be left out.
Each choice has a cost, in the units of -log(probability), and dynamic programming finds the cheapest way from
the first piece to the last.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import pairwise

from melonink.reading.cuts import slices
from melonink.reading.judge import Guess, Score, judge
from melonink.reading.lines import Line
from melonink.reading.marks import Mark, join

_SKIP = 4.0  # leaving out a digit's worth of ink: a digit is kept, as doubtful, down to a confidence of 2%
_CUT = 1.2
_DIGIT = 0.3  # so that of two equally good readings, the one with fewer digits wins
_SIGN = 1.0  # taking what may be a point or a minus for part of a digit
_MOST_PIECES = 9


@dataclass(frozen=True)
class _Piece:
    ink: Mark
    whole: Mark
    """The mark that it was cut from, or itself."""


def choose(
    line: Line, signs: Container[Mark], known: dict[Mark, Guess], score: Score
) -> tuple[list[Guess], list[Mark]]:
    """The digits that a line's marks make, and the ink that is left out."""
    pieces = _pieces(line, known)
    runs = dict(_runs(pieces, line))
    guesses = {guess.mark: guess for guess in judge([m for m in runs.values() if m not in known], score)}

    steps: dict[int, list[tuple[int, float, Guess | Mark]]] = defaultdict(list)
    for (start, stop), mark in runs.items():
        guess, run = known.get(mark) or guesses[mark], pieces[start:stop]
        borrowed = _SIGN * sum(piece.ink in signs for piece in run)
        steps[stop].append((start, guess.surprise + _oddness(run, guess, line) + borrowed, guess))
        if _is_uncut(pieces, start, stop) and _is_character(run, mark, line):
            steps[stop].append((start, _SKIP / 2 - math.log(guess.rejection + 1e-5), mark))
    first: dict[Mark, int] = {}
    for index, piece in enumerate(pieces):
        start = first.setdefault(piece.whole, index)
        if piece.ink is not piece.whole:
            steps[index + 1].append((index, _skip_cost(piece.ink, line) + 1, piece.ink))
        if _is_uncut(pieces, start, index + 1):
            cost = 0 if piece.whole in signs else _skip_cost(piece.whole, line)
            steps[index + 1].append((start, cost, piece.whole))

    best: list[tuple[float, int, Guess | Mark | None]] = [(0, 0, None)]
    for stop in range(1, len(pieces) + 1):
        cut = _cut_cost(pieces[stop].whole, line) if _is_cut(pieces, stop) else 0
        ways = ((best[start][0] + cost + cut, start, taken) for start, cost, taken in steps[stop])
        best.append(min(ways, key=lambda way: way[0]))

    path, stop = [], len(pieces)
    while stop:
        _, stop, taken = best[stop]
        path.append(taken)
    return [p for p in path[::-1] if isinstance(p, Guess)], [p for p in path[::-1] if isinstance(p, Mark)]


def _pieces(line: Line, known: dict[Mark, Guess]) -> list[_Piece]:
    """Marks that are wide and not plainly one digit are cut."""
    pieces = []
    for mark in sorted(line.bodies + line.crumbs, key=lambda mark: mark.x):
        height = line.height_at(mark.x)
        sure = mark in known and known[mark].confidence > 0.95
        wide = mark.height > 0.6 * height and (1.3 if sure else 0.6) < mark.width / height < 12
        pieces += [_Piece(ink, mark) for ink in (slices(mark, height) if wide else [mark])]
    return pieces


def _is_cut(pieces: list[_Piece], index: int) -> bool:
    """Whether the border before this piece runs through a mark."""
    return 0 < index < len(pieces) and pieces[index].whole is pieces[index - 1].whole


def _is_uncut(pieces: list[_Piece], start: int, stop: int) -> bool:
    return not (_is_cut(pieces, start) or _is_cut(pieces, stop))


def _runs(pieces: list[_Piece], line: Line) -> Iterator[tuple[tuple[int, int], Mark]]:
    """The runs of pieces that are the right size for a digit, each as one mark."""
    for start, first in enumerate(pieces):
        height = line.height_at(first.ink.x)
        for stop in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1):
            run = pieces[start:stop]
            if _gap(run) > 0.3 * height:
                break
            whole = run[-1].whole is first.whole and _is_uncut(pieces, start, stop)
            mark = first.whole if whole else join([piece.ink for piece in run])
            tall = mark.height >= max(0.4 * height, 2 * mark.stroke)
            if tall and mark.width < (2.2 if whole else 1.45) * max(height, mark.height):
                yield (start, stop), mark


def _gap(run: list[_Piece]) -> float:
    """The widest strip of bare paper that runs down through these pieces."""
    inks = sorted((piece.ink for piece in run), key=lambda ink: ink.left)
    widest, reached = 0, inks[0].right
    for ink in inks:
        widest, reached = max(widest, ink.left - reached), max(reached, ink.right)
    return widest


def _is_character(run: list[_Piece], mark: Mark, line: Line) -> bool:
    """Whether these may be one sign of another script: marks that share a square, some above others."""
    wholes = list(dict.fromkeys(piece.whole for piece in run))
    stacked = sum(a.right - b.left > 0.4 * min(a.width, b.width) for a, b in pairwise(wholes))
    partial = sum(whole.height < 0.8 * mark.height and whole.size > 0.25 * mark.size for whole in wholes)
    square = 0.7 < mark.width / mark.height < 1.5 and mark.height > 0.6 * line.height_at(mark.x)
    return square and stacked > 0 and partial > 0


def _oddness(run: list[_Piece], guess: Guess, line: Line) -> float:
    """What the network cannot see on a crop: whether its size suits the line, and how its pieces lie."""
    mark = guess.mark
    height = line.height_at(mark.x)
    short = max(0, (0.75 if mark.is_bare_stroke else 0.65) - mark.height / height)
    wide = max(0, mark.width / max(height, mark.height) - 1.2)
    side_by_side = sum(
        a.whole is not b.whole and min(a.ink.height, b.ink.height) > 0.75 * height for a, b in pairwise(run)
    )
    # Any sliver of a round digit passes for a 1.
    sliver = mark.is_bare_stroke and mark is not run[0].whole
    return _DIGIT + 12 * short + 4 * wide + 8 * _gap(run) / height + 0.7 * side_by_side + 1.5 * sliver


def _skip_cost(mark: Mark, line: Line) -> float:
    height = line.height_at(mark.x)
    return _SKIP * (min(1, mark.length / height) + 0.9 * max(0, mark.width / height - 0.9))


def _cut_cost(mark: Mark, line: Line) -> float:
    """The narrower a mark, the less likely it is to be two digits."""
    return _CUT + 6 * max(-0.1, 1.1 - mark.width / line.height_at(mark.x))
