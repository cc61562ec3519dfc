"""Part a line into words at its spaces and table walls, and leave out the words that are made of letters."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from melonink.ink.form import Picture
from melonink.ink.marks import Mark
from melonink.reading.judge import Guess
from melonink.reading.lines import Line
from melonink.reading.result import SURE

_SPACE = 0.55  # in digit heights; no narrower gap is a space


def spaces(digits: list[Mark], signs: list[Mark], line: Line, walls: Picture) -> list[bool]:
    """For each digit but the first, whether it starts a number. The line's narrow gaps set the measure."""
    gaps = [_gap(left, right, signs, line) for left, right in pairwise(digits)]
    narrow = float(np.quantile(gaps, 0.3)) if gaps else 0
    space = _SPACE if narrow > 1.1 else max(_SPACE, 1.5 * narrow + 0.3)
    return [gap > space or walled for gap, walled in zip(gaps, _walled(digits, line, walls), strict=True)]


def _gap(left: Mark, right: Mark, signs: list[Mark], line: Line) -> float:
    """The bare paper between two digits, in digit heights. A 1 is given the width that writers give it."""
    height = line.height_at(left.right)
    taken = sum(sign.width / height + 0.2 for sign in signs if left.x < sign.x < right.x)
    return (right.x - left.x) / height - sum(max(m.width / height, 0.45) for m in (left, right)) / 2 - taken


def _walled(digits: list[Mark], line: Line, walls: Picture) -> list[bool]:
    """Where a table's wall parts two digits. Squared paper and boxes for one digit each part nothing."""
    crossed = []
    for left, right in pairwise(digits):
        row, first, last = walls[int(left.y)] > 0, int(left.x), int(right.x)
        starts = np.flatnonzero(row[1:] & ~row[:-1])
        roomy = len(starts) > 1 and np.median(np.diff(starts)) > 1.4 * line.height_at(left.x)
        crossed.append(bool(roomy and row[first:last].any()))
    return [False] * len(crossed) if all(crossed) else crossed


def lookalikes(guesses: list[Guess], letters: list[Mark], line: Line) -> Iterator[Guess]:
    """The o, l and S of a word pass for digits. A number with a letter or two, like 508R or 5kg, stays."""
    of = {guess.mark: guess for guess in guesses}
    words = _words(sorted([*of, *letters], key=lambda mark: mark.x), line)
    is_prose = sum(mark.width for mark in letters) > 0.4 * sum(mark.width for mark in of)
    for word in words:
        lettering = min(4, sum(max(1, mark.width / mark.height - 0.3) for mark in word if mark not in of))
        tallest = max(mark.height for mark in word)
        runs = [list(run) for _, run in groupby(word, of.__contains__)]
        for index, run in enumerate(runs):
            if run[0] not in of:
                continue
            evidence = sum(_evidence(of[mark], tallest, is_prose) for mark in run)
            inside = 0 < index < len(runs) - 1
            if (lettering or is_prose) and evidence < max(0, lettering - 0.6) + inside:
                yield from (of[mark] for mark in run)


def _evidence(guess: Guess, tallest: int, is_prose: bool) -> float:
    """How much a digit says for a number: digits are as tall as capitals, unlike most small letters."""
    if guess.confidence < SURE or guess.mark.height < 0.78 * tallest:
        return -1 if is_prose else 0.3
    return 1.5 if guess.is_clear else 0.5


def _words(marks: list[Mark], line: Line) -> list[list[Mark]]:
    words: list[list[Mark]] = []
    for mark in marks:
        if not words or mark.left - words[-1][-1].right > 0.35 * line.height_at(mark.x):
            words.append([])
        words[-1].append(mark)
    return words
