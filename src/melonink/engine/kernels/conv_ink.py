"""A convolution of the picture itself, with the max pooling after it, if any. Blank paper costs no time.

Forward, the formula of `conv` is worked out for the windows that see any ink; elsewhere the output is the
bias. A patch is so small that sums and maxima never leave the registers. The gradient is summed over the
inked pixels i, each of which was tap t of the patch at i − t:

    δw[t, j] = Σ_i x[i] · δ[i − t, j]
"""

from dataclasses import dataclass

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.optimizers import add_tensor
from melonink.engine.kernels.plan import Plan, Signal, Source, floats, grid, whole_vectors
from melonink.engine.kernels.pool import windows
from melonink.engine.kernels.products import GROUP, clear, fill_rows
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.sparse import compress, gather
from melonink.engine.kernels.spread import add_margin
from melonink.engine.kernels.sums import add_bias, add_summed_update
from melonink.engine.kernels.vector import (
    absolute,
    at,
    load,
    load_column,
    pick,
    put,
    store,
    store_rows,
    where,
    zeros,
)
from melonink.engine.layers import Conv, Pool


@dataclass(frozen=True)
class InkBuffers:
    x: Floats
    x_stride: int
    width: int
    reach: int  # the side of the square that one window sees
    corners: Ints  # where each window starts in the picture
    window: Ints  # where its patches start, from there
    taps: Ints  # where each t is, from a patch's start
    w: Floats
    w_rows: Ints
    bias: Floats
    y: Floats
    y_stride: int
    y_rows: Ints  # where each window's output is within an example
    deltas: Floats
    winners: Floats  # like y: which patch of the window gave the maximum. Empty if nothing needs to know.
    pitch: int  # of w and y
    lead: int  # the positions that the map of δ has before the picture's first
    pixels: Ints  # where each pixel is in that map, but for the lead
    behind: Ints  # where δ[i − t] is, from there
    partial: Floats  # each shard's gradient
    shard: int


@Operation
def forward(layer: InkBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    zero = zeros(GROUP, LANES)
    for n in range(begin, end):
        x, start = layer.x[n * layer.x_stride :], n * layer.y_stride
        corners, y_rows = _inked_windows(layer, job, x)
        fill_rows(layer.y[start:], layer.y_rows, layer.bias)
        for q in range(0, len(corners), GROUP):
            patches, rows = pick(corners, q, zero), pick(y_rows, q, zero)
            for j in range(0, layer.pitch, LANES):
                best, winner = zero, zero
                for k in range(len(layer.window)):
                    sums, shifted = zero + load(layer.bias, j), x[at(layer.window, k) :]
                    for t in range(len(layer.taps)):
                        sums += load_column(shifted, patches, at(layer.taps, t)) * load(
                            layer.w, t * layer.pitch + j
                        )
                    if k == 0:
                        best = sums
                    else:
                        best, winner = where(sums > best, sums, best), where(sums > best, k, winner)
                store_rows(layer.y, rows, start + j, best)
                if len(layer.winners):
                    store_rows(layer.winners, rows, start + j, winner)


@Operation
def shard_gradient(layer: InkBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """δ is spread over a map with the picture's rows, one vector of channels at a time, and zeros around."""
    size, deltas = len(layer.taps) * layer.pitch, job.spare
    partial = layer.partial[begin // layer.shard * size :]
    clear(partial, 0, size)
    clear(deltas, 0, (layer.lead + layer.x_stride) * LANES)
    for n in range(begin, end):
        compress(job, layer.x[n * layer.x_stride :], layer.w_rows[:1], layer.pixels)
        for j in range(0, layer.pitch, LANES):
            for q in range(len(layer.corners)):
                i, corner = n * layer.y_stride + q * layer.pitch + j, layer.lead + at(layer.corners, q)
                delta, winner = (
                    load(layer.deltas, i),
                    load(layer.winners, i) if len(layer.winners) else zeros(),
                )
                for k in range(len(layer.window)):
                    store(deltas, (corner + at(layer.window, k)) * LANES, where(winner == k, delta, 0))
            gather(partial[j:], layer.w_rows[:1], layer.w_rows, job, deltas, layer.behind)


@inner
def _inked_windows(layer: InkBuffers, job: Job, x: Floats) -> tuple[Ints, Ints]:
    """The `corners` and `y_rows` of the windows that are not blank."""
    ink, last = job.spare, at(layer.corners, len(layer.corners) - 1)
    for i in range(0, last + layer.reach, LANES):  # sum the ink downwards from each pixel
        below = zeros()
        for row in range(layer.reach):
            below += absolute(load(x, i + row * layer.width))
        store(ink, i, below)
    for i in range(0, last + 1, LANES):  # and those sums to the right
        beside = zeros()
        for column in range(layer.reach):
            beside += load(ink, i + column)
        store(ink, i, beside)
    corners, y_rows, count = job.starts, job.offsets, 0
    for q in range(len(layer.corners)):
        put(corners, count, at(layer.corners, q))  # kept only if the count moves on: no branch to guess wrong
        put(y_rows, count, at(layer.y_rows, q))
        count += at(ink, at(layer.corners, q)) != 0
    return corners[:count], y_rows[:count]


def applies(x: Signal) -> bool:
    return x.pitch == 1 and not x.wants_deltas


def add_conv_ink(plan: Plan, conv: Conv, pool: Pool, source: Source, x: Signal) -> Signal:
    maps, learns = conv.output_shape(x.shape), plan.optimizer is not None
    y = plan.signal(pool.output_shape(maps), whole_vectors(conv.channels), learns)
    if conv.same:
        x = add_margin(plan, x, conv.size - 1)
    width, w = x.shape[1], add_tensor(plan, source, "weight", y.pitch)
    corners, window = windows(maps, pool.size, width)
    taps = grid((conv.size, width), (conv.size, 1))
    buffers = InkBuffers(
        x=x.values,
        x_stride=x.stride,
        width=width,
        reach=conv.size + pool.size - 1,
        corners=corners,
        window=window,
        taps=taps,
        w=w.values,
        w_rows=grid((conv.size**2, y.pitch)),
        bias=add_bias(plan, source, y),
        y=y.values,
        y_stride=y.stride,
        y_rows=grid((len(corners), y.pitch)),
        deltas=y.deltas,
        winners=floats(y.values.size * (learns and pool.size > 1)),
        pitch=y.pitch,
        lead=int(taps[-1]),
        pixels=grid((x.stride, LANES)),
        behind=(taps[-1] - taps) * LANES,
        partial=add_summed_update(plan, w, y, rows=conv.size**2).partial,
        shard=plan.shard,
    )
    plan.reserve(spare=(buffers.lead + x.stride) * LANES, entries=x.stride, starts=len(corners))
    plan.forward.append(Call(forward, buffers))
    if learns:
        plan.add_backward(Call(shard_gradient, buffers))
    return y
