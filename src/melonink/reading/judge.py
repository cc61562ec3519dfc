"""Show marks to the network."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from melonink.ink.form import fit_all
from melonink.reading.marks import Mark

Score: TypeAlias = Callable[[NDArray[np.uint8]], tuple[NDArray[Any], NDArray[Any]]]
"""Pictures (n, 28, 28) to the probabilities of the classes (n, classes) and that of "not a digit" (n,)."""

_SIDE = 56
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
        plain = self.label == "1" or self.mark.is_bare_stroke
        return self.confidence > 0.85 and not plain and self.mark.height > 3.5 * self.mark.stroke

    @property
    def surprise(self) -> float:
        return -math.log(self.confidence + 1e-5)


Judge: TypeAlias = Callable[[Sequence[Mark]], list[Guess]]


def guess_all(marks: Sequence[Mark], score: Score, classes: Sequence[str]) -> list[Guess]:
    guesses: list[Guess] = []
    for start in range(0, len(marks), _AT_ONCE):
        batch = marks[start : start + _AT_ONCE]
        images = fit_all(np.stack([_tile(mark) for mark in batch]))
        probabilities, rejection = score(images)
        confidences = probabilities.max(axis=1) * (1 - rejection)
        labels = [classes[index] for index in probabilities.argmax(axis=1)]
        guesses += map(Guess, batch, images, labels, confidences.tolist(), rejection.tolist())
    return guesses


def _tile(mark: Mark) -> NDArray[np.float32]:
    """The mark on a square of one size, so that many can be fitted at once."""
    scale = min(1, _SIDE / mark.size)
    width, height = max(1, round(mark.width * scale)), max(1, round(mark.height * scale))
    tile = np.zeros((_SIDE, _SIDE), np.float32)
    small = Image.fromarray(mark.ink).resize((width, height), Image.Resampling.BILINEAR)
    tile[:height, :width] = np.asarray(small)
    return tile
