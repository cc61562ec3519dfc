"""Adapt a model to one person's handwriting, from as little as one drawing.

The early layers know strokes and stay as they are. Only the dense layers after them, the head, learn: from
distorted copies of the drawings, mixed with reminders, other digits that they must go on answering as before.
The early layers run once for each picture, so teaching again without some drawings, as a check, is cheap.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from melonink import data
from melonink.data import Dataset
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
_BATCH, _MOST_NEW = 128, 80  # a batch has three copies for each drawing, up to this many, and then reminders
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
    cut = _Cut(model.network, threads)
    head = _Lesson(cut, _as_examples(model, drawings)).learn(np.ones(len(drawings), bool))
    return replace(model, network=cut.with_head(head))


def teach_and_check(model: Model, drawings: Dataset, threads: int | None = None) -> Taught:
    """`teach`, and what it changed. Drawings are checked where their class has another one to learn from."""
    cut = _Cut(model.network, threads)
    lesson = _Lesson(cut, _as_examples(model, drawings))
    head, checks = lesson.learn(np.ones(len(drawings), bool)), [lesson.check_on_drawings()]
    del lesson  # makes room for the features of the test set
    if model.ink and set(DIGITS) <= set(model.classes):
        test = Examples.of(data.mnist("test")).numbered_as(model.classes)
        features = cut.features(test.inputs)
        before, after = (_right(one, features, test.labels) for one in (cut.head, head))
        checks.append(Check("mnist", len(features), before, after))
    return Taught(
        replace(model, network=cut.with_head(head)), tuple(check for check in checks if check.count)
    )


class _Cut:
    """A network cut in two. The head begins after the last batch norm, which a lesson would skew."""

    def __init__(self, network: Network, threads: int | None) -> None:
        whole = network.architecture
        fixed = max((index for index, layer in enumerate(whole.layers) if layer == BatchNorm()), default=-1)
        at = next(
            index for index in whole.weighted if index > fixed and isinstance(whole.layers[index], Dense)
        )
        hidden = tuple(Dropout(0) if isinstance(layer, Dropout) else layer for layer in whole.hidden[at:])
        head = replace(whole, input_shape=(math.prod(whole.input_shapes[at]),), hidden=hidden)
        # The head's tensors are the network's last, under lower numbers.
        self._names = dict(zip(reversed(head.tensor_shapes), reversed(whole.tensor_shapes), strict=False))
        self._network, self._at, self.threads = network, at, threads
        self.head = Network(head, {own: network.tensors[name] for own, name in self._names.items()})

    def features(self, images: NDArray[np.uint8]) -> NDArray[np.float32]:
        """What the head is given for these pictures."""
        if self._at == 0:
            return np.asarray(images.reshape(len(images), -1) / np.float32(255), np.float32)
        return self._network.activations(images, self._at - 1, self.threads).reshape(len(images), -1)

    def with_head(self, head: Network) -> Network:
        learned = {name: head.tensors[own] for own, name in self._names.items()}
        return Network(self._network.architecture, {**self._network.tensors, **learned})


class _Lesson:
    """What a head learns from: the features of the drawings, then of their copies, then of the reminders."""

    def __init__(self, cut: _Cut, drawings: Examples) -> None:
        rng, count = np.random.default_rng(0), len(drawings.labels)
        self._head, self._threads, self._labels = cut.head, cut.threads, drawings.labels
        self._copy_of = np.tile(np.arange(count), np.clip(_MOST_COPIES // count, 1, _COPIES))
        breadth = min(1, (count - 1) / (_HAND - 1))
        seeds = rng.integers(2**64, size=len(self._copy_of) - count, dtype=np.uint64)
        distorted = augment(
            drawings.inputs, self._copy_of[count:], seeds, _DISTORTION * (1 + 2 * breadth) / 3
        )
        self._inputs = cut.features(np.concatenate([drawings.inputs, distorted, _reminders()]))
        _, copies, reminders = np.split(self._inputs, [count, len(self._copy_of)])
        # Blends with other digits move the boundaries away from this hand, to leave room for its hasty days.
        copies += (
            _BLEND * breadth * rng.random((len(copies), 1), np.float32) * (reminders[: len(copies)] - copies)
        )
        answers = cut.head.evaluate(reminders, np.zeros(len(reminders), int), cut.threads).answers
        self._targets = np.concatenate([self._labels[self._copy_of], answers])

    def learn(self, chosen: NDArray[np.bool_]) -> Network:
        """The head after learning the chosen drawings. Each round favors the reminders that are slipping."""
        rng, first_reminder = np.random.default_rng(0), len(self._copy_of)
        copies = np.flatnonzero(chosen[self._copy_of])
        reminders = self._inputs[first_reminder:], self._targets[first_reminder:]
        share = min(3 * int(chosen.sum()), _MOST_NEW)
        trainer = Trainer(self._head, Optimizer("adam"), _BATCH, threads=self._threads)
        for rates in np.linspace(_RATE, 0, _ROUNDS * _STEPS, endpoint=False).reshape(_ROUNDS, _STEPS):
            losses = trainer.network().evaluate(*reminders, self._threads).losses
            need = (losses.astype(float) + 1e-6) ** 0.4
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
        before = sum(_right(self._head, features[out], labels[out]) for out in left_out)
        after = sum(_right(self.learn(~out), features[out], labels[out]) for out in left_out)
        return Check("drawings", int(np.sum(folds >= 0)), before, after)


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


def _reminders() -> NDArray[np.uint8]:
    """MNIST's training digits, distorted. One in twenty is crossed by another, and so is no digit."""
    numbers = np.arange(_REMINDERS)
    digits = augment(data.mnist("train").images, numbers, numbers.astype(np.uint64), _DISTORTION)
    digits[::20] = np.maximum(digits[::20], digits[1::20].transpose(0, 2, 1))
    return digits


def _right(head: Network, features: NDArray[np.float32], labels: NDArray[np.int32]) -> int:
    return int(np.sum(head.predict_proba(features).argmax(axis=1) == labels))
