"""Which examples each step sees.

Every random choice depends on the recipe's seed and the place in the run, and on nothing that came before.
So a run can be cut into engine calls anywhere, or resumed, and still see the same pictures.
"""

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.errors import InputError
from melonink.ink.form import SIDE
from melonink.recipe import Recipe
from melonink.threads import in_parallel, thread_count
from melonink.training.examples import Examples, Indices

_MOST_DISTORTED_AT_ONCE = 1024  # fewer would spend more time in Python, where the threads take turns


def random_stream(recipe: Recipe, purpose: str, epoch: int = 0) -> np.random.Generator:
    """A generator for one purpose, so that changing one setting leaves the other random choices alone."""
    return np.random.default_rng([recipe.seed, int.from_bytes(purpose.encode()), epoch])


class Feed:
    """The `training` part of `examples`, shuffled for each epoch and, if the recipe says so, distorted."""

    def __init__(self, examples: Examples, training: Indices, recipe: Recipe, threads: int | None) -> None:
        are_pictures = examples.inputs.shape[1:] == (SIDE, SIDE) and examples.inputs.dtype == np.uint8
        if recipe.augment and not are_pictures:
            raise InputError("Only 28×28 pictures of bytes can be augmented; turn augmentation off.")
        self.count = len(training)
        self.repeats = max(1, ceil(recipe.epoch_size / self.count))
        self.epoch_size = self.repeats * self.count
        self.batch_size = min(recipe.batch_size or self.count, self.epoch_size)
        self.steps_per_epoch = ceil(self.epoch_size / self.batch_size)
        self._examples, self._training, self._recipe, self._threads = examples, training, recipe, threads
        self._planned_epoch = -1

    def batches(self, epoch: int, first: int, steps: int) -> tuple[NDArray[Any], NDArray[np.int32], Indices]:
        """Inputs, labels and the order to take them in, for `steps` steps of an epoch from step `first`."""
        if epoch != self._planned_epoch:
            self._plan(epoch)
        part = slice(first * self.batch_size, (first + steps) * self.batch_size)
        order = self._order[part]
        if not self._recipe.augment:
            return self._examples.inputs, self._examples.labels, order
        return self._distorted(order, self._seeds[part]), self._examples.labels[order], np.arange(len(order))

    def _plan(self, epoch: int) -> None:
        rng = random_stream(self._recipe, "epoch", epoch)
        passes = np.tile(self._training, (self.repeats, 1))
        self._order = (rng.permuted(passes, axis=1) if self._recipe.shuffle else passes).ravel()
        if self._recipe.augment:
            self._seeds = rng.integers(2**64, size=self.epoch_size, dtype=np.uint64)
        self._planned_epoch = epoch

    def _distorted(self, order: Indices, seeds: NDArray[np.uint64]) -> NDArray[np.uint8]:
        from melonink.ink.augment import augment

        def distort(part: slice) -> NDArray[np.uint8]:
            return augment(self._examples.inputs, order[part], seeds[part], self._recipe.augment)

        piece = min(ceil(len(order) / thread_count(self._threads)), _MOST_DISTORTED_AT_ONCE)
        return np.concatenate(in_parallel(distort, len(order), self._threads, piece))
