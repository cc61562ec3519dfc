"""A convolution and the max pooling after it, as one layer.

Forward, the convolution's output never leaves the cache. Backward, only one position in each window gets a
gradient, and after a ReLU not even half of those: so the formulas of `conv` are summed over a list of these
winners, which is about an eighth of the work.
"""

from dataclasses import dataclass

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.conv import ConvBuffers, add_filters
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, Source, floats, grid, whole_vectors
from melonink.engine.kernels.pool import take_maxima, windows
from melonink.engine.kernels.products import clear, fill_rows, multiply, multiply_sparse
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import at, load, put, store
from melonink.engine.layers import Conv, Pool


@dataclass(frozen=True)
class ConvPoolBuffers(ConvBuffers):
    """Here y and its deltas are the pooled ones."""

    corners: Ints
    window: Ints
    winners: Floats
    pieces: Ints  # where each vector of a patch is in x, from the patch's start
    filter_pieces: Ints  # and where it is in a filter
    block: int  # examples whose x stays in the cache


@Operation
def forward(layer: ConvPoolBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    maps, rows = job.spare, layer.y_rows[: layer.positions]
    for n in range(begin, end):
        x_rows = layer.x_rows[n * layer.positions : (n + 1) * layer.positions]
        fill_rows(maps, rows, layer.bias)
        multiply(maps, rows, layer.x, x_rows, layer.taps, layer.w, layer.w_rows, layer.pitch)
        start = n * len(layer.corners) * layer.pitch
        take_maxima(maps, layer.corners, layer.window, layer.pitch, layer.y[start:], layer.winners[start:])


@Operation
def backward(layer: ConvPoolBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Both the shard's gradient, if the layer learns, and δx, if it is wanted."""
    partial = layer.partial[begin // layer.shard * len(layer.filters) :][: len(layer.filters)]
    clear(partial, 0, len(partial))
    for first in range(begin, end, layer.block):
        last = min(first + layer.block, end)
        _list_winners(layer, job, first, last)
        if len(partial):
            multiply_sparse(partial, layer.filter_rows, job, layer.x, layer.pieces, layer.filter_pieces)
        if len(layer.x_deltas):
            clear(layer.x_deltas, first * layer.x_stride, last * layer.x_stride)
            _add_filters(layer, job)


@inner
def _list_winners(layer: ConvPoolBuffers, job: Job, begin: int, end: int) -> None:
    """For each channel, list the deltas that are not zero, each with the start of its patch."""
    count = 0
    for j in range(len(layer.channels)):
        put(job.starts, j, count)
        for n in range(begin, end):
            start, patches = n * len(layer.corners) * layer.pitch + j, n * layer.positions
            for q in range(len(layer.corners)):
                delta = at(layer.deltas, start + q * layer.pitch)
                put(job.values, count, delta)
                put(
                    job.offsets,
                    count,
                    at(layer.x_rows, patches + int(at(layer.winners, start + q * layer.pitch))),
                )
                count += delta != 0
    put(job.starts, len(layer.channels), count)


@inner
def _add_filters(layer: ConvPoolBuffers, job: Job) -> None:
    """Add each winner's delta, times its channel's filter, to its patch of δx."""
    for j in range(len(layer.channels)):
        row = at(layer.filter_rows, j)
        for entry in range(at(job.starts, j), at(job.starts, j + 1)):
            delta, patch = at(job.values, entry), at(job.offsets, entry)
            for k in range(len(layer.pieces)):
                i = patch + at(layer.pieces, k)
                store(
                    layer.x_deltas, i, load(layer.x_deltas, i) + delta * load(layer.filters, row + k * LANES)
                )


def add_conv_pool(plan: Plan, conv: Conv, pool: Pool, source: Source, x: Signal) -> Signal:
    maps = conv.output_shape(x.shape)
    wants_deltas = x.wants_deltas or plan.optimizer is not None
    y = plan.signal(pool.output_shape(maps), whole_vectors(conv.channels), wants_deltas)
    common = add_filters(plan, conv, source, x, y)
    corners, window = windows(maps, pool.size)
    pieces = (common.patch_rows[:, None] + grid((common.run // LANES, LANES))).ravel()
    buffers = ConvPoolBuffers(
        **vars(common),
        corners=corners,
        window=window,
        winners=floats(y.values.size),
        pieces=pieces,
        filter_pieces=grid((len(pieces), LANES)),
        block=max(1, 6000 // max(common.x_stride, y.stride)),
    )
    plan.reserve(spare=common.positions * y.pitch, entries=buffers.block * y.stride, starts=conv.channels)
    plan.forward.append(Call(forward, buffers))
    if wants_deltas:
        plan.add_backward(Call(backward, buffers))
    return y
