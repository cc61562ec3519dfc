"""Max pooling: y[q, c] = max over the window at q of x[p, c]. The gradient goes back to the winner alone."""

from dataclasses import dataclass

from melonink.engine.jit import LANES
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, Source, floats, grid
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import at, load, store, where, zeros
from melonink.engine.layers import Pool, Shape


@dataclass(frozen=True)
class PoolBuffers:
    x: Floats
    x_deltas: Floats
    x_stride: int
    corners: Ints  # the first position of each window
    window: Ints  # the positions of a window, from its first
    y: Floats
    deltas: Floats
    winners: Floats  # like y: the position that gave the maximum
    pitch: int


def windows(shape: Shape, size: int, step: int) -> tuple[Ints, Ints]:
    """The corners and the window for pooling a map of `shape`, whose rows are `step` positions apart."""
    return grid((shape[0] // size, size * step), (shape[1] // size, size)), grid((size, step), (size, 1))


@Operation
def forward(layer: PoolBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Of equal values the first wins."""
    for n in range(begin, end):
        x = layer.x[n * layer.x_stride :]
        for q in range(len(layer.corners)):
            corner, start = at(layer.corners, q), (n * len(layer.corners) + q) * layer.pitch
            for c in range(0, layer.pitch, LANES):
                best, winner = load(x, corner * layer.pitch + c), zeros() + corner
                for k in range(1, len(layer.window)):
                    position = corner + at(layer.window, k)
                    rival = load(x, position * layer.pitch + c)
                    best, winner = where(rival > best, rival, best), where(rival > best, position, winner)
                store(layer.y, start + c, best)
                store(layer.winners, start + c, winner)


@Operation
def backward(layer: PoolBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    for n in range(begin, end):
        for q in range(len(layer.corners)):
            start = (n * len(layer.corners) + q) * layer.pitch
            for k in range(len(layer.window)):
                position = at(layer.corners, q) + at(layer.window, k)
                for c in range(0, layer.pitch, LANES):
                    delta = where(
                        load(layer.winners, start + c) == position, load(layer.deltas, start + c), 0
                    )
                    store(layer.x_deltas, n * layer.x_stride + position * layer.pitch + c, delta)


def add_pool(plan: Plan, layer: Pool, source: Source, x: Signal) -> Signal:
    y = plan.signal(layer.output_shape(x.shape), x.pitch, x.wants_deltas)
    buffers = add_maxima(plan, layer, x, y)
    if x.wants_deltas:
        plan.add_backward(Call(backward, buffers))
    return y


def add_maxima(plan: Plan, layer: Pool, x: Signal, y: Signal) -> PoolBuffers:
    """Add the forward pass alone."""
    corners, window = windows(x.shape, layer.size, x.shape[1])
    winners = floats(y.values.size)
    buffers = PoolBuffers(x.values, x.deltas, x.stride, corners, window, y.values, y.deltas, winners, x.pitch)
    plan.forward.append(Call(forward, buffers))
    return buffers
