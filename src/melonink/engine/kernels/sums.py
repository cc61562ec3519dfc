"""Sums over a whole batch. Each shard sums its own examples, and the shards are then added in order."""

from dataclasses import dataclass

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.optimizers import Tensor, add_tensor, add_update
from melonink.engine.kernels.plan import Plan, Signal, Source, floats
from melonink.engine.kernels.products import clear
from melonink.engine.kernels.record import Floats
from melonink.engine.kernels.vector import Vector, load, store, zeros


@dataclass(frozen=True)
class ChannelSums:
    addends: Floats  # [example][position][channel]
    partial: Floats  # [shard][channel]
    pitch: int
    stride: int
    shard: int


@inner
def over_shards(partial: Floats, i: int, size: int, shard: int, batch: Batch) -> Vector:
    """The sum of the vectors at `i` in the partial sums of all shards, which are `size` apart."""
    result = zeros()
    for s in range((batch.count + shard - 1) // shard):
        result += load(partial, s * size + i)
    return result


@Operation
def sum_shard(sums: ChannelSums, batch: Batch, job: Job, begin: int, end: int) -> None:
    mine = begin // sums.shard * sums.pitch
    clear(sums.partial, mine, mine + sums.pitch)
    for start in range(
        begin * sums.stride, end * sums.stride, 16 * sums.pitch
    ):  # rows that stay in the cache
        stop = min(start + 16 * sums.pitch, end * sums.stride)
        for j in range(0, sums.pitch, LANES):
            result = load(sums.partial, mine + j)
            for i in range(start + j, stop, sums.pitch):
                result += load(sums.addends, i)
            store(sums.partial, mine + j, result)


@Operation
def sum_batch(sums: ChannelSums, batch: Batch, job: Job, begin: int, end: int) -> None:
    for j in range(0, sums.pitch, LANES):
        store(job.gradient, j, over_shards(sums.partial, j, sums.pitch, sums.shard, batch))


def add_summed_update(plan: Plan, tensor: Tensor, y: Signal, rows: int = 1) -> ChannelSums:
    """Let a tensor with a column for each channel learn from partial sums that the shards will leave."""
    size = rows * y.pitch
    sums = ChannelSums(y.deltas, floats(plan.shards * size), size, y.stride, plan.shard)
    if plan.optimizer:
        add_update(plan, Call(sum_batch, sums, range(rows)), tensor)
    return sums


def add_bias(plan: Plan, source: Source, y: Signal) -> Floats:
    """A bias adds to every output of its channel, so its gradient is the sum of their deltas (5.12)."""
    bias = add_tensor(plan, source, "bias", y.pitch)
    if plan.optimizer:
        plan.add_backward(Call(sum_shard, add_summed_update(plan, bias, y)))
    return bias.values
