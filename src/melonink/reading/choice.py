"""Choose the likeliest reading of a line.

The line is laid out as pieces from left to right. Any short run of pieces may be one digit, or be left out.
Each choice has a cost, in the units of -log(probability), and dynamic programming finds the cheapest way from
the first piece to the last.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import TypeAlias

import numpy as np

from melonink.reading.cuts import slices
from melonink.reading.judge import Guess, Judge
from melonink.reading.lines import Line
from melonink.reading.marks import Mark, join

_SKIP = 4.0  # leaving out a digit's worth of ink: a digit is kept, as doubtful, down to a confidence of 2%
_CUT = 1.2
_DIGIT = 0.3  # so that of two equally good readings, the one with fewer digits wins
_SIGN = 1.0  # taking what may be a point or a minus for part of a digit
_CHARACTER = 0.8  # leaving out a Chinese character, whose parts would each pass for a digit
_WORD = 3.5
_MOST_LETTERS = 16
_MOST_PIECES = 10

_Step: TypeAlias = tuple[int, float, Sequence[Guess | Mark]]


@dataclass(frozen=True)
class _Piece:
    ink: Mark
    whole: Mark
    """The mark that it was cut from, or itself."""
    severed: int
    """How many strokes the cut on its left goes through."""


def choose(
    line: Line, signs: Container[Mark], known: dict[Mark, Guess], judge: Judge
) -> tuple[list[Guess], list[Mark]]:
    """The digits that a line's marks make, and the ink that is left out."""
    pieces = _pieces(line, known)
    runs = dict(_runs(pieces, line))
    guesses = {guess.mark: guess for guess in judge([m for m in runs.values() if m not in known])}

    steps: dict[int, list[_Step]] = defaultdict(list)
    for (start, stop), mark in runs.items():
        guess, run = known.get(mark) or guesses[mark], pieces[start:stop]
        borrowed = _SIGN * sum(piece.ink in signs for piece in run)
        steps[stop].append((start, guess.surprise + _oddness(run, guess, line) + borrowed, [guess]))
        if _is_uncut(pieces, start, stop) and _is_character(run, mark, line):
            steps[stop].append((start, _CHARACTER - math.log(guess.rejection + 1e-5), [mark]))
    first: dict[Mark, int] = {}
    for index, piece in enumerate(pieces):
        start = first.setdefault(piece.whole, index)
        if piece.ink is not piece.whole:
            steps[index + 1].append((index, _skip_cost(piece.ink, line) + 1, [piece.ink]))
        if _is_uncut(pieces, start, index + 1):
            cost = 0 if piece.whole in signs else _skip_cost(piece.whole, line)
            steps[index + 1].append((start, cost, [piece.whole]))
    for start, stop, cost, marks in _words(pieces, line, known):
        steps[stop].append((start, cost, marks))

    best: list[tuple[float, int, Sequence[Guess | Mark]]] = [(0, 0, [])]
    for stop in range(1, len(pieces) + 1):
        cut = _cut_cost(pieces[stop], line) if _is_cut(pieces, stop) else 0
        ways = ((best[start][0] + cost + cut, start, taken) for start, cost, taken in steps[stop])
        best.append(min(ways, key=lambda way: way[0]))

    path: list[Guess | Mark] = []
    stop = len(pieces)
    while stop:
        _, stop, taken = best[stop]
        path[:0] = taken
    return [p for p in path if isinstance(p, Guess)], [p for p in path if isinstance(p, Mark)]


def _pieces(line: Line, known: dict[Mark, Guess]) -> list[_Piece]:
    """Marks that are wide and not plainly one digit are cut."""
    pieces = []
    for mark in sorted(line.bodies + line.crumbs, key=lambda mark: mark.x):
        height = line.height_at(mark.x)
        sure = mark in known and known[mark].confidence > 0.95
        wide = mark.height > 0.6 * height and (1.3 if sure else 0.6) < mark.width / height < 12
        pieces += [_Piece(ink, mark, cut) for ink, cut in (slices(mark, height) if wide else [(mark, 0)])]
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
            if run[-1].ink.x - first.ink.x > 2.2 * max(height, first.whole.height):
                break
            if _gap(run) > 0.3 * height:
                continue
            whole = run[-1].whole is first.whole and _is_uncut(pieces, start, stop)
            mark = first.whole if whole else join([piece.ink for piece in run])
            tall = mark.height >= max(0.4 * height, 2 * mark.stroke)
            if tall and mark.width < (2.2 if whole else 1.45) * max(height, mark.height):
                yield (start, stop), mark


