"""Read a photo: each step is one module of this package."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from melonink.ink.form import Picture
from melonink.ink.marks import find_marks, painted
from melonink.reading.choice import choose
from melonink.reading.judge import Judge, Score
from melonink.reading.lines import find_lines
from melonink.reading.mending import mended
from melonink.reading.paper import flatten
from melonink.reading.result import Box, Digit, Reading
from melonink.reading.ruling import without_rules, without_underlines
from melonink.reading.spacing import separators
from melonink.reading.words import in_numbers, trust_in_digits
from melonink.reading.writing import find_writing

Watcher: TypeAlias = Callable[[str, Picture], None]
"""Is shown each step's name and outcome."""


def read(picture: Picture, score: Score, classes: Sequence[str], watch: Watcher | None = None) -> Reading:
    """Every handwritten digit on a picture."""
    judge = Judge(score, classes)
    sheet = flatten(picture, judge)
    darkness, walls = without_rules(sheet.darkness, sheet.stroke)
    marks = without_underlines(find_marks(darkness, sheet.stroke, least=2))
    writing, height = find_writing(marks, sheet.paper, judge)
    if watch:
        kept = painted(writing, darkness.shape)
        steps = {"paper": sheet.paper, "ink": ~sheet.darkness, "rules": ~darkness, "writing": ~kept}
        for name, outcome in steps.items():
            watch(name, sheet.trimmed(outcome))
    choices = [choose(line, judge) for line in find_lines(mended(writing, height, judge), height, judge)]
    trust = trust_in_digits(choices)

    digits: list[Digit] = []
    ignored: list[Box] = []
    for choice in choices:
        guesses = list(in_numbers(choice, trust))
        texts = separators([guess.mark for guess in guesses], choice.signs, choice.line, walls)
        if digits and texts:
            texts[0] = "\n" + texts[0]
        for guess, before in zip(guesses, texts, strict=True):
            digits.append(Digit(guess.label, guess.confidence, sheet.box(guess.mark), before, guess.image))
        ignored += map(
            sheet.box, choice.letters + [guess.mark for guess in choice.digits if guess not in guesses]
        )
    return Reading(tuple(digits), tuple(ignored))
