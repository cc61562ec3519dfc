"""Leave out the words that are made of letters. On a crop, their o, l, S and g pass for digits.

Evidence is in units of log-odds for a number against a word. Its weights were chosen on generated pages, with
a lost digit counting four times as much as an invented one.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, combinations

from melonink.ink.marks import Mark
from melonink.reading.choice import Choice
from melonink.reading.judge import Guess
from melonink.reading.result import SURE

_SHAPES = {"1": -0.5, "0": 0.3, "5": 0.3, "6": 0.3, "9": 0.3}  # those that letters have too
_OTHER_SHAPE = 1.5
_LETTER = -5.0
_BORDER = -1.5  # between a number and letters with no space, as in 5kg


def trust_in_digits(choices: list[Choice]) -> float:
    """The evidence that every word starts with. It is high on a page that shows no sign of letters."""
    doubts = [guess.confidence < SURE for choice in choices for guess in choice.digits]
    letters = sum(len(choice.letters) for choice in choices)
    return 7 - 12 * (letters + sum(doubts)) / (letters + len(doubts) + 2)


def in_numbers(choice: Choice, trust: float) -> Iterator[Guess]:
    """The digits of each word that is a number, or else of the part of it that is one."""
    guesses = {guess.mark: guess for guess in choice.digits}
    for word in _words([*guesses, *choice.letters], choice):
        sums = [0, *accumulate(_evidence(word, guesses, choice))]
        sure = [guesses[mark].label for mark in word if mark in guesses and guesses[mark].confidence > 0.95]
        is_plain = len(sure) == len(word) and not set(sure) <= set(_SHAPES)  # however unevenly it is written
        if trust + sums[-1] <= 0 and not is_plain:
            evidence, start, stop = max(
                (sums[stop] - sums[start] + _BORDER * ((start > 0) + (stop < len(word))), start, stop)
                for start, stop in combinations(range(len(sums)), 2)
            )
            word = word[start:stop] if evidence > max(0, -trust) else []
        yield from (guesses[mark] for mark in word if mark in guesses)


def _evidence(word: list[Mark], guesses: dict[Mark, Guess], choice: Choice) -> Iterator[float]:
    """Of each mark. Digits are as tall as capitals, while most small letters are shorter or hang lower."""
    tallest = max(mark.height for mark in word)
    tops = [mark.top - choice.line.slope * mark.x for mark in word]
    text = "".join(guesses[mark].label[0] if mark in guesses else "?" for mark in word)
    for index, mark in enumerate(word):
        if mark not in guesses:
            yield _LETTER * mark.size / max(tallest, 0.8 * choice.line.height_at(mark.x))
            continue
        evidence = _SHAPES.get(guesses[mark].label, _OTHER_SHAPE)
        evidence -= 0.3 * max(0, math.log(1000 * guesses[mark].rejection + 1e-9))
        if index < len(text.rstrip("0")):  # many people write a number's last zeros small
            drop = (tops[index] - min(tops)) / tallest
            evidence -= 8 * max(0, 0.85 - mark.height / tallest) + 5 * max(0, drop - 0.15)
        if index:  # the parts of a Chinese character lie above each other
            overlap = -mark.gaps(word[index - 1])[0] / min(mark.width, word[index - 1].width)
            evidence -= 6 * max(0, min(1, overlap) - 0.5)
        yield evidence


def _words(marks: list[Mark], choice: Choice) -> list[list[Mark]]:
    words: list[list[Mark]] = []
    for mark in sorted(marks, key=lambda mark: mark.x):
        if not words or mark.left - words[-1][-1].right > 0.3 * choice.line.height_at(mark.x):
            words.append([])
        words[-1].append(mark)
    return words
