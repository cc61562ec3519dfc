"""A plan collects the buffers and the calls that compute one network, layer by layer."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from melonink.engine.jit import LANES
from melonink.engine.kernels.operation import Call
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.layers import Shape
from melonink.engine.optimizer import Optimizer


def whole_vectors(count: int) -> int:
    return -(-count // LANES) * LANES


def floats(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    memory = np.zeros(size + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + size]


def grid(*axes: tuple[int, int]) -> Ints:
    """The offsets of a grid's points in reading order, for a (count, step) along each axis."""
    offsets = np.zeros(1, np.int32)
    for count, step in axes:
        offsets = np.add.outer(offsets, np.arange(count, dtype=np.int32) * np.int32(step)).ravel()
    return offsets


@dataclass(frozen=True)
class Signal:
    """What flows between two layers: `values` forward, and `deltas` = ∂loss/∂values backward.

    Both are [example][position][channel], with the channels filled up to whole vectors.
    """

    shape: Shape
    pitch: int
    """From one position to the next."""
    stride: int
    """From one example to the next."""
    values: Floats
    deltas: Floats
    wants_deltas: bool
    disposable: bool = True
    """Whether the next layer may overwrite the values: the backward pass does not need them."""

    @property
    def positions(self) -> int:
        return math.prod(self.shape[:-1])

    def view(self, buffer: Floats) -> Floats:
        """The values or the deltas as an array of (examples, *shape)."""
        examples = buffer[:-LANES].reshape(-1, self.stride)[:, : self.positions * self.pitch]
        return examples.reshape(-1, *self.shape[:-1], self.pitch)[..., : self.shape[-1]]


@dataclass
class Plan:
    capacity: int
    """The examples that the buffers hold."""
    shard: int
    """The examples that a thread takes through the layers at a time."""
    optimizer: Optimizer | None = None
    """Without one, the plan recognizes and does not learn."""
    accumulates: bool = False
    """Whether a step has more examples than the buffers hold."""
    start: list[Call] = field(default_factory=list)
    """What must run once, whenever tensors have been set from outside."""
    forward: list[Call] = field(default_factory=list)
    backward: list[Call] = field(default_factory=list)
    updates: list[list[Call]] = field(default_factory=list)
    """Each list moves a few rows of one tensor, and is independent of the others."""
    scratch: Counter[str] = field(default_factory=Counter)
    """The size that each of a job's scratch arrays needs."""
    tensors: dict[str, Floats] = field(default_factory=dict)
    gradients: dict[str, Floats] = field(default_factory=dict)
    moments: dict[str, Floats] = field(default_factory=dict)
    """Like `tensors` and `gradients`: views of the buffers by name, without the padding."""

    @property
    def shards(self) -> int:
        return -(-self.capacity // self.shard)

    def signal(self, shape: Shape, pitch: int, wants_deltas: bool) -> Signal:
        stride = whole_vectors(math.prod(shape[:-1]) * pitch)
        size = self.capacity * stride + LANES  # a patch's last vector may reach past the last example
        return Signal(shape, pitch, stride, floats(size), floats(size * wants_deltas), wants_deltas)

    def has_backward(self, x: Signal) -> bool:
        """Whether deltas must reach a layer with tensors that takes x: to learn from, or to hand on."""
        return x.wants_deltas or self.optimizer is not None

    def add_backward(self, *calls: Call) -> None:
        """Layers are added first to last, and their backward passes run last to first."""
        self.backward[:0] = calls

    def reserve(self, **sizes: int) -> None:
        self.scratch |= Counter(sizes)


@dataclass(frozen=True)
class Source:
    """Where a layer's tensors come from, and how fast they learn."""

    prefix: str
    tensors: dict[str, Floats]
    rate: float = 1.0
