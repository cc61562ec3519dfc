"""The first layer in the book's standard BP, one example a step: a pixel's row of weights waits until needed.

    Δ ← μ Δ − η x δ;   w ← w + Δ                                     5.11 and 5.13, with momentum μ

A blank pixel's row is neither read nor has a gradient, but momentum keeps it moving. After k such steps,

    w has moved by (μ + μ² + … + μᵏ) Δ,   and Δ has shrunk to μᵏ Δ.

So a step only notes its δ. When a pixel is next inked, its row takes the step that it still owes and the k
idle ones, exactly, and serves the forward pass while it is in the registers.
"""

from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.optimizers import Tensor
from melonink.engine.kernels.plan import Plan, Signal, floats, grid, whole_vectors
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.sparse import compress
from melonink.engine.kernels.spread import copy_run
from melonink.engine.kernels.vector import add_rows, at, load_rows, pick, put, store_rows, zeros

PERIOD = 256  # steps whose δ is remembered. Then, and when a job ends, every row is brought up to date.
PIECES = 4


@dataclass(frozen=True)
class OnlineBuffers:
    x: Floats
    inputs: Ints  # 0, 1, 2, ...
    count: int  # of inputs
    w: Floats
    last: Floats  # Δ
    bias: Floats
    y: Floats
    deltas: Floats
    pitch: int
    pieces: Ints  # where each vector of units starts in a row
    rate: float
    momentum: float
    history: Floats  # δ for each step of the period
    owed: Floats  # for each row: −η x of the step that it has yet to take
    since: Ints  # and which step that is
    drift: Floats  # 1 + μ + … + μᵏ, at k + 1
    fade: Floats  # μᵏ, likewise


def applies(plan: Plan, x: Signal) -> bool:
    """Only to the first layer: the others' weights are all read by the backward pass."""
    optimizer = plan.optimizer
    plain = optimizer is not None and optimizer.name in ("sgd", "momentum") and not optimizer.weight_decay
    return plain and plan.capacity == 1 and not plan.accumulates and not x.wants_deltas


@Operation
def forward(layer: OnlineBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    copy_run(layer.bias, 0, layer.y, 0, layer.pitch)
    compress(job, layer.x, layer.inputs[:1], layer.inputs)
    rows, now = job.offsets[: at(job.starts, 1)], batch.step % PERIOD
    _catch_up(layer, rows, now, layer.y)
    for entry in range(len(rows)):
        put(layer.owed, at(rows, entry), -batch.rate * layer.rate * at(job.values, entry))
        put(layer.since, at(rows, entry), now)


@Operation
def descend(layer: OnlineBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    now = batch.step % PERIOD
    copy_run(layer.deltas, 0, layer.history, now * layer.pitch, layer.pitch)
    if now == PERIOD - 1 or batch.occasion == When.JOB_ENDS:
        _catch_up(layer, layer.inputs[: layer.count], now + 1, job.spare)
        for t in range(layer.count):
            put(layer.owed, t, 0)
            put(layer.since, t, 0)


@inner
def _catch_up(layer: OnlineBuffers, rows: Ints, now: int, y: Floats) -> None:
    """Move these rows through the steps before `now`, and add x · w over them to y."""
    for k in range(0, len(layer.pieces), PIECES):
        sums = zeros(PIECES, LANES)
        pieces = pick(layer.pieces, k, sums)
        for entry in range(len(rows)):
            t = at(rows, entry)
            row, since = t * layer.pitch, at(layer.since, t)
            step = at(layer.owed, t) * load_rows(layer.history, pieces, since * layer.pitch)
            if layer.momentum and now:
                step += layer.momentum * load_rows(layer.last, pieces, row)
                store_rows(layer.last, pieces, row, at(layer.fade, now - since) * step)
            w = load_rows(layer.w, pieces, row) + at(layer.drift, now - since) * step
            store_rows(layer.w, pieces, row, w)
            sums += at(layer.x, t) * w
        add_rows(y, pieces, 0, sums, len(layer.pieces) - k)


def add_online(plan: Plan, x: Signal, count: int, w: Tensor, bias: Floats, y: Signal) -> None:
    powers = w.momentum ** np.arange(PERIOD)
    buffers = OnlineBuffers(
        x=x.values,
        inputs=grid((x.stride, 1)),
        count=count,
        w=w.values,
        last=w.first,
        bias=bias,
        y=y.values,
        deltas=y.deltas,
        pitch=w.pitch,
        pieces=grid((whole_vectors(y.shape[0]) // LANES, LANES)),
        rate=w.rate,
        momentum=w.momentum,
        history=floats(PERIOD * w.pitch),
        owed=floats(count),
        since=np.zeros(count, np.int32),
        drift=np.array([0, *powers.cumsum()], np.float32),
        fade=np.array([0, *powers], np.float32),
    )
    plan.reserve(entries=x.stride, starts=1, spare=w.pitch)
    plan.forward.append(Call(forward, buffers))
    plan.updates.append([Call(descend, buffers, range(1))])
