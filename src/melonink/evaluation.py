"""How well a model reads labelled pictures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink import display
from melonink.data import Dataset
from melonink.errors import InputError
from melonink.model import Model


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's answer to each picture beside its label. The answer is the top class: nothing abstains.

    `labels` and `answers` are indices into `classes`: the model's own, then the `unknown` ones that only the
    data has. Pictures of those count as misread.
    """

    classes: tuple[str, ...]
    unknown: tuple[str, ...]
    labels: NDArray[np.intp]
    answers: NDArray[np.intp]
    confidences: NDArray[np.float32]

    @property
    def count(self) -> int:
        return len(self.labels)

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.answers == self.labels))

    @cached_property
    def confusion(self) -> NDArray[np.intp]:
        """How many pictures with the row's label got the column's answer."""
        size = len(self.classes)
        return np.bincount(self.labels * size + self.answers, minlength=size * size).reshape(size, size)

    @property
    def per_class(self) -> dict[str, float]:
        """The accuracy on each class that the data has pictures of."""
        rows = zip(self.classes, self.confusion.diagonal(), self.confusion.sum(axis=1), strict=True)
        return {name: float(right / count) for name, right, count in rows if count}

    def to_dict(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "count": self.count,
            "classes": list(self.classes),
            "unknown": list(self.unknown),
            "per_class": self.per_class,
            "confusion": self.confusion.tolist(),
        }

    def __repr__(self) -> str:
        return f"<Evaluation: {self.accuracy:.2%} of {self.count:,} pictures read as labelled>"

    def _repr_html_(self) -> str:
        rows = ([name, *row] for name, row in zip(self.classes, self.confusion, strict=True))
        matrix = display.table(["label \\ answer", *self.classes], rows)
        return display.card(repr(self).strip("<>"), display.bars(self.per_class), matrix)


def evaluate(model: Model, dataset: Dataset, threads: int | None = None) -> Evaluation:
    """Score a model on a data set. Classes are matched by name, so the data may hold only some of them."""
    if dataset.labels is None or not len(dataset):
        raise InputError(
            "The data has no labelled pictures to score; use `melonink predict` to see the answers."
        )
    unknown = tuple(name for name in dataset.classes if name not in model.classes)
    if unknown == dataset.classes:
        raise InputError(
            f"The model knows none of the data's classes (it has {model.classes[0]!r} and the like, "
            f"the data {unknown[0]!r}); choose a model that was trained on these classes."
        )
    classes = model.classes + unknown
    labels = np.array([classes.index(name) for name in dataset.classes])[dataset.labels]
    probabilities = model.network.predict_proba(dataset.images, threads)
    return Evaluation(classes, unknown, labels, probabilities.argmax(axis=1), probabilities.max(axis=1))
