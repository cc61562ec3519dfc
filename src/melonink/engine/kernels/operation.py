"""An operation is one compiled step of the work, such as a layer's forward pass over some examples.

All have the form `operation(record, batch, job, begin, end)`. The record holds the layer's buffers, and
`begin:end` is a range of examples or of a tensor's rows. Each is compiled when a network first needs it,
and serves every size, so a new shape or batch size never compiles anything.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, get_type_hints

from numba.core import types

from melonink.engine.jit import callback
from melonink.engine.kernels.record import Bytes, Floats, Ints, record_type


class When(IntEnum):
    """The occasions on which a call runs. Each includes the later ones."""

    ALWAYS = 0
    STEP_ENDS = 1
    JOB_ENDS = 2


@dataclass(frozen=True)
class Batch:
    """The examples now in the buffers: those of one step or, if they are too many, a part of them."""

    count: int
    occasion: int
    first: int
    """Its place in the job's `order`."""
    step_begins: int
    step: int
    """The steps taken before it, in this job."""
    share: float
    """One over the examples of the whole step."""
    rate: float
    age: int
    """The steps ever taken, this one included."""
    seed: int


@dataclass(frozen=True)
class Job:
    """What one call of `Trainer.run` works on, and one thread's scratch space."""

    pixels: Bytes
    features: Floats
    """The examples, unless they come as `pixels`."""
    labels: Ints
    order: Ints
    losses: Floats
    answers: Ints
    gradient: Floats
    """Where one operation leaves some rows of a gradient, still in the cache, for the optimizer."""
    spare: Floats
    starts: Ints
    offsets: Ints
    values: Floats
    """With `starts` and `offsets`: a sparse matrix, as `products` describes it."""


class Operation:
    def __init__(self, function: Callable[[Any, Batch, Job, int, int], None]) -> None:
        self.function = function

    @cached_property
    def compiled(self) -> Any:
        record = next(iter(get_type_hints(self.function).values()))
        return callback(self.function, (*map(record_type, (record, Batch, Job)), types.intp, types.intp))


@dataclass(frozen=True)
class Call:
    operation: Operation
    record: object
    rows: range | None = None
    """The rows of a tensor that it works on; without them, it works on a shard's examples."""
    when: When = When.ALWAYS
    after_all: bool = False
    """Whether every shard must have finished the calls before this one."""
