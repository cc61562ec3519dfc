"""Show marks to the network."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from melonink.ink.fit import fit_all
from melonink.ink.marks import Mark

Score: TypeAlias = Callable[[NDArray[np.uint8]], tuple[NDArray[Any], NDArray[Any]]]
"""Pictures (n, 28, 28) to the probabilities of the classes (n, classes) and that of "not a digit" (n,)."""

_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Guess:
    mark: Mark
    image: NDArray[np.uint8]
    label: str
    confidence: float
    """The probability that the mark is a digit, and this one."""
    rejection: float
    """The probability that it is no digit."""

    @property
    def is_clear(self) -> bool:
        """Too much like a digit to have come about by chance."""
        slender = self.mark.height > 3.5 * self.mark.stroke
        return self.confidence > 0.85 and slender and self.label != "1" and not self.mark.is_bare_stroke

    @property
    def surprise(self) -> float:
        return -math.log(self.confidence + 1e-5)


Judge: TypeAlias = Callable[[Sequence[Mark]], list[Guess]]


def guess_all(marks: Sequence[Mark], score: Score, classes: Sequence[str]) -> list[Guess]:
    guesses: list[Guess] = []
    for start in range(0, len(marks), _AT_ONCE):
        batch = marks[start : start + _AT_ONCE]
        images = fit_all([mark.ink for mark in batch])
        probabilities, rejection = score(images)
        confidences = probabilities.max(axis=1) * (1 - rejection)
        labels = [classes[index] for index in probabilities.argmax(axis=1)]
        guesses += map(Guess, batch, images, labels, confidences.tolist(), rejection.tolist())
    return guesses
