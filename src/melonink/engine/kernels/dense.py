"""The dense layer, for example n, input t and unit j. δ is ∂loss/∂y: minus the book's g or e.

    forward         y[n, j]  = bias[j] + Σ_t x[n, t] · w[t, j]      Fig. 5.7
    backward        δx[n, t] = Σ_j w[t, j] · δ[n, j]                the sum in 5.15
    gradient        δw[t, j] = Σ_n x[n, t] · δ[n, j]                5.11 and 5.13

Four pixels in five are blank, and ReLU blanks half of its units. With w stored [input][unit], a zero in x
means a whole row of work to skip, both forward and in the gradient.
"""

from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.optimizers import Tensor, add_tensor, add_update
from melonink.engine.kernels.plan import Plan, Signal, Source, grid, whole_vectors
from melonink.engine.kernels.products import WIDE, clear, fill_rows, multiply
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.shuffles import lanes, row_totals, total, turned
from melonink.engine.kernels.sparse import compress, gather
from melonink.engine.kernels.sums import add_bias
from melonink.engine.kernels.vector import at, load, load_rows, pick, store, store_rows, where, zeros
from melonink.engine.layers import Dense

SPARSE = 0.45  # with a smaller share of nonzero inputs, skipping the zeros beats the dense product
INPUT_BLOCK = 96  # rows of w that stay in the cache while the examples go by
EXAMPLE_BLOCK = 64  # rows of δ that stay in the cache while the inputs go by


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
    units: Ints  # 0, 1, 2, ...
    pieces: Ints  # where each vector of units starts in their rows
    turned_w_rows: Ints  # where each unit's row starts when some of w is transposed
    turned_x_rows: Ints  # and each input's, when some of x is


