"""Batch normalization (Ioffe and Szegedy, 2015), for each channel, over the m values that it has in a batch.

    forward         x̂ = (x − mean) / √(variance + ε),   y = scale · x̂ + shift
    gradient        δshift = Σ δ,   δscale = Σ δ x̂
    backward        δx = scale / √(variance + ε) · (δ − δshift / m − x̂ δscale / m)

Training measures the mean and the variance on the batch, so the shards must wait for each other, once in each
direction. Recognition uses running averages, which are constants: the last two terms of δx are then zero.
"""

from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES
from melonink.engine.kernels.activation import Elementwise, output_like
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.optimizers import add_tensor
from melonink.engine.kernels.plan import Plan, Signal, Source, floats
from melonink.engine.kernels.products import clear
from melonink.engine.kernels.record import Floats
from melonink.engine.kernels.sums import add_summed_update, over_shards
from melonink.engine.kernels.vector import load, sqrt, store, zeros
from melonink.engine.layers import BatchNorm

EPSILON = BatchNorm.EPSILON
FORGETTING = 0.1  # the weight of the latest batch in the running averages
BLOCK = 32  # positions that stay in the cache while their channels are gone through


@dataclass(frozen=True)
class BatchNormBuffers(Elementwise):
    pitch: int
    positions: int
    shard: int
    scale: Floats
    shift: Floats
    running_mean: Floats
    running_variance: Floats
    # The rest are [shard][channel].
    sums: Floats
    spreads: Floats  # the sum of squares about the shard's own mean, which loses no digits
    mean: Floats  # of the whole batch: each shard keeps a copy
    sharpness: Floats  # 1 / √(variance + ε), likewise
    shift_gradient: Floats
    scale_gradient: Floats


