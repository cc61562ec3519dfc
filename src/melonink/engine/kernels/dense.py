"""The dense layer, for example n, input t and unit j. δ is ∂loss/∂y: minus the book's g or e.

    forward         y[n, j]  = bias[j] + Σ_t x[n, t] · w[t, j]      Fig. 5.7
    backward        δx[n, t] = Σ_j w[t, j] · δ[n, j]                the sum in 5.15
    gradient        δw[t, j] = Σ_n x[n, t] · δ[n, j]                5.11 and 5.13

Four pixels in five are blank, and ReLU blanks half of its units. With w stored [input][unit], a zero in x
means a whole row of work to skip, both forward and in the gradient.
"""

from dataclasses import dataclass

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels import online
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.optimizers import add_tensor, add_update
from melonink.engine.kernels.plan import Plan, Signal, Source, grid, whole_vectors
from melonink.engine.kernels.products import clear, compress, fill_rows, multiply, multiply_sparse
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.sums import add_bias
from melonink.engine.kernels.vector import at, put
from melonink.engine.layers import Dense

SPARSE = 0.4  # with a smaller share of nonzero inputs, skipping the zeros beats the dense product


@dataclass(frozen=True)
class DenseBuffers:
    x: Floats
    x_deltas: Floats
    x_rows: Ints  # where each example starts in x
    taps: Ints  # where each input is within an example
    w: Floats
    w_rows: Ints
    bias: Floats
    y: Floats
    deltas: Floats
    y_rows: Ints
    pitch: int  # of w and y
    pieces: Ints  # where each vector of units starts in their rows
    units: Ints  # 0, 1, 2, ...
    turned_rows: Ints  # where each row starts in a matrix that has a column for each example of a shard


@Operation
def forward(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    x_rows, y_rows = layer.x_rows[begin:end], layer.y_rows[begin:end]
    fill_rows(layer.y, y_rows, layer.bias)
    _multiply(layer.y, y_rows, layer.x, x_rows, layer.taps, layer.w, layer.w_rows, layer.pieces, job)


@Operation
def gradient(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """The rows `begin:end` of δw, over the whole batch: no thread needs a copy of it."""
    x_rows, rows = layer.x_rows[: batch.count], layer.w_rows[: end - begin]
    clear(job.gradient, 0, (end - begin) * layer.pitch)
    _multiply(
        job.gradient,
        rows,
        layer.x,
        layer.taps[begin:end],
        x_rows,
        layer.deltas,
        layer.y_rows,
        layer.pieces,
        job,
    )


@Operation
def backward(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Computes δx turned on its side, which needs only δ turned, and not the far larger w."""
    width, rows = (end - begin + LANES - 1) // LANES * LANES, layer.turned_rows
    turned_deltas, turned_x, turned = job.values, job.spare, rows[: len(layer.taps)]
    clear(turned_deltas, 0, at(rows, len(layer.units)))
    clear(turned_x, 0, at(rows, len(layer.taps)))
    for n in range(begin, end):
        for j in range(len(layer.units)):
            put(turned_deltas, at(rows, j) + n - begin, at(layer.deltas, at(layer.y_rows, n) + j))
    multiply(turned_x, turned, layer.w, layer.w_rows, layer.units, turned_deltas, rows, width)
    for n in range(begin, end):
        row = at(layer.x_rows, n)
        for t in range(len(layer.taps)):
            put(layer.x_deltas, row + at(layer.taps, t), at(turned_x, at(rows, t) + n - begin))


@inner
def _multiply(
    out: Floats, out_rows: Ints, a: Floats, a_rows: Ints, a_taps: Ints,
    b: Floats, b_taps: Ints, pieces: Ints, job: Job,
) -> None:  # fmt: skip
    """Whichever product is faster, going by a sample of `a`."""
    nonzero = sampled = 0
    if len(a_rows) >= 4:
        for r in range(len(a_rows)):
            for t in range(r % 13, len(a_taps), 13):
                nonzero += at(a, at(a_rows, r) + at(a_taps, t)) != 0
                sampled += 1
    if nonzero <= SPARSE * sampled:
        compress(job, a, a_rows, a_taps, b_taps)
        multiply_sparse(out, out_rows, job, b, pieces, pieces)
    else:
        multiply(out, out_rows, a, a_rows, a_taps, b, b_taps, len(pieces) * LANES)


def add_dense(plan: Plan, layer: Dense, source: Source, x: Signal) -> Signal:
    width = whole_vectors(layer.units)
    pitch = width + 16 * (width % 128 == 0)  # rows a power of two apart would compete for the same cache sets
    y = plan.signal((layer.units,), pitch, x.wants_deltas or plan.optimizer is not None)
    taps = grid((x.positions, x.pitch), (x.shape[-1], 1))
    w = add_tensor(plan, source, "weight", pitch)
    turned_rows = grid((max(len(taps), layer.units) + 1, whole_vectors(plan.shard)))
    buffers = DenseBuffers(
        x=x.values,
        x_deltas=x.deltas,
        x_rows=grid((plan.capacity, x.stride)),
        taps=taps,
        w=w.values,
        w_rows=grid((len(taps), pitch)),
        bias=add_bias(plan, source, y),
        y=y.values,
        deltas=y.deltas,
        y_rows=grid((plan.capacity, y.stride)),
        pitch=pitch,
        pieces=grid((width // LANES, LANES)),
        units=grid((layer.units, 1)),
        turned_rows=turned_rows,
    )
    block = 24 * max(2, 512 // pitch)  # rows of δw that stay in the cache until the optimizer has used them
    plan.reserve(entries=max(plan.shard * len(taps), block * plan.capacity), starts=max(plan.shard, block))
    plan.forward.append(Call(forward, buffers))
    if x.wants_deltas:
        plan.reserve(spare=int(turned_rows[-1]), entries=int(turned_rows[-1]))
        plan.add_backward(Call(backward, buffers))
    blocks = [Call(gradient, buffers, range(len(taps))[t : t + block]) for t in range(0, len(taps), block)]
    if online.applies(plan):
        online.add_online(plan, x, taps, w, y, blocks)
    elif plan.optimizer:
        for call in blocks:
            add_update(plan, call, w)
    return y
