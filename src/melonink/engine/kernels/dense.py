"""The dense layer, for example n, input t and unit j. δ is ∂loss/∂y: minus the book's g or e.

    forward         y[n, j]  = bias[j] + Σ_t x[n, t] · w[t, j]      Fig. 5.7
    backward        δx[n, t] = Σ_j w[t, j] · δ[n, j]                the sum in 5.15
    gradient        δw[t, j] = Σ_n x[n, t] · δ[n, j]                5.11 and 5.13

Four pixels in five are blank, and ReLU blanks half of its units. With w stored [input][unit], a zero in x
means a whole row of work to skip, both forward and in the gradient.
"""

from dataclasses import dataclass, replace

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels import online
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.optimizers import add_tensor, add_update, keep_gradient
from melonink.engine.kernels.plan import Plan, Signal, Source, grid, whole_vectors
from melonink.engine.kernels.products import clear, fill_rows, multiply
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.shuffles import lanes, pairs, row_totals, total, turned
from melonink.engine.kernels.sparse import compress, gather
from melonink.engine.kernels.sums import add_bias
from melonink.engine.kernels.vector import (
    Vector,
    at,
    load,
    load_rows,
    pick,
    put,
    store,
    store_rows,
    where,
    zeros,
)
from melonink.engine.layers import Dense

SPARSE = 0.45  # with a smaller share of nonzero inputs, skipping the zeros beats the dense product
BLOCK = 96  # rows of w that stay in the cache while the examples go by
QUARTER = LANES // 4


@dataclass(frozen=True)
class DenseBuffers:
    x: Floats
    x_deltas: Floats
    x_rows: Ints  # where each example starts in x
    taps: Ints  # where each input is within an example
    w: Floats
    w_rows: Ints  # where each input's row starts in w
    slots: Ints  # likewise, for each place within an example: one that holds no input has a row of zeros
    bias: Floats
    y: Floats
    deltas: Floats
    y_rows: Ints
    pitch: int  # of w and y
    pieces: Ints  # where each vector of units starts in their rows
    turned_rows: Ints  # where each input's row starts when x is transposed


