"""Choose the likeliest reading of a line.

The line is laid out as pieces from left to right. Any short run of pieces may be one digit, or be left out.
Each such step has a cost, and dynamic programming finds the cheapest way from the first piece to the last.
"""

import math
from collections.abc import Container, Iterator
from typing import NamedTuple

from melonink.ink.marks import Mark, join
from melonink.reading import costs
from melonink.reading.cuts import Piece, slices
from melonink.reading.judge import Guess, Judge
from melonink.reading.lines import Line
from melonink.reading.signs import sign_of

_MOST_PIECES = 10  # in one digit


class _Step(NamedTuple):
    start: int
    stop: int
    cost: float
    taken: Guess | Mark
    """A digit, or the ink that is left out."""


class Choice(NamedTuple):
    line: Line
    digits: list[Guess]
    signs: dict[Mark, str]
    letters: list[Mark]
    """The other sizable ink that is left out."""


def choose(line: Line, judge: Judge) -> Choice:
    """What each of a line's marks is."""
    signs = {mark: sign for mark in line.crumbs if (sign := sign_of(mark, line))}
    pieces = _pieces(line, judge)
    steps = [*_digits(pieces, line, judge), *_omissions(pieces, line, signs)]

    # For each border between pieces, the cost of the cheapest way there, and what it took.
    best: list[tuple[float, list[Guess | Mark]]] = [(0, []), *[(math.inf, [])] * len(pieces)]
    for step in sorted(steps, key=lambda step: step.stop):
        (cost, path), first = best[step.start], pieces[step.start]
        cost += step.cost + (costs.of_cut(first, line.height_at(first.whole.x)) if first.number else 0)
        if cost < best[step.stop][0]:
            best[step.stop] = cost, [*path, step.taken]

    _, path = best[-1]
    skipped = [taken for taken in path if isinstance(taken, Mark)]
    return Choice(
        line,
        digits=[taken for taken in path if isinstance(taken, Guess)],
        signs={mark: signs[mark] for mark in skipped if mark in signs},
        letters=[mark for mark in skipped if mark not in signs and mark.size > line.height_at(mark.x) / 4],
    )


def _pieces(line: Line, judge: Judge) -> list[Piece]:
    """Marks that are wide and not plainly one digit are cut."""
    pieces = []
    for mark in sorted(line.bodies + line.crumbs, key=lambda mark: mark.x):
        height = line.height_at(mark.x)
        sure = mark in judge.seen and judge.seen[mark].confidence > 0.95
        wide = mark.height > 0.6 * height and (1.3 if sure else 0.6) < mark.width / height < 20
        tangled = mark.length > 7 * max(mark.width, height) or mark.height > 2 * height
        pieces += slices(mark, height) if wide and not tangled else [Piece(mark, mark)]
    return pieces


def _is_uncut(pieces: list[Piece], *borders: int) -> bool:
    return all(border == len(pieces) or pieces[border].number == 0 for border in borders)


def _digits(pieces: list[Piece], line: Line, judge: Judge) -> Iterator[_Step]:
    """Each run of a digit's size, as a digit and as a character of another script."""
    runs = dict(_runs(pieces, line))
    for (start, stop), guess in zip(runs, judge(list(runs.values())), strict=True):
        run, height = pieces[start:stop], line.height_at(guess.mark.x)
        yield _Step(start, stop, costs.as_digit(run, guess, height), guess)
        if _is_uncut(pieces, start, stop):
            yield _Step(start, stop, costs.as_character(run, guess, height), guess.mark)


def _runs(pieces: list[Piece], line: Line) -> Iterator[tuple[tuple[int, int], Mark]]:
    for start, first in enumerate(pieces):
        height = line.height_at(first.ink.x)
        for stop in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1):
            run = pieces[start:stop]
            if run[-1].ink.x - first.ink.x > 2.2 * max(height, first.whole.height):
                break
            if costs.gap(run) > 0.3 * height:
                continue
            whole = run[-1].whole is first.whole and _is_uncut(pieces, start, stop)
            mark = first.whole if whole else join([piece.ink for piece in run])
            tall = mark.height >= max(0.4 * height, 2 * mark.stroke)
            if tall and mark.width < (2.2 if whole else 1.45) * max(height, mark.height):
                yield (start, stop), mark


def _omissions(pieces: list[Piece], line: Line, signs: Container[Mark]) -> Iterator[_Step]:
    """Each mark, left out whole."""
    for stop, last in enumerate(pieces, 1):
        if _is_uncut(pieces, stop):
            cost = 0 if last.whole in signs else costs.as_nothing(last.whole, line.height_at(last.whole.x))
            yield _Step(stop - 1 - last.number, stop, cost, last.whole)