def _words(
    pieces: list[_Piece], line: Line, known: dict[Mark, Guess]
) -> Iterator[tuple[int, int, float, list[Mark]]]:
    """Runs of marks as letters, with their costs. One letter is a surprise; the next beside it is much less."""
    borders = [index for index in range(len(pieces) + 1) if not _is_cut(pieces, index)]
    marks = [pieces[index].whole for index in borders[:-1]]
    for first in range(len(marks)):
        cost, height = _WORD, line.height_at(marks[first].x)
        for last in range(first, min(first + _MOST_LETTERS, len(marks))):
            mark = marks[last]
            if last > first and mark.left - marks[last - 1].right > 0.4 * height:
                break
            is_digit = mark in known and known[mark].is_clear and mark.height > 0.8 * height
            wide = max(0, mark.width / height - 1)
            cost += min(1, mark.size / height) + 1.8 * wide + 1.5 * is_digit
            yield borders[first], borders[last + 1], cost, marks[first : last + 1]


def _gap(run: list[_Piece]) -> float:
    """The widest strip of bare paper through these pieces. A level one, as under a 5's flag, counts half."""
    down = _widest_gap([(piece.ink.top, piece.ink.bottom) for piece in run])
    return max(down / 2, _widest_gap([(piece.ink.left, piece.ink.right) for piece in run]))


def _widest_gap(spans: list[tuple[int, int]]) -> int:
    widest, reached = 0, min(spans)[1]
    for start, stop in sorted(spans):
        widest, reached = max(widest, start - reached), max(reached, stop)
    return widest


def _is_character(run: list[_Piece], mark: Mark, line: Line) -> bool:
    """Whether these may be one sign of another script: marks that share a square, some above others."""
    parts = [m for m in dict.fromkeys(piece.whole for piece in run) if m.area > 0.07 * mark.area]
    stacked = sum(
        min(a.right, b.right) - max(a.left, b.left) > 0.4 * min(a.width, b.width)
        for a, b in combinations(parts, 2)
    )
    halves = stacked == 1 and mark.width < 1.1 * mark.height and max(m.area for m in parts) < 0.7 * mark.area
    square = 0.7 < mark.width / mark.height < 1.4
    tall = mark.height > 0.6 * line.height_at(mark.x)
    return (
        square
        and tall
        and (stacked > 1 or halves)
        and all(part.height < 0.88 * mark.height for part in parts)
    )


def _oddness(run: list[_Piece], guess: Guess, line: Line) -> float:
    """What the network cannot see on a crop: whether its size suits the line, and how its pieces lie."""
    mark = guess.mark
    height = line.height_at(mark.x)
    short = max(0, (0.75 if mark.is_bare_stroke else 0.65) - mark.height / height)
    wide = max(0, mark.width / max(height, mark.height) - 1.2)
    joins = sum(
        0.7 if min(a.ink.height, b.ink.height) > 0.75 * height else 0.2
        for a, b in pairwise(run)
        if a.whole is not b.whole
    )
    sliver = 0.0
    if guess.label == "1":  # any slice of a round digit passes for one, and so does its whole side
        sliver = 0.8 * (run[0].ink is not run[0].whole) + min(3, 25 * max(0, _bow(mark) - 0.1))
    return _DIGIT + 12 * short + 4 * wide + 8 * _gap(run) / height + joins + sliver


def _bow(mark: Mark) -> float:
    """How far the middle of a single downstroke bends aside, in its heights; 0 for other shapes."""
    if mark.length > 1.3 * math.hypot(mark.height, mark.width) or mark.width > 0.7 * mark.height:
        return 0
    rows, columns = np.nonzero(mark.ink)
    curvature = np.polyfit(rows / mark.height, columns / mark.height, 2)[0]
    return abs(float(curvature)) / 4


def _skip_cost(mark: Mark, line: Line) -> float:
    height = line.height_at(mark.x)
    further = max(0, min(1.3 * (mark.width / height - 0.9), (mark.length / height - 2.2) / 2))
    return _SKIP * (min(1, mark.length / height) + further)


def _cut_cost(piece: _Piece, line: Line) -> float:
    """The narrower a mark, the less likely it is to be two digits. Neighbors seldom touch in two places."""
    narrow = max(-0.1, 1.1 - piece.whole.width / line.height_at(piece.whole.x))
    return _CUT + 4 * narrow + 1.0 * max(0, piece.severed - 1)