@Operation
def forward(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    x_rows, y_rows = layer.x_rows[begin:end], layer.y_rows[begin:end]
    fill_rows(layer.y, y_rows, layer.bias)
    if len(x_rows) >= 4 and not _sparse(layer, x_rows):
        width = len(layer.pieces) * LANES
        multiply(layer.y, y_rows, layer.x, x_rows, layer.taps, layer.w, layer.w_rows, width)
        return
    block = INPUT_BLOCK if len(x_rows) >= 4 else len(layer.slots)
    for t in range(0, len(layer.slots), block):
        compress(job, layer.x[t:], x_rows, layer.slots[t : t + block])
        gather(layer.y, y_rows, layer.pieces, job, layer.w, layer.pieces)


@Operation
def backward(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """The product with w transposed, a few of its rows at a time."""
    x_rows, y_rows, square = layer.x_rows[begin:end], layer.y_rows[begin:end], zeros(LANES, LANES)
    turned_w, turned_rows = job.spare, layer.turned_w_rows
    clear(layer.x_deltas, at(x_rows, 0), at(x_rows, len(x_rows) - 1) + len(layer.slots))
    for t in range(0, len(layer.slots), WIDE):
        width = min(WIDE, len(layer.slots) - t)
        for i in range(0, width, LANES):
            sources, targets = pick(layer.slots, t + i, square), pick(turned_rows, 0, square)
            for j in range(0, len(layer.units), LANES):
                store_rows(turned_w, targets, j * WIDE + i, turned(load_rows(layer.w, sources, j)))
        multiply(layer.x_deltas[t:], x_rows, layer.deltas, y_rows, layer.units, turned_w, turned_rows, width)


@Operation
def backward_by_rows(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """For too few examples to repay transposing w: each δx is the dot product of two rows."""
    zero = zeros(LANES, LANES)
    for t in range(0, len(layer.slots), LANES):
        w_rows = pick(layer.slots, t, zero)
        for n in range(begin, end):
            sums = zero
            for j in range(0, len(layer.units), LANES):
                sums += load(layer.deltas, at(layer.y_rows, n) + j) * load_rows(layer.w, w_rows, j)
            store(layer.x_deltas, at(layer.x_rows, n) + t, row_totals(sums))


@Operation
def gradient(layer: DenseBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """The rows `begin:end` of δw, over the whole batch: no thread needs a copy of it."""
    x_rows, taps, rows = layer.x_rows[: batch.count], layer.taps[begin:end], layer.w_rows[: end - begin]
    clear(job.gradient, 0, (end - begin) * layer.pitch)
    if not _sparse(layer, x_rows):
        width = len(layer.pieces) * LANES
        multiply(job.gradient, rows, layer.x, taps, x_rows, layer.deltas, layer.y_rows, width)
        return
    for n in range(0, batch.count, EXAMPLE_BLOCK):  # list the examples that have each input
        _turn_inputs(layer, job.spare, x_rows[n : n + EXAMPLE_BLOCK], taps)
        compress(job, job.spare, layer.turned_x_rows[: len(taps)], layer.y_rows[n : n + EXAMPLE_BLOCK])
        gather(job.gradient, rows, layer.pieces, job, layer.deltas, layer.pieces)


@inner
def _turn_inputs(layer: DenseBuffers, out: Floats, x_rows: Ints, taps: Ints) -> None:
    """out[t, n] = x[n, t], and zero where the batch has no more examples."""
    square = zeros(LANES, LANES)
    targets = pick(layer.turned_x_rows, 0, square)
    for n in range(0, min(EXAMPLE_BLOCK, len(layer.y_rows)), LANES):
        examples, t = pick(x_rows, n, square), 0
        while t < len(taps):
            inputs = turned(load_rows(layer.x, examples, at(taps, t)))
            store_rows(out, targets, t * EXAMPLE_BLOCK + n, where(lanes() < len(x_rows) - n, inputs, 0))
            t += _adjacent(taps[t:])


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
    y = dense_output(plan, layer, x)
    buffers, w = add_weights(plan, source, x, y, add_bias(plan, source, y))
    plan.forward.append(Call(forward, buffers))
    plan.reserve(entries=max(3 * len(buffers.slots), plan.shard * INPUT_BLOCK), starts=plan.shard)
    if plan.optimizer:
        inputs, block = range(len(buffers.taps)), _gradient_block(y)
        plan.reserve(entries=block * EXAMPLE_BLOCK, starts=block, spare=(block + LANES) * EXAMPLE_BLOCK)
        for t in inputs[::block]:
            add_update(plan, Call(gradient, buffers, inputs[t : t + block]), w)
    return y


def dense_output(plan: Plan, layer: Dense, x: Signal) -> Signal:
    width = whole_vectors(layer.units)
    pitch = width + 16 * (width % 128 == 0)  # rows a power of two apart would compete for the same cache sets
    return plan.signal((layer.units,), pitch, plan.has_backward(x))


def add_weights(
    plan: Plan, source: Source, x: Signal, y: Signal, bias: Floats
) -> tuple[DenseBuffers, Tensor]:
    """Lay the weights out, and add the backward pass through them."""
    taps, width = grid((x.positions, x.pitch), (x.shape[-1], 1)), whole_vectors(y.shape[0])
    w, w_rows = add_tensor(plan, source, "weight", y.pitch), grid((len(taps), y.pitch))
    slots = np.full(whole_vectors(taps[-1] + 1), len(taps) * y.pitch, np.int32)
    slots[taps] = w_rows
    buffers = DenseBuffers(
        x=x.values,
        x_deltas=x.deltas,
        x_rows=grid((plan.capacity, x.stride)),
        taps=taps,
        w=w.values,
        w_rows=w_rows,
        slots=slots,
        bias=bias,
        y=y.values,
        deltas=y.deltas,
        y_rows=grid((whole_vectors(plan.capacity), y.stride)),
        pitch=y.pitch,
        units=grid((y.shape[0], 1)),
        pieces=grid((width // LANES, LANES)),
        turned_w_rows=grid((width, WIDE)),
        turned_x_rows=grid((_gradient_block(y), EXAMPLE_BLOCK)),
    )
    if x.wants_deltas:
        few = plan.shard < (16 if width <= 512 else 4)  # longer rows would not stay in the cache
        plan.add_backward(Call(backward_by_rows if few else backward, buffers))
        plan.reserve(spare=width * WIDE)
    return buffers, w


def _gradient_block(y: Signal) -> int:
    """The rows of δw that stay in the cache until the optimizer has used them."""
    return 48 * max(1, 272 // y.pitch)
