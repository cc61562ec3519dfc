"""Adapt a model to one person's handwriting, from as little as one drawing.

The early layers know strokes and stay as they are. Only the dense layers after them, the head, learn: from
distorted copies of the drawings, mixed with reminders, other digits that they must go on answering as before.
The early layers run once for each picture, so teaching again without some drawings, as a check, is cheap.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from melonink import data
from melonink.data import Dataset
from melonink.engine.kernels.record import Floats
from melonink.engine.layers import BatchNorm, Dense, Dropout
from melonink.engine.network import Network
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.errors import InputError
from melonink.ink.augment import augment
from melonink.model import Model
from melonink.training.examples import DIGITS, Examples

_COPIES = 80  # of each drawing, or fewer where that would make more than _MOST_COPIES
_MOST_COPIES = 2400
_HAND = 20  # this many drawings speak for a hand; one speaks only for its near likenesses
_DISTORTION = 1.2  # of the reminders, and of the copies of a whole hand
_BLEND = 0.5  # the most of a copy that is another digit
_REMINDERS = 12_000
_ROUNDS, _STEPS = 5, 60
_BATCH, _MOST_NEW = 128, 80
_RATE = 0.004
_FOLDS = 3


@dataclass(frozen=True)
class Check:
    """How many of `count` pictures that teaching never saw were read right."""

    name: str  # "drawings", each left out in its turn, or "mnist", the test set
    count: int
    before: int
    after: int


@dataclass(frozen=True)
class Taught:
    model: Model
    checks: tuple[Check, ...]


def teach(model: Model, drawings: Dataset, threads: int | None = None) -> Model:
    """A new model that reads these drawings, and others in the same hand, better than `model` does."""
    lesson = _Lesson(model, drawings, threads)
    return lesson.model_with(lesson.learn(np.ones(len(drawings), bool)))


def teach_and_check(model: Model, drawings: Dataset, threads: int | None = None) -> Taught:
    """`teach`, and what it changed. Drawings are checked where their class has another one to learn from."""
    lesson = _Lesson(model, drawings, threads)
    head = lesson.learn(np.ones(len(drawings), bool))
    checks = [lesson.check_on_drawings()]
    if model.ink and set(DIGITS) <= set(model.classes):
        test = Examples.of(data.mnist("test")).numbered_as(model.classes)
        features = lesson.features(test.inputs)
        before, after = (_right(one, features, test.labels) for one in (lesson.head, head))
        checks.append(Check("mnist", len(features), before, after))
    return Taught(lesson.model_with(head), tuple(check for check in checks if check.count))


class _Lesson:
    """A model cut in two, and what its early layers make of the drawings and of the reminders."""

    def __init__(self, model: Model, drawings: Dataset, threads: int | None) -> None:
        examples = _as_examples(model, drawings)
        self._model, self._threads = model, threads
        self._cut, self.head = _head(model.network)
        self._labels, count = examples.labels, len(drawings)
        self._copy_of = np.tile(np.arange(count), np.clip(_MOST_COPIES // count, 1, _COPIES))

        reminders = self.features(_reminders())
        answers = self.head.evaluate(reminders, np.zeros(len(reminders), int), threads).answers
        self._inputs = np.concatenate(
            [self.features(examples.inputs), self._copies(examples, reminders), reminders]
        )
        self._targets = np.concatenate([self._labels[self._copy_of], answers])

    def _copies(self, examples: Examples, others: Floats) -> Floats:
        """What the writer might draw next: each drawing distorted, then blended with some other digit.

        The blends move the boundaries between classes away from this hand, to leave room for its hasty days.
        """
        rng, count = np.random.default_rng(0), len(examples.labels)
        breadth, originals = min(1, (count - 1) / (_HAND - 1)), self._copy_of[count:]
        seeds = rng.integers(2**64, size=len(originals), dtype=np.uint64)
        copies = self.features(
            augment(examples.inputs, originals, seeds, _DISTORTION * (1 + 2 * breadth) / 3)
        )
        blend = _BLEND * breadth * rng.random((len(copies), 1), np.float32)
        return np.asarray(copies + blend * (others[: len(copies)] - copies), np.float32)

    def features(self, images: NDArray[np.uint8]) -> Floats:
        """What the head is given for these pictures."""
        shape = (len(images), *self.head.architecture.input_shape)
        if self._cut == 0:
            return np.asarray(images.reshape(shape) / np.float32(255), np.float32)
        return self._model.network.activations(images, self._cut - 1, self._threads).reshape(shape)

    def learn(self, chosen: NDArray[np.bool_]) -> Network:
        """The head after learning the chosen drawings. Each round favors the reminders that are slipping."""
        rng, first_reminder = np.random.default_rng(0), len(self._copy_of)
        copies = np.flatnonzero(chosen[self._copy_of])
        reminders = self._inputs[first_reminder:], self._targets[first_reminder:]
        share = min(3 * int(chosen.sum()), _MOST_NEW)
        trainer = Trainer(self.head, Optimizer("adam"), _BATCH, threads=self._threads)
        for rates in np.linspace(_RATE, 0, _ROUNDS * _STEPS, endpoint=False).reshape(_ROUNDS, _STEPS):
            need = (trainer.network().evaluate(*reminders, self._threads).losses.astype(float) + 1e-6) ** 0.4
            old = first_reminder + rng.choice(len(need), (_STEPS, _BATCH - share), p=need / need.sum())
            new = rng.choice(copies, (_STEPS, share))
            new[::4] = self._copy_of[new[::4]]  # the drawings as they were drawn
            trainer.run(self._inputs, self._targets, np.hstack([new, old]).ravel(), rates)
        return trainer.network()

    def check_on_drawings(self) -> Check:
        """Cross-validation: each class's drawings are dealt into folds, and each fold is left out once."""
        labels, features = self._labels, self._inputs[: len(self._labels)]
        folds = np.full(len(labels), -1)
        for label in np.flatnonzero(np.bincount(labels) > 1):
            folds[labels == label] = np.arange(np.sum(labels == label)) % _FOLDS
        left_out = [folds == fold for fold in range(folds.max() + 1)]
        before = sum(_right(self.head, features[out], labels[out]) for out in left_out)
        after = sum(_right(self.learn(~out), features[out], labels[out]) for out in left_out)
        return Check("drawings", int(np.sum(folds >= 0)), before, after)

    def model_with(self, head: Network) -> Model:
        network = self._model.network
        learned = {_renumbered(name, self._cut): tensor for name, tensor in head.tensors.items()}
        return replace(self._model, network=Network(network.architecture, {**network.tensors, **learned}))


