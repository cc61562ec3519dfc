"""Convolution: a dense layer that is applied, with the same weights, to the patch at every position p.

    forward         y[p, j]    = bias[j] + Σ_t x[p + t] · w[t, j]       t: the patch's pixels and channels
    backward        δx[p + t] += Σ_j δ[p, j] · w[t, j]
    gradient        δw[t, j]   = Σ_p δ[p, j] · x[p + t]

Channels come last, so one row of a patch is one contiguous run of x. The backward pass and the gradient work
on such runs, and so on "filters": w turned to [channel j][row of the patch][run].
"""

from dataclasses import dataclass

from melonink.engine.jit import LANES
from melonink.engine.kernels import winograd
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.optimizers import add_tensor, add_update
from melonink.engine.kernels.plan import Plan, Signal, Source, floats, grid, whole_vectors
from melonink.engine.kernels.products import clear, fill_rows, multiply
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.spread import add_margin
from melonink.engine.kernels.sums import add_bias, over_shards
from melonink.engine.kernels.vector import at, put, store
from melonink.engine.layers import Conv

BLOCK = 192  # patches that stay in the cache


@dataclass(frozen=True)
class ConvBuffers:
    x: Floats
    x_deltas: Floats
    x_stride: int
    x_rows: Ints  # where each patch starts in x, for every example
    patch_rows: Ints  # where each row of a patch starts, from the patch's start
    taps: Ints  # where each t is, likewise
    w: Floats
    w_rows: Ints
    bias: Floats
    y: Floats
    deltas: Floats
    y_rows: Ints
    positions: int  # of one example
    pitch: int  # of w and y
    channels: Ints  # 0, 1, 2, ...
    run: int
    filters: Floats
    filter_rows: Ints
    places: Ints  # where each t is in a filter
    partial: Floats  # each shard's gradient, laid out as the filters are
    shard: int


@Operation
def forward(layer: ConvBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    for first in range(begin * layer.positions, end * layer.positions, BLOCK):
        last = min(first + BLOCK, end * layer.positions)
        x_rows, y_rows = layer.x_rows[first:last], layer.y_rows[first:last]
        fill_rows(layer.y, y_rows, layer.bias)
        multiply(layer.y, y_rows, layer.x, x_rows, layer.taps, layer.w, layer.w_rows, layer.pitch)


@Operation
def backward(layer: ConvBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    for n in range(begin, end):
        first, last = n * layer.positions, (n + 1) * layer.positions
        x_rows, y_rows = layer.x_rows[first:last], layer.y_rows[first:last]
        clear(layer.x_deltas, n * layer.x_stride, (n + 1) * layer.x_stride)
        for k in range(len(layer.patch_rows)):
            out, filters = layer.x_deltas[at(layer.patch_rows, k) :], layer.filters[k * layer.run :]
            multiply(out, x_rows, layer.deltas, y_rows, layer.channels, filters, layer.filter_rows, layer.run)


@Operation
def shard_gradient(layer: ConvBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    mine = begin // layer.shard * len(layer.filters)
    clear(layer.partial, mine, mine + len(layer.filters))
    for first in range(begin * layer.positions, end * layer.positions, BLOCK):
        last = min(first + BLOCK, end * layer.positions)
        x_rows, y_rows = layer.x_rows[first:last], layer.y_rows[first:last]
        for k in range(len(layer.patch_rows)):
            out, x = layer.partial[mine + k * layer.run :], layer.x[at(layer.patch_rows, k) :]
            multiply(out, layer.filter_rows, layer.deltas, layer.channels, y_rows, x, x_rows, layer.run)


@Operation
def gradient(layer: ConvBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Sum the shards' gradients, and turn them into δw."""
    size = len(layer.patch_rows) * layer.run
    clear(job.gradient, 0, len(layer.taps) * layer.pitch)
    for j in range(len(layer.channels)):
        for i in range(0, size, LANES):
            store(
                job.spare, i, over_shards(layer.partial, j * size + i, len(layer.filters), layer.shard, batch)
            )
        for t in range(len(layer.taps)):
            put(job.gradient, t * layer.pitch + j, at(job.spare, at(layer.places, t)))


@Operation
def refresh_filters(layer: ConvBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    for j in range(len(layer.channels)):
        row = at(layer.filter_rows, j)
        for t in range(begin, end):
            put(layer.filters, row + at(layer.places, t), at(layer.w, t * layer.pitch + j))


def add_conv(plan: Plan, layer: Conv, source: Source, x: Signal) -> Signal:
    buffers, y = add_maps(plan, layer, source, x)
    if plan.optimizer:
        plan.add_backward(Call(shard_gradient, buffers))
    if x.wants_deltas:
        plan.add_backward(Call(backward, buffers))
    return y


def add_maps(
    plan: Plan, layer: Conv, source: Source, x: Signal, pooled: Signal | None = None
) -> tuple[ConvBuffers, Signal]:
    """Add the forward pass, and let the weights learn from the gradients that the shards will leave."""
    height, width, _ = shape = layer.output_shape(x.shape)
    wants_deltas = plan.has_backward(x)
    y = plan.signal(shape, whole_vectors(layer.channels), wants_deltas and not pooled)
    if layer.same:
        x = add_margin(plan, x, layer.size - 1)
    step, run = x.shape[1] * x.pitch, whole_vectors(layer.size * x.pitch)
    patch_row = ((layer.size, x.pitch), (x.shape[2], 1))
    taps = grid((layer.size, step), *patch_row)
    w = add_tensor(plan, source, "weight", y.pitch)
    filters = floats(layer.channels * layer.size * run * wants_deltas)
    buffers = ConvBuffers(
        x=x.values,
        x_deltas=x.deltas,
        x_stride=x.stride,
        x_rows=grid((plan.capacity, x.stride), (height, step), (width, x.pitch)),
        patch_rows=grid((layer.size, step)),
        taps=taps,
        w=w.values,
        w_rows=grid((len(taps), y.pitch)),
        bias=add_bias(plan, source, pooled or y),
        y=y.values,
        deltas=(pooled or y).deltas,
        y_rows=grid((plan.capacity * height * width, y.pitch)),
        positions=height * width,
        pitch=y.pitch,
        channels=grid((layer.channels, 1)),
        run=run,
        filters=filters,
        filter_rows=grid((layer.channels, layer.size * run)),
        places=grid((layer.size, run), *patch_row),
        partial=floats(plan.shards * filters.size * (plan.optimizer is not None)),
        shard=plan.shard,
    )
    plan.reserve(spare=layer.size * run)
    refresh = [Call(refresh_filters, buffers, range(len(taps)), When.STEP_ENDS)] * x.wants_deltas
    if winograd.pays(x, y, layer.size):
        refresh.append(winograd.add_forward(plan, x, y, layer.size, w.values, buffers.bias))
    else:
        plan.forward.append(Call(forward, buffers))
    plan.start += refresh
    if plan.optimizer:
        add_update(plan, Call(gradient, buffers, range(len(taps))), w, *refresh)
    return buffers, y
