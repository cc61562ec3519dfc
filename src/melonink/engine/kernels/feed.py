"""Carrying a batch's examples from the job into the network, and the outcomes back."""

import math
from dataclasses import dataclass

from melonink.engine.jit import LANES
from melonink.engine.kernels.loss import Output
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.spread import copy_run
from melonink.engine.kernels.vector import at, load, prefetch, put, store


@dataclass(frozen=True)
class Input:
    x: Floats
    stride: int
    size: int
    labels: Ints


@Operation
def fetch(into: Input, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Pixels stay bytes until here. The next example is on its way from memory while this one is used."""
    for n in range(begin, end):
        example = at(job.order, batch.first + n)
        start, to, whole = example * into.size, n * into.stride, into.size // LANES * LANES
        put(into.labels, n, at(job.labels, example))
        following = at(job.order, min(batch.first + n + 1, len(job.order) - 1)) * into.size
        if len(job.features):
            for i in range(following, following + into.size, 16):
                prefetch(job.features, i)
            copy_run(job.features, start, into.x, to, into.size)
            continue
        for i in range(following, following + into.size, 64):
            prefetch(job.pixels, i)
        for i in range(0, whole, LANES):
            store(into.x, to + i, load(job.pixels, start + i) * (1 / 255))
        for i in range(whole, into.size):
            put(into.x, to + i, at(job.pixels, start + i) * (1 / 255))


@Operation
def report(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    for n in range(begin, end):
        put(job.losses, batch.first + n, at(out.losses, n))
        put(job.answers, batch.first + n, at(out.answers, n))


def add_feed(plan: Plan, x: Signal, out: Output) -> None:
    plan.forward.insert(0, Call(fetch, Input(x.values, x.stride, math.prod(x.shape), out.labels)))
    plan.forward.append(Call(report, out))
