"""The buffers through which one thread takes examples when the network does not learn."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from melonink.engine.architecture import Architecture
from melonink.engine.kernels.loss import add_loss
from melonink.engine.kernels.plan import Plan
from melonink.engine.kernels.record import Floats
from melonink.engine.program import Sequential
from melonink.engine.wiring import wire

_BYTE = np.float32(1 / 255)


class Forward:
    """Through the first `depth` layers or, without a depth, through all of them and the loss."""

    def __init__(
        self, architecture: Architecture, tensors: Mapping[str, Floats], capacity: int, depth: int | None
    ) -> None:
        plan = Plan(capacity, capacity)
        first, last = wire(plan, architecture, tensors, depth)
        self._x = first.view(first.values).reshape(-1, *architecture.input_shape)
        self.buffers: dict[str, NDArray[Any]] = {"y": last.view(last.values)}
        if depth is None:
            out = add_loss(plan, architecture.loss, architecture.classes, last)
            shares = out.probabilities.reshape(capacity, -1)[:, : architecture.classes]
            self.buffers |= vars(out) | {"probabilities": shares}
        self._forward = Sequential(plan, plan.forward)
        Sequential(plan, plan.start).run(0)

    def run(self, examples: NDArray[Any]) -> None:
        _copy(examples, self._x[: len(examples)])
        self._forward.run(len(examples))


class Backward:
    """Takes one example through all layers, and deltas from the logits back to the input."""

    def __init__(self, architecture: Architecture, tensors: Mapping[str, Floats]) -> None:
        plan = Plan(1, 1)
        first, last = wire(plan, architecture, tensors, input_deltas=True)
        self._x, self._x_deltas = (
            first.view(buffer).reshape(architecture.input_shape) for buffer in (first.values, first.deltas)
        )
        self._deltas = last.deltas[: architecture.classes]
        self._forward, self._backward = Sequential(plan, plan.forward), Sequential(plan, plan.backward)
        Sequential(plan, plan.start).run(0)

    def gradient(self, example: NDArray[Any], direction: ArrayLike) -> Floats:
        _copy(example, self._x)
        self._forward.run(1)
        self._deltas[...] = direction
        self._backward.run(1)
        return self._x_deltas


def _copy(examples: NDArray[Any], x: Floats) -> None:
    x[...] = examples
    if examples.dtype.char == "B":
        x *= _BYTE
