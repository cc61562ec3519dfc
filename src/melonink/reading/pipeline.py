"""Read a photo: each step is one module of this package."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from melonink.ink.form import Picture
from melonink.ink.marks import Mark, find_marks, painted
from melonink.reading.choice import choose
from melonink.reading.judge import Guess, Judge, Score, guess_all
from melonink.reading.lines import Line, find_lines
from melonink.reading.mending import mended
from melonink.reading.paper import flatten
from melonink.reading.result import Box, Digit, Reading
from melonink.reading.ruling import without_rules, without_underlines
from melonink.reading.signs import separators, sign_of
from melonink.reading.words import lookalikes, spaces
from melonink.reading.writing import Writing, find_writing

Watcher: TypeAlias = Callable[[str, Picture], None]
"""Is shown each step's name and outcome."""


def read(picture: Picture, score: Score, classes: Sequence[str], watch: Watcher | None = None) -> Reading:
    """Every handwritten digit on a picture."""
    judge = partial(guess_all, score=score, classes=classes)
    sheet = flatten(picture, judge)
    darkness, walls = without_rules(sheet.darkness, sheet.stroke)
    marks = without_underlines(find_marks(darkness, sheet.stroke, least=2))
    writing = find_writing(marks, sheet.paper, judge)
    if watch:
        kept = painted(writing.marks if writing else [], darkness.shape)
        steps = {"paper": sheet.paper, "ink": ~sheet.darkness, "rules": ~darkness, "writing": ~kept}
        for name, outcome in steps.items():
            watch(name, sheet.trimmed(outcome))
    if writing is None:
        return Reading()

    def box(mark: Mark) -> Box:
        size = np.array(sheet.trimmed(darkness).shape)
        corners = np.subtract([(mark.top, mark.left), (mark.bottom, mark.right)], sheet.margin).clip(0, size)
        (y, x), (bottom, right) = np.rint(corners * picture.shape[:2] / size).astype(int).tolist()
        return Box(x, y, right - x, bottom - y)

    digits: list[Digit] = []
    ignored: list[Box] = []
    writing = mended(writing, judge)
    for line in find_lines(writing):
        guesses, texts, left_out = _read_line(line, writing, walls, judge)
        if digits and texts:
            texts[0] = "\n" + texts[0]
        for guess, before in zip(guesses, texts, strict=True):
            digits.append(Digit(guess.label, guess.confidence, box(guess.mark), before, guess.image))
        ignored += map(box, left_out)
    return Reading(tuple(digits), tuple(ignored))


def _read_line(
    line: Line, writing: Writing, walls: Picture, judge: Judge
) -> tuple[list[Guess], list[str], list[Mark]]:
    """A line's digits, the text before each, and the sizable marks that are no digits."""
    signs = {mark: sign for mark in line.crumbs if (sign := sign_of(mark, line))}
    guesses, skipped = choose(line, signs, writing.guesses, judge)
    signs = {mark: signs[mark] for mark in skipped if mark in signs}
    letters = [m for m in skipped if m not in signs and m.height > 0.5 * line.height_at(m.x)]
    false = set(lookalikes(guesses, letters, line))
    guesses = [guess for guess in guesses if guess not in false]
    digits = [guess.mark for guess in guesses]
    texts = separators(digits, spaces(digits, list(signs), line, walls), signs, line)
    return guesses, texts, letters + sorted((guess.mark for guess in false), key=lambda mark: mark.x)
