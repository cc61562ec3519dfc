"""Inverted dropout: while training, y = x · mask, where the mask is 0 at `rate` and otherwise 1 / (1 − rate).

So the mean is kept, and recognition needs no such layer at all.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.activation import Elementwise, output_like
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, Source, floats
from melonink.engine.kernels.record import Floats
from melonink.engine.kernels.vector import load, put, store
from melonink.engine.layers import Dropout


@dataclass(frozen=True)
class DropoutBuffers(Elementwise):
    mask: Floats
    rate: float
    salt: int  # tells this layer's random numbers from another's


@Operation
def forward(layer: DropoutBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """The random numbers are a hash of where and when they are used, so no thread needs a generator."""
    stream = _scramble(np.uint64(batch.seed ^ layer.salt))
    kept, threshold = np.float32(1 / (1 - layer.rate)), np.uint64(layer.rate * 2**16)
    for i in range(begin * layer.stride, end * layer.stride, 4):
        bits = _scramble(stream + np.uint64(i))
        for k in range(4):
            put(
                layer.mask,
                i + k,
                kept * np.float32((bits >> np.uint64(16 * k)) & np.uint64(0xFFFF) >= threshold),
            )
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        store(layer.y, i, load(layer.x, i) * load(layer.mask, i))


@Operation
def backward(layer: DropoutBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        store(layer.x_deltas, i, load(layer.deltas, i) * load(layer.mask, i))


@inner
def _scramble(z: np.uint64) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood, 2014)."""
    z *= np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def add_dropout(plan: Plan, layer: Dropout, source: Source, x: Signal) -> Signal:
    if plan.optimizer is None:
        return x
    y, salt = output_like(plan, x), zlib.crc32(source.prefix.encode())
    buffers = DropoutBuffers(
        x.values, x.deltas, y.values, y.deltas, x.stride, floats(x.values.size), layer.rate, salt
    )
    plan.forward.append(Call(forward, buffers))
    if x.wants_deltas:
        plan.add_backward(Call(backward, buffers))
    return y
