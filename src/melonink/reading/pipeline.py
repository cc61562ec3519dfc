"""Read a photo: each step is one module of this package."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from melonink.ink.decode import Picture
from melonink.reading.choice import choose
from melonink.reading.judge import Guess, Score
from melonink.reading.lines import Line, find_lines
from melonink.reading.marks import Mark, find_marks, painted
from melonink.reading.paper import flatten
from melonink.reading.result import Box, Digit, Reading
from melonink.reading.rules import erase_rules
from melonink.reading.signs import separators, sign_of
from melonink.reading.writing import Writing, find_writing


Watcher: TypeAlias = Callable[[str, Picture], None]
"""Is shown each step's name and outcome."""


def read(picture: Picture, score: Score, classes: Sequence[str], watch: Watcher | None = None) -> Reading:
    """Every handwritten digit on a picture."""
    sheet = flatten(picture)
    darkness = erase_rules(sheet.darkness, sheet.stroke)
    marks = find_marks(darkness, sheet.stroke)
    writing = find_writing(marks, darkness.shape, score)
    if watch:
        watch("paper", sheet.paper)
        watch("ink", ~sheet.darkness)
        watch("rules", ~darkness)
        watch("writing", ~painted(writing.marks if writing else [], darkness.shape))
    if writing is None:
        return Reading()

    def box(mark: Mark) -> Box:
        down, across = (whole / part for whole, part in zip(picture.shape, darkness.shape, strict=False))
        x, y = int(mark.left * across), int(mark.top * down)
        right, bottom = math.ceil(mark.right * across - 1e-6), math.ceil(mark.bottom * down - 1e-6)
        return Box(x, y, right - x, bottom - y)

    digits: list[Digit] = []
    ignored: list[Box] = []
    for line in find_lines(writing.marks, writing.hand.height):
        guesses, texts, left_out = _read_line(line, writing, score)
        if digits and texts:
            texts[0] = "\n" + texts[0]
        for guess, before in zip(guesses, texts, strict=True):
            digits.append(
                Digit(classes[guess.answer], guess.confidence, box(guess.mark), before, guess.image)
            )
        ignored += map(box, left_out)
    return Reading(tuple(digits), tuple(ignored))


def _read_line(line: Line, writing: Writing, score: Score) -> tuple[list[Guess], list[str], list[Mark]]:
    """A line's digits, the text before each, and the sizable marks that are no digits."""
    signs = {mark: sign for mark in line.crumbs if (sign := sign_of(mark, line))}
    marks = line.bodies + [mark for mark in line.crumbs if mark not in signs]
    guesses, skipped = choose(marks, line, writing.guesses, score)
    skipped = [mark for mark in skipped if mark.height > 0.5 * line.height_at(mark.x)]
    return guesses, separators([guess.mark for guess in guesses], signs, line), skipped