@Operation
def measure_shard(layer: BatchNormBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Sums x − x₀ and its square, where x₀ is the channel's first value, and then moves them to the mean."""
    mine, first, last = begin // layer.shard * layer.pitch, begin * layer.stride, end * layer.stride
    clear(layer.sums, mine, mine + layer.pitch)
    clear(layer.spreads, mine, mine + layer.pitch)
    for start in range(first, last, BLOCK * layer.pitch):
        for c in range(0, layer.pitch, LANES):
            origin, sums, squares = load(layer.x, first + c), zeros(), zeros()
            for i in range(start + c, min(start + BLOCK * layer.pitch, last), layer.pitch):
                x = load(layer.x, i) - origin
                sums, squares = sums + x, squares + x * x
            store(layer.sums, mine + c, load(layer.sums, mine + c) + sums)
            store(layer.spreads, mine + c, load(layer.spreads, mine + c) + squares)
    m = (end - begin) * layer.positions
    for c in range(0, layer.pitch, LANES):
        sums = load(layer.sums, mine + c)
        store(layer.spreads, mine + c, load(layer.spreads, mine + c) - sums * sums / m)
        store(layer.sums, mine + c, sums + m * load(layer.x, first + c))


@Operation
def measure_batch(layer: BatchNormBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    mine, m = begin // layer.shard * layer.pitch, batch.count * layer.positions
    for c in range(0, layer.pitch, LANES):
        mean = over_shards(layer.sums, c, layer.pitch, layer.shard, batch) / m
        spread = over_shards(layer.spreads, c, layer.pitch, layer.shard, batch)
        for first in range(0, batch.count, layer.shard):  # add the spread between the shards' means
            size = min(layer.shard, batch.count - first) * layer.positions
            apart = load(layer.sums, first // layer.shard * layer.pitch + c) / size - mean
            spread += size * apart * apart
        store(layer.mean, mine + c, mean)
        store(layer.sharpness, mine + c, 1 / sqrt(spread / m + EPSILON))
        if begin == 0 and m > 1:
            old_mean, old_variance = load(layer.running_mean, c), load(layer.running_variance, c)
            store(layer.running_mean, c, old_mean + FORGETTING * (mean - old_mean))
            store(layer.running_variance, c, old_variance + FORGETTING * (spread / (m - 1) - old_variance))


@Operation
def forward(layer: BatchNormBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    mine = begin // layer.shard * layer.pitch
    for row in range(begin * layer.stride, end * layer.stride, layer.pitch):
        for c in range(0, layer.pitch, LANES):
            x_hat = (load(layer.x, row + c) - load(layer.mean, mine + c)) * load(layer.sharpness, mine + c)
            store(layer.y, row + c, load(layer.scale, c) * x_hat + load(layer.shift, c))


@Operation
def shard_gradient(layer: BatchNormBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    mine, last = begin // layer.shard * layer.pitch, end * layer.stride
    clear(layer.shift_gradient, mine, mine + layer.pitch)
    clear(layer.scale_gradient, mine, mine + layer.pitch)
    for start in range(begin * layer.stride, last, BLOCK * layer.pitch):
        for c in range(0, layer.pitch, LANES):
            mean, sharpness = load(layer.mean, mine + c), load(layer.sharpness, mine + c)
            shift, scale = load(layer.shift_gradient, mine + c), load(layer.scale_gradient, mine + c)
            for i in range(start + c, min(start + BLOCK * layer.pitch, last), layer.pitch):
                delta = load(layer.deltas, i)
                shift, scale = shift + delta, scale + delta * ((load(layer.x, i) - mean) * sharpness)
            store(layer.shift_gradient, mine + c, shift)
            store(layer.scale_gradient, mine + c, scale)


@Operation
def backward(layer: BatchNormBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    mine, m = begin // layer.shard * layer.pitch, batch.count * layer.positions
    shifts, scales = job.spare, job.spare[layer.pitch :]
    for c in range(0, layer.pitch, LANES):
        store(shifts, c, over_shards(layer.shift_gradient, c, layer.pitch, layer.shard, batch) / m)
        store(scales, c, over_shards(layer.scale_gradient, c, layer.pitch, layer.shard, batch) / m)
    for row in range(begin * layer.stride, end * layer.stride, layer.pitch):
        for c in range(0, layer.pitch, LANES):
            sharpness = load(layer.sharpness, mine + c)
            x_hat = (load(layer.x, row + c) - load(layer.mean, mine + c)) * sharpness
            delta = load(layer.deltas, row + c) - load(shifts, c) - x_hat * load(scales, c)
            store(layer.x_deltas, row + c, load(layer.scale, c) * sharpness * delta)


def add_batchnorm(plan: Plan, layer: BatchNorm, source: Source, x: Signal) -> Signal:
    # A backward pass needs x again, so only without one may y take its place.
    y = plan.signal(x.shape, x.pitch, True) if plan.has_backward(x) else output_like(plan, x)
    scale, shift = (add_tensor(plan, source, name, x.pitch) for name in ("scale", "shift"))
    mean, variance = (
        add_tensor(plan, source, name, x.pitch, learns=False).values for name in ("mean", "variance")
    )
    buffers = BatchNormBuffers(
        **vars(Elementwise(x.values, x.deltas, y.values, y.deltas, x.stride)),
        pitch=x.pitch,
        positions=x.positions,
        shard=plan.shard,
        scale=scale.values,
        shift=shift.values,
        running_mean=mean,
        running_variance=variance,
        sums=floats(plan.shards * x.pitch),
        spreads=floats(plan.shards * x.pitch),
        mean=np.tile(mean, plan.shards),
        sharpness=np.tile(1 / np.sqrt(variance + np.float32(EPSILON)), plan.shards),
        shift_gradient=add_summed_update(plan, shift, y).partial,
        scale_gradient=add_summed_update(plan, scale, y).partial,
    )
    plan.reserve(spare=2 * x.pitch)
    if x.wants_deltas:
        plan.add_backward(Call(backward, buffers, after_all=True))
    if plan.optimizer:
        plan.forward += [Call(measure_shard, buffers), Call(measure_batch, buffers, after_all=True)]
        plan.add_backward(Call(shard_gradient, buffers))
    plan.forward.append(Call(forward, buffers))
    return y
