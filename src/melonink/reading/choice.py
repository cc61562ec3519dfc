"""Choose the likeliest reading of a line.

The line is laid out as pieces from left to right. Any short run of pieces may be one digit, or be left out.
Each such step has a cost, and dynamic programming finds the cheapest way from the first piece to the last.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from melonink.ink.marks import Mark, join
from melonink.reading import costs
from melonink.reading.cuts import Piece, slices
from melonink.reading.judge import Guess, Judge
from melonink.reading.lines import Line

_MOST_PIECES = 10  # in one digit
_MOST_LETTERS = 16  # in one word


class _Step(NamedTuple):
    start: int
    stop: int
    cost: float
    taken: Sequence[Guess | Mark]
    """A digit, or the ink that is left out."""


def choose(
    line: Line, signs: Container[Mark], known: dict[Mark, Guess], judge: Judge
) -> tuple[list[Guess], list[Mark]]:
    """The digits that a line's marks make, and the ink that is left out."""
    pieces = _pieces(line, known)
    steps = [*_digits(pieces, line, signs, known, judge), *_omissions(pieces, line, signs, known)]
    cuts = [costs.of_cut(p, line.height_at(p.whole.x)) * (p.number > 0) for p in pieces]

    best: dict[int, _Step] = {0: _Step(0, 0, 0, [])}  # the last step of the cheapest way to each border
    for step in sorted(steps, key=lambda step: step.stop):
        cost = best[step.start].cost + cuts[step.start] + step.cost
        if step.stop not in best or cost < best[step.stop].cost:
            best[step.stop] = step._replace(cost=cost)

    path: list[Guess | Mark] = []
    border = len(pieces)
    while border:
        path[:0], border = best[border].taken, best[border].start
    return [p for p in path if isinstance(p, Guess)], [p for p in path if isinstance(p, Mark)]


def _pieces(line: Line, known: dict[Mark, Guess]) -> list[Piece]:
    """Marks that are wide and not plainly one digit are cut."""
    pieces = []
    for mark in sorted(line.bodies + line.crumbs, key=lambda mark: mark.x):
        height = line.height_at(mark.x)
        sure = mark in known and known[mark].confidence > 0.95
        wide = mark.height > 0.6 * height and (1.3 if sure else 0.6) < mark.width / height < 20
        tangled = mark.length > 7 * max(mark.width, height) or mark.height > 2 * height
        pieces += slices(mark, height) if wide and not tangled else [Piece(mark, mark)]
    return pieces


def _is_uncut(pieces: list[Piece], *borders: int) -> bool:
    return all(border == len(pieces) or pieces[border].number == 0 for border in borders)


def _digits(
    pieces: list[Piece], line: Line, signs: Container[Mark], known: dict[Mark, Guess], judge: Judge
) -> Iterator[_Step]:
    """Each run of a digit's size, as a digit and as a character of another script."""
    runs = dict(_runs(pieces, line))
    guesses = {guess.mark: guess for guess in judge([mark for mark in runs.values() if mark not in known])}
    for (start, stop), mark in runs.items():
        run, guess, height = pieces[start:stop], known.get(mark) or guesses[mark], line.height_at(mark.x)
        borrowed = costs.SIGN * sum(piece.ink in signs for piece in run)
        yield _Step(start, stop, costs.as_digit(run, guess, height) + borrowed, [guess])
        if _is_uncut(pieces, start, stop):
            yield _Step(start, stop, costs.as_character(run, guess, height), [mark])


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


def _omissions(
    pieces: list[Piece], line: Line, signs: Container[Mark], known: dict[Mark, Guess]
) -> Iterator[_Step]:
    """Each piece and each mark left out by itself, and each row of close marks as a word."""
    for index, piece in enumerate(pieces):
        if piece.ink is not piece.whole:
            yield _Step(
                index, index + 1, 1 + costs.as_nothing(piece.ink, line.height_at(piece.ink.x)), [piece.ink]
            )
    spans = list(pairwise(border for border in range(len(pieces) + 1) if _is_uncut(pieces, border)))
    for index, (start, end) in enumerate(spans):
        first = pieces[start].whole
        height = line.height_at(first.x)
        yield _Step(start, end, 0 if first in signs else costs.as_nothing(first, height), [first])
        cost, word = costs.WORD, list[Mark]()
        for border, stop in spans[index : index + _MOST_LETTERS]:
            letter = pieces[border].whole
            if word and letter.left - word[-1].right > 0.4 * height:
                break
            cost, word = cost + costs.as_letter(letter, known.get(letter), height), [*word, letter]
            yield _Step(start, stop, cost, word)
