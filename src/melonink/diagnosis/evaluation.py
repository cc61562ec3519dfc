"""How well a model reads labelled pictures."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink import data as datasets
from melonink import display
from melonink.data import Dataset
from melonink.data.labels import positions
from melonink.errors import InputError
from melonink.files import PathLike
from melonink.model import Model, load

LARGEST_MATRIX = 62
"""Classes in a confusion matrix that is still shown whole: the digits and both cases of the letters."""
FLOATS_AT_ONCE = 4_000_000

Data = PathLike | Dataset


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
    """The probability of each answer."""
    support: NDArray[np.float32]
    """The probability of each label."""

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
    def counts(self) -> dict[str, int]:
        """How many pictures each class has."""
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    @property
    def per_class(self) -> dict[str, float]:
        """The accuracy on each class that the data has pictures of."""
        right = np.bincount(self.labels[self.labels == self.answers], minlength=len(self.classes)).tolist()
        rows = zip(self.counts.items(), right, strict=True)
        return {name: hits / count for (name, count), hits in rows if count}

    @property
    def mistakes(self) -> NDArray[np.intp]:
        """The indices of the misread pictures, the most confident answer first."""
        wrong = np.flatnonzero(self.answers != self.labels)
        return wrong[np.argsort(-self.confidences[wrong], kind="stable")]

    @cached_property
    def pairs(self) -> Counter[tuple[str, str]]:
        """The confusion matrix without its zeros: how many pictures had each (label, answer)."""
        names = np.array(self.classes, object)
        return Counter(zip(names[self.labels], names[self.answers], strict=True))

    def commonest_mistakes(self, most: int) -> list[tuple[str, str, int]]:
        """(label, answer, count). This stands in for a confusion matrix that is too large to show."""
        wrong = [(label, answer, n) for (label, answer), n in self.pairs.most_common() if label != answer]
        return wrong[:most]

    def to_dict(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "count": self.count,
            "classes": list(self.classes),
            "unknown": list(self.unknown),
            "per_class": self.per_class,
            "confusion": self.confusion.tolist(),
        }

    def __str__(self) -> str:
        return f"{self.accuracy:.2%} of {self.count:,} pictures read as labelled"

    def __repr__(self) -> str:
        return f"<Evaluation: {self}>"

    def _repr_html_(self) -> str:
        if len(self.classes) > LARGEST_MATRIX:
            pairs = display.table(["label", "answer", "pictures"], self.commonest_mistakes(20))
            return display.card(str(self), pairs)
        rows = ([name, *row] for name, row in zip(self.classes, self.confusion, strict=True))
        matrix = display.table(["label \\ answer", *self.classes], rows)
        return display.card(str(self), display.bars(self.per_class), matrix)


def evaluate(model: Model | Data | None = None, *data: Data, threads: int | None = None) -> Evaluation:
    """Score a model, or a .safetensors file, on `data`. Left out, they are the bundled model and MNIST.

    Classes are matched by name, so the data may hold only some of the model's.
    """
    model, dataset = model_and_data(model, *data)
    if dataset.labels is None or not len(dataset):
        raise InputError(
            f"There are no labelled pictures in {dataset.name}; use `melonink predict` to see the answers."
        )
    known = set(model.classes)
    unknown = tuple(name for name in dataset.classes if name not in known)
    if unknown == dataset.classes:
        raise InputError(
            f"The model knows none of the classes in {dataset.name} (it has {model.classes[0]!r} and the "
            f"like, the data {unknown[0]!r}); choose a model that was trained on these classes."
        )
    classes = model.classes + unknown
    labels = positions(dataset.classes, classes)[dataset.labels].astype(np.intp)
    answers = np.empty_like(labels)
    confidences, support = np.empty((2, len(labels)), np.float32)
    piece = FLOATS_AT_ONCE // len(classes)
    for start in range(0, len(labels), piece):
        part = slice(start, start + piece)
        probabilities = model.network.predict_proba(dataset.images[part], threads)
        answers[part], confidences[part] = probabilities.argmax(axis=1), probabilities.max(axis=1)
        support[part] = probabilities.sum(axis=1, where=labels[part, None] == np.arange(len(known)))
    return Evaluation(classes, unknown, labels, answers, confidences, support)


def model_and_data(first: Model | Data | None = None, *data: Data) -> tuple[Model, Dataset]:
    """The model, and the test part of the data in the form that it takes. `first` may be either."""
    if isinstance(first, Model | None):
        model = first or load()
    elif isinstance(first, Dataset) or not str(first).endswith(".safetensors"):
        model, data = load(), (first, *data)
    else:
        model = load(first)
    return model, datasets.load(*data or ["mnist"], split="test", ink=model.ink)
