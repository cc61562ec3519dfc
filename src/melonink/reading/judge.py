"""Show marks to the network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from numpy.typing import NDArray

from melonink.ink.fit import fit_all
from melonink.ink.form import Picture
from melonink.ink.marks import Mark

Score: TypeAlias = Callable[[Picture], tuple[NDArray[Any], NDArray[Any]]]
"""Pictures (n, 28, 28) to the probabilities of the classes (n, classes) and that of "not a digit" (n,)."""


@dataclass(frozen=True, eq=False)
class Guess:
    mark: Mark
    image: Picture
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


@dataclass(frozen=True)
class Judge:
    """The network, with what it has said of one page's marks."""

    score: Score
    classes: Sequence[str]
    seen: dict[Mark, Guess] = field(default_factory=dict)

    def __call__(self, marks: Sequence[Mark]) -> list[Guess]:
        if new := [mark for mark in marks if mark not in self.seen]:
            images = fit_all([mark.ink for mark in new])
            probabilities, rejection = self.score(images)
            confidences = probabilities.max(axis=1) * (1 - rejection)
            labels = [self.classes[index] for index in probabilities.argmax(axis=1)]
            guesses = map(Guess, new, images, labels, confidences.tolist(), rejection.tolist())
            self.seen.update(zip(new, guesses, strict=True))
        return [self.seen[mark] for mark in marks]

    def is_clear(self, mark: Mark) -> bool:
        return mark in self.seen and self.seen[mark].is_clear