def _as_examples(model: Model, drawings: Dataset) -> Examples:
    if not len(drawings):
        raise InputError("There is no drawing to teach from; add at least one.")
    if model.network.architecture.input_shape != drawings.images.shape[1:]:
        raise InputError("This model does not take pictures, so it cannot be taught with drawings.")
    if drawings.ink != model.ink:
        raise InputError(f"The data is not in the form that the model takes; load it with ink={model.ink}.")
    examples = Examples.of(drawings).numbered_as(model.classes)
    if (blank := np.flatnonzero(np.ptp(drawings.images, axis=(1, 2)) == 0)).size:
        raise InputError(f"{drawings.sources[blank[0]]} is blank, so it can teach nothing; leave it out.")
    return examples


def _head(network: Network) -> tuple[int, Network]:
    """Where the head begins, and the head alone. It has no batch norm, which a lesson would skew."""
    whole = network.architecture
    fixed = max((index for index, layer in enumerate(whole.layers) if layer == BatchNorm()), default=-1)
    cut = next(index for index in whole.weighted if index > fixed and isinstance(whole.layers[index], Dense))
    hidden = tuple(Dropout(0) if isinstance(layer, Dropout) else layer for layer in whole.hidden[cut:])
    head = replace(whole, input_shape=(int(np.prod(whole.input_shapes[cut])),), hidden=hidden)
    return cut, Network(head, {name: network.tensors[_renumbered(name, cut)] for name in head.tensor_shapes})


def _renumbered(name: str, by: int) -> str:
    index, kind = name.split(".")
    return f"{int(index) + by}.{kind}"


def _reminders() -> NDArray[np.uint8]:
    """MNIST's training digits, distorted. One in twenty is crossed by another, and so is no digit."""
    numbers = np.arange(_REMINDERS)
    digits = augment(data.mnist("train").images, numbers, numbers.astype(np.uint64), _DISTORTION)
    digits[::20] = np.maximum(digits[::20], digits[1::20].transpose(0, 2, 1))
    return digits


def _right(head: Network, features: Floats, labels: NDArray[np.int32]) -> int:
    return int(np.sum(head.predict_proba(features).argmax(axis=1) == labels))
