"""Takes training steps. Which examples come when, and at what learning rate, is the caller's choice."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from melonink.engine.architecture import Architecture
from melonink.engine.kernels.feed import add_feed
from melonink.engine.kernels.loss import add_loss
from melonink.engine.kernels.operation import Batch, When
from melonink.engine.kernels.plan import Plan
from melonink.engine.kernels.record import Floats, Table, pack_columns
from melonink.engine.layers import BatchNorm
from melonink.engine.network import Network, Outcome, as_examples, as_labels
from melonink.engine.optimizer import Optimizer
from melonink.engine.program import Parallel, Sequential
from melonink.engine.wiring import floats_an_example, wire
from melonink.errors import DivergedError, InputError
from melonink.threads import MOST_THREADS, thread_count

MOST_EXAMPLES = 256
"""In the buffers at once. A larger batch goes through in parts, which batch norm measures one by one."""
MOST_STEPS = 1 << 13
"""In one job, which bounds the table of its batches."""


class Trainer:
    """The gradient is the mean over a batch, and the result does not depend on the number of threads."""

    def __init__(
        self,
        network: Network,
        optimizer: Optimizer,
        batch_size: int,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.architecture = architecture = network.architecture
        _check(architecture, optimizer, batch_size)
        self.batch_size, self._seed, self._age = batch_size, seed % 2**31, 0
        self.resting = 0
        """Threads that leave their cores to others for now. One always works."""
        self._plan = plan = _new_plan(architecture, optimizer, batch_size)
        x, z = wire(plan, architecture, network.tensors)
        add_feed(plan, x, add_loss(plan, architecture.loss, architecture.classes, z))
        worth_sharing = plan.shards > 1 and plan.capacity * architecture.multiply_adds > 500_000
        self._program = Parallel(plan, thread_count(threads) if worth_sharing else 1)
        self._start = Sequential(plan, plan.start)
        self._start.run(0)

    @property
    def steps_per_call(self) -> int:
        """Steps that take about a tenth of a second, so that the caller can show progress and heed Ctrl-C."""
        update = sum(self.architecture.parameter_counts) * (1 if self.batch_size == 1 else 8)
        work = self.batch_size * (self.architecture.multiply_adds + 20_000) + update
        return int(np.clip(4_000_000_000 // work, 1, MOST_STEPS))

    def run(self, x: ArrayLike, labels: ArrayLike, order: ArrayLike, rates: ArrayLike) -> Outcome:
        """Train on x[order] in batches, with a learning rate for each. The last batch may be short.

        The outcome is each example's, in that order, from just before its step.
        """
        examples = as_examples(self.architecture, x)
        chosen = np.ascontiguousarray(order, np.int32)
        if chosen.size and not 0 <= chosen.min() <= chosen.max() < len(examples):
            raise IndexError(f"The order names examples outside the {len(examples)} given.")
        is_bytes = examples.dtype == np.uint8
        given = {
            "pixels" if is_bytes else "features": np.ascontiguousarray(
                examples, None if is_bytes else np.float32
            ),
            "labels": as_labels(self.architecture, labels, len(examples)),
        }
        outcome = Outcome(np.zeros(len(chosen), np.float32), np.zeros(len(chosen), np.int32))
        step_rates = np.broadcast_to(rates, -(-len(chosen) // self.batch_size))
        for step in range(0, len(step_rates), MOST_STEPS):
            part = slice(step * self.batch_size, (step + MOST_STEPS) * self.batch_size)
            batches = self._batches(len(chosen[part]), step_rates[step : step + MOST_STEPS])
            self._program.run(
                batches,
                self.resting,
                order=chosen[part],
                losses=outcome.losses[part],
                answers=outcome.answers[part],
                **given,
            )
            self._age += len(step_rates[step : step + MOST_STEPS])
        if not all(np.isfinite(numbers).all() for numbers in (outcome.losses, *self._plan.tensors.values())):
            raise DivergedError("Training diverged: lower the learning rate.")
        return outcome

    def network(self) -> Network:
        """A copy of the network as it is now."""
        return Network(self.architecture, self._plan.tensors)

    def gradients(self) -> dict[str, Floats]:
        """The gradient of the last step, for each tensor that learns."""
        return {name: gradient.copy() for name, gradient in self._plan.gradients.items()}

    def gradient_norms(self) -> list[float]:
        """The size of the last step's gradient for the weights of each dense or convolutional layer."""
        gradients = (self._plan.gradients[f"{index}.weight"] for index in self.architecture.weighted)
        return [float(np.sqrt(np.square(gradient, dtype=np.float64).sum())) for gradient in gradients]

    def state(self) -> dict[str, NDArray[Any]]:
        """All that `restore` needs for training to go on exactly as if it had never stopped."""
        buffers = self._plan.tensors | self._plan.moments
        return {name: buffer.copy() for name, buffer in buffers.items()} | {"age": np.array([self._age])}

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        buffers = self._plan.tensors | self._plan.moments
        shapes = {name: buffer.shape for name, buffer in buffers.items()} | {"age": (1,)}
        if shapes != {name: array.shape for name, array in state.items()}:
            raise InputError("The saved training state belongs to another network.")
        for name, buffer in buffers.items():
            buffer[...] = state[name]
        self._age = int(state["age"][0])
        self._start.run(0)

    def _batches(self, count: int, rates: NDArray[Any]) -> Table:
        """A row for each filling of the buffers."""
        size, capacity = self.batch_size, self._plan.capacity
        first = np.add.outer(np.arange(0, count, size), np.arange(0, size, capacity)).ravel()
        first = first[first < count]
        step = first // size
        step_end = np.minimum((step + 1) * size, count)
        end = np.minimum(first + capacity, step_end)
        age = self._age + step + 1
        return pack_columns(
            Batch,
            count=end - first,
            occasion=np.where(end == count, When.JOB_ENDS, (end == step_end) * When.STEP_ENDS),
            first=first,
            step_begins=first == step * size,
            step=step,
            share=1 / (step_end - step * size),
            rate=rates[step],
            age=age,
            seed=(self._seed << 32) + age * size + first - step * size,
        )


def _new_plan(architecture: Architecture, optimizer: Optimizer, batch_size: int) -> Plan:
    room = max(1, min(MOST_EXAMPLES, 2**25 // floats_an_example(architecture)))
    capacity = _even_part(batch_size, -(-batch_size // room))
    # Every shard reads all the weights, so it must do enough with each: few examples of a convolution do.
    uses = architecture.multiply_adds // sum(architecture.parameter_counts)
    smallest = 32 if uses < 2 else 8 if uses < 32 else 4
    shards = min(MOST_THREADS, 2 * max(1, capacity // (2 * smallest)), max(1, capacity // 2))
    return Plan(capacity, _even_part(capacity, shards), optimizer, accumulates=capacity < batch_size)


def _even_part(count: int, parts: int) -> int:
    return -(-count // parts)


def _check(architecture: Architecture, optimizer: Optimizer, batch_size: int) -> None:
    layers = len(architecture.weighted)
    if len(optimizer.layer_rates) not in (0, layers):
        raise InputError(f"The network has {layers} layers with weights: give {layers} layer rates, or none.")
    if batch_size < 1:
        raise InputError("A batch needs at least one example.")
    flat = (
        len(shape) == 1
        for layer, shape in zip(architecture.layers, architecture.shapes, strict=True)
        if layer == BatchNorm()
    )
    if batch_size == 1 and any(flat):
        raise InputError("Batch norm after a dense layer compares examples: use a batch size of 2 or more.")