@Operation
def forward(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    x_rows, y_rows = layer.x_rows[begin:end], layer.y_rows[begin:end]
    fill_rows(layer.y, y_rows, layer.bias)
    if len(x_rows) >= 4 and not _sparse(layer, x_rows):
        width = len(layer.pieces) * LANES
        multiply(layer.y, y_rows, layer.x, x_rows, layer.taps, layer.w, layer.w_rows, width)
        return
    block = BLOCK if len(x_rows) >= 4 else len(layer.slots)
    for t in range(0, len(layer.slots), block):
        compress(job, layer.x[t:], x_rows, layer.slots[t : t + block])
        gather(layer.y, y_rows, layer.pieces, job, layer.w, layer.pieces)


@Operation
def gradient(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """The rows `begin:end` of δw, over the whole batch: no thread needs a copy of it."""
    x_rows, taps, rows = layer.x_rows[: batch.count], layer.taps[begin:end], layer.w_rows[: end - begin]
    clear(job.gradient, 0, (end - begin) * layer.pitch)
    if not _sparse(layer, x_rows):
        multiply(
            job.gradient, rows, layer.x, taps, x_rows, layer.deltas, layer.y_rows, len(layer.pieces) * LANES
        )
        return
    square, t = zeros(LANES, LANES), 0
    while t < len(taps):  # transpose these inputs, to list the examples that have each
        turned_rows = pick(layer.turned_rows, t, square)
        for n in range(0, batch.count, LANES):
            inputs = turned(load_rows(layer.x, pick(x_rows, n, square), at(taps, t)))
            store_rows(job.spare, turned_rows, n, where(lanes() < batch.count - n, inputs, 0))
        t += _adjacent(taps[t:])
    compress(job, job.spare, layer.turned_rows[: len(taps)], layer.y_rows[: -(-batch.count // LANES) * LANES])
    gather(job.gradient, rows, layer.pieces, job, layer.deltas, layer.pieces)


@Operation
def backward(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Each δx is the dot product of two rows, so w need not be transposed."""
    if end - begin == 1 or len(layer.pieces) <= 8:
        _dot_products(zeros(1, LANES), 1, zeros(LANES, LANES), layer, job, begin, end)
    else:  # long rows, which are worth loading once for several products
        _dot_products(zeros(4, LANES), 4, zeros(QUARTER, LANES), layer, job, begin, end)


@inner
def _dot_products(
    examples: Vector, count: int, inputs: Vector, layer: DenseBuffers, job: Job, begin: int, end: int
) -> None:
    """For `count` examples and a few inputs at a time: as many pairs as a vector has lanes."""
    step = LANES // count
    for t in range(0, len(layer.taps), step):
        w_rows, taps = pick(layer.w_rows, t, inputs), layer.taps[t : t + step]
        whole = _adjacent(taps) == LANES
        for first in range(begin, end, count):
            y_rows, sums = pick(layer.y_rows[:end], first, examples), zeros(LANES, LANES)
            for j in range(0, len(layer.pieces) * LANES, LANES):
                sums += pairs(load_rows(layer.deltas, y_rows, j), load_rows(layer.w, w_rows, j))
            if whole:
                store(layer.x_deltas, at(layer.x_rows, first) + at(taps, 0), row_totals(sums))
                continue
            store(job.spare, 0, row_totals(sums))
            for n in range(min(count, end - first)):
                for i in range(len(taps)):
                    put(
                        layer.x_deltas, at(layer.x_rows, first + n) + at(taps, i), at(job.spare, n * step + i)
                    )


@inner
def _adjacent(taps: Ints) -> int:
    """How many of the first inputs one vector holds. Channels that do not fill their vectors leave gaps."""
    count = min(len(taps), LANES)
    while at(taps, count - 1) - at(taps, 0) >= count:
        count -= 1
    return count


@inner
def _sparse(layer: DenseBuffers, x_rows: Ints) -> bool:
    """Whether skipping the zeros pays, going by the first examples."""
    if len(layer.pieces) <= 2:  # a row of w this short takes less time than listing its input
        return False
    sample, zero = x_rows[:4], zeros()
    for n in range(len(sample)):
        for t in range(0, len(layer.slots), LANES):
            zero += load(layer.x, at(sample, n) + t) == 0
    nonzero = len(sample) * len(layer.slots) - total(zero)
    return bool(nonzero < SPARSE * len(sample) * len(layer.taps))


def add_dense(plan: Plan, layer: Dense, source: Source, x: Signal) -> Signal:
    width = whole_vectors(layer.units)
    pitch = width + 16 * (width % 128 == 0)  # rows a power of two apart would compete for the same cache sets
    y = plan.signal((layer.units,), pitch, x.wants_deltas or plan.optimizer is not None)
    taps = grid((x.positions, x.pitch), (x.shape[-1], 1))
    w, w_rows = add_tensor(plan, source, "weight", pitch), grid((len(taps), pitch))
    slots = np.full(whole_vectors(taps[-1] + 1), len(taps) * pitch, np.int32)
    slots[taps] = w_rows
    block = 48 * max(1, 272 // pitch)  # rows of δw that stay in the cache until the optimizer has used them
    examples = whole_vectors(plan.capacity)
    buffers = DenseBuffers(
        x=x.values,
        x_deltas=x.deltas,
        x_rows=grid((plan.capacity, x.stride)),
        taps=taps,
        w=w.values,
        w_rows=w_rows,
        slots=slots,
        bias=add_bias(plan, source, y),
        y=y.values,
        deltas=y.deltas,
        y_rows=grid((examples, y.stride)),
        pitch=pitch,
        pieces=grid((width // LANES, LANES)),
        turned_rows=grid((block + LANES, examples)),
    )
    plan.reserve(entries=max(3 * len(slots), plan.shard * BLOCK), starts=plan.shard, spare=LANES)
    blocks = [Call(gradient, buffers, range(len(taps))[t : t + block]) for t in range(0, len(taps), block)]
    if plan.optimizer:
        plan.reserve(entries=block * examples, starts=block, spare=(block + LANES) * examples)
    if online.applies(plan, x) and len(taps) == taps[-1] + 1:
        online.add_online(plan, x, len(taps), w, buffers.bias, y)
        plan.reserve(gradient=block * pitch)
        for call in blocks:  # the gradient itself is needed only to show it
            keep = Call(keep_gradient, w, call.rows, When.JOB_ENDS)
            plan.updates.append([replace(call, when=When.JOB_ENDS), keep])
        return y
    plan.forward.append(Call(forward, buffers))
    if x.wants_deltas:
        plan.add_backward(Call(backward, buffers))
    for call in blocks if plan.optimizer else ():
        add_update(plan, call, w)
    return y
