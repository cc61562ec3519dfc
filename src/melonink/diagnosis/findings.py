"""Where a model goes wrong, and which labels are probably wrong themselves."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink import display, presets
from melonink.data import Dataset
from melonink.diagnosis.evaluation import Data, Evaluation, evaluate, model_and_data
from melonink.model import Model, load
from melonink.training import Run

MOST_SHOWN = 24
"""Pictures kept for one cell of the confusion matrix, and among the most confident mistakes."""
_MOST_IN_CELLS = 1200  # a weak model fills every cell, so each then keeps fewer
_UNLIKELY = 0.01  # a label to which the second opinion gives less is in doubt
_FOLDS = 3
_FEWEST_OF_A_CLASS = 6  # with fewer, a network that has not seen one of them hardly knows the class


@dataclass(frozen=True, eq=False, repr=False)
class Example:
    """One labelled picture, and what was read in it."""

    image: NDArray[np.uint8]
    source: str
    label: str
    answer: str
    confidence: float

    def __str__(self) -> str:
        return f"{self.source}: labelled {self.label}, read as {self.answer} ({self.confidence:.0%})"

    def __repr__(self) -> str:
        return f"<Example {self}>"

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("source", "label", "answer", "confidence")}


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    model: Model
    dataset: Dataset
    evaluation: Evaluation
    cells: dict[tuple[str, str], list[Example]]
    """The most confident examples of each (label, answer) in the confusion matrix."""
    mistakes: list[Example]
    """The most confident wrong answers."""
    suspects: list[Example]
    """Pictures that are probably mislabelled, the surest first. Their `answer` is the likely label."""

    def to_dict(self) -> dict[str, Any]:
        return self.evaluation.to_dict() | {"suspects": [one.to_dict() for one in self.suspects]}

    def __repr__(self) -> str:
        return f"<Diagnosis: {self.evaluation}, {len(self.suspects)} probably mislabelled>"

    def _repr_html_(self) -> str:
        def gallery(title: str, shown: list[Example]) -> str:
            captions = [f"{one.label} → {one.answer}" for one in shown]
            pictures = display.pictures([one.image for one in shown], captions)
            return display.card(f"{title} (label → answer)", pictures) if shown else ""

        return (
            self.evaluation._repr_html_()
            + gallery("Most confident mistakes", self.mistakes)
            + gallery("Probably mislabelled", self.suspects[:MOST_SHOWN])
        )


def diagnose(model: Model | Data | None = None, *data: Data, threads: int | None = None) -> Diagnosis:
    """What `evaluate` finds with the same arguments, and the pictures that deserve a look."""
    model, dataset = model_and_data(model, *data)
    evaluation = evaluate(model, dataset, threads=threads)
    cells = {cell: _examples(dataset, evaluation, indices) for cell, indices in _cells(evaluation).items()}
    mistakes = _examples(dataset, evaluation, evaluation.mistakes[:MOST_SHOWN])
    return Diagnosis(model, dataset, evaluation, cells, mistakes, mislabelled(dataset, threads))


def mislabelled(dataset: Dataset, threads: int | None = None) -> list[Example]:
    """The pictures whose label a second opinion all but rules out.

    The model under examination is no judge of this: if it trained on a wrong label it has learned it by
    heart, and if it is weak it doubts right ones.
    """
    opinion = _bundled_opinion(dataset, threads) or _cross_validated_opinion(dataset, threads)
    doubted = opinion.mistakes
    return _examples(dataset, opinion, doubted[opinion.support[doubted] < _UNLIKELY])


def _bundled_opinion(dataset: Dataset, threads: int | None) -> Evaluation | None:
    """The bundled model's reading, if these are digits that it can read."""
    bundled = load()
    if not dataset.ink or not set(dataset.classes) <= set(bundled.classes):
        return None
    opinion = evaluate(bundled, dataset, threads=threads)
    return opinion if opinion.accuracy > 0.5 else None


def _cross_validated_opinion(dataset: Dataset, threads: int | None) -> Evaluation:
    """Each third of the pictures, read by a network that was briefly trained on the other two."""
    assert dataset.labels is not None
    labels = dataset.labels.astype(np.intp)
    answers = labels.copy()  # a picture that is not judged counts as read rightly
    confidences, support = np.ones((2, len(labels)), np.float32)
    recipe = presets.preset("cnn").changed(validation=0, augment=dataset.ink, epochs=1, epoch_size=30_000)
    fold_of = np.argsort(np.argsort(labels, kind="stable")) % _FOLDS  # each class is dealt out evenly
    judged = np.bincount(labels)[labels] >= _FEWEST_OF_A_CLASS
    for fold in range(_FOLDS) if len(dataset.classes) > 1 and judged.any() else ():
        run = Run(dataset.take(fold_of != fold), recipe, threads=threads)
        for _ in run:
            pass
        unseen = judged & (fold_of == fold)
        reading = evaluate(run.model(), dataset.take(unseen), threads=threads)
        answers[unseen], confidences[unseen] = reading.answers, reading.confidences
        support[unseen] = reading.support
    return Evaluation(dataset.classes, (), labels, answers, confidences, support)


def _cells(evaluation: Evaluation) -> dict[tuple[str, str], NDArray[np.intp]]:
    labels, answers, classes = evaluation.labels, evaluation.answers, evaluation.classes
    cell_of = labels * len(classes) + answers
    order = np.lexsort((-evaluation.confidences, cell_of))
    groups = np.split(order, np.flatnonzero(np.diff(cell_of[order])) + 1)
    kept = np.clip(_MOST_IN_CELLS // len(groups), 1, MOST_SHOWN)
    return {(classes[labels[group[0]]], classes[answers[group[0]]]): group[:kept] for group in groups}


def _examples(dataset: Dataset, reading: Evaluation, indices: Iterable[int]) -> list[Example]:
    return [
        Example(
            dataset.images[index],
            dataset.sources[index],
            reading.classes[reading.labels[index]],
            reading.classes[reading.answers[index]],
            float(reading.confidences[index]),
        )
        for index in indices
    ]
