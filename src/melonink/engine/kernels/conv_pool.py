"""The backward pass of a convolution and of the max pooling after it, as one layer.

Only one position in each window gets a gradient, and after a ReLU only about half of those: so the formulas
of `conv` are summed over a list of these winners, which is about an eighth of the work.
"""

from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.conv import ConvBuffers, add_maps
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, Source, grid, whole_vectors
from melonink.engine.kernels.pool import add_maxima
from melonink.engine.kernels.products import clear
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.sparse import gather, scatter
from melonink.engine.kernels.vector import at, put
from melonink.engine.layers import Conv, Pool


@dataclass(frozen=True)
class ConvPoolBuffers(ConvBuffers):
    """Here the deltas are the pooled ones."""

    windows: int  # of one example
    winners: Floats
    pieces: Ints  # where each vector of a patch is in x, from the patch's start
    filter_pieces: Ints  # and where it is in a filter
    block: int  # examples whose x stays in the cache


@Operation
def backward(layer: ConvPoolBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Both the shard's gradient, if the layer learns, and δx, if it is wanted."""
    partial = layer.partial[begin // layer.shard * len(layer.filters) :][: len(layer.filters)]
    clear(partial, 0, len(partial))
    for first in range(begin, end, layer.block):
        last = min(first + layer.block, end)
        _list_winners(layer, job, first, last)
        if len(partial):
            gather(partial, layer.filter_rows, layer.filter_pieces, job, layer.x, layer.pieces)
        if len(layer.x_deltas):
            clear(layer.x_deltas, first * layer.x_stride, last * layer.x_stride)
            scatter(layer.x_deltas, layer.pieces, job, layer.filters, layer.filter_rows, layer.filter_pieces)


@inner
def _list_winners(layer: ConvPoolBuffers, job: Job, begin: int, end: int) -> None:
    """For each channel, list the deltas that are not zero, each with the start of its patch."""
    count = 0
    for j in range(len(layer.channels)):
        put(job.starts, j, count)
        for n in range(begin, end):
            for q in range(layer.windows):
                i = (n * layer.windows + q) * layer.pitch + j
                put(job.values, count, at(layer.deltas, i))
                put(job.offsets, count, at(layer.x_rows, n * layer.positions + int(at(layer.winners, i))))
                count += at(layer.deltas, i) != 0
    put(job.starts, len(layer.channels), count)


def add_conv_pool(plan: Plan, conv: Conv, pool: Pool, source: Source, x: Signal) -> Signal:
    shape = pool.output_shape(conv.output_shape(x.shape))
    y = plan.signal(shape, whole_vectors(conv.channels), plan.has_backward(x))
    common, maps = add_maps(plan, conv, source, x, y)
    # Column by column: neighboring winners then add to different places, and need not wait for each other.
    run = grid((common.run // LANES, LANES))
    buffers = ConvPoolBuffers(
        **vars(common),
        windows=y.positions,
        winners=add_maxima(plan, pool, maps, y).winners,
        pieces=np.add.outer(run, common.patch_rows).ravel(),
        filter_pieces=np.add.outer(run, grid((conv.size, common.run))).ravel(),
        block=max(1, 9500 // max(common.x_stride, y.stride)),
    )
    plan.reserve(entries=buffers.block * y.stride, starts=conv.channels)
    if y.wants_deltas:
        plan.add_backward(Call(backward, buffers))
    return y
