"""The dense layer in the book's standard BP, one example a step: a row of weights waits until it is needed.

    Δ ← μ Δ − η x δ;   w ← w + Δ                                     5.11 and 5.13, with momentum μ

A blank pixel's row is neither read nor has a gradient, but momentum keeps it moving. After k such steps,

    w has moved by (μ + μ² + … + μᵏ) Δ,   and Δ has shrunk to μᵏ Δ.

So a step only notes its δ. When a pixel is next inked, its row takes the step that it still owes and the k
idle ones, exactly, and serves the forward pass while it is in the registers. Later layers need all their
rows for the backward pass, so theirs wait for one step only.
"""

from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.dense import DenseBuffers, add_weights, dense_output
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.optimizers import add_tensor, add_update
from melonink.engine.kernels.plan import Plan, Signal, Source, floats, grid
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.sparse import compress
from melonink.engine.kernels.spread import copy_run
from melonink.engine.kernels.vector import (
    Vector,
    add_rows,
    at,
    load,
    load_rows,
    pick,
    put,
    store,
    store_rows,
    zeros,
)
from melonink.engine.layers import Dense

PERIOD = 256  # steps whose δ is remembered. Then, and when a job ends, every row is brought up to date.
MANY, FEW = 4, 16 // LANES  # vectors of a row at a time; the ten digits fit in a few


@dataclass(frozen=True)
class OnlineBuffers(DenseBuffers):
    inputs: Ints  # 0, 1, 2, ...
    last: Floats  # Δ
    gradient: Floats
    rate: float
    momentum: float
    history: Floats  # δ for each step of the period
    owed: Floats  # for each row: −η x of the step that it has yet to take
    since: Ints  # and which step that is
    drift: Floats  # 1 + μ + … + μᵏ, at k + 1
    fade: Floats  # μᵏ, likewise


@Operation
def forward(layer: OnlineBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    rows = layer.inputs[: len(layer.taps)] if len(layer.x_deltas) else job.offsets[: _list_ink(layer, job)]
    copy_run(layer.bias, 0, layer.y, 0, layer.pitch)
    _catch_up(layer, rows, batch.step % PERIOD, np.float32(-batch.rate * layer.rate), layer.y)


@Operation
def note_deltas(layer: OnlineBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """They are also the gradient of the bias, for the optimizer."""
    now, count = batch.step % PERIOD, len(layer.taps)
    copy_run(layer.deltas, 0, layer.history, now * layer.pitch, layer.pitch)
    copy_run(layer.deltas, 0, job.gradient, 0, layer.pitch)
    if now == PERIOD - 1 or batch.occasion == When.JOB_ENDS:
        _catch_up(layer, layer.inputs[:count], now + 1, np.float32(0), job.spare)
        for t in range(count):
            put(layer.since, t, 0)
    if batch.occasion == When.JOB_ENDS:  # the gradient itself is needed only to show it
        for t in range(count):
            for j in range(0, layer.pitch, LANES):
                store(layer.gradient, t * layer.pitch + j, at(layer.x, t) * load(layer.deltas, j))


@inner
def _list_ink(layer: OnlineBuffers, job: Job) -> int:
    """Put the inputs that are not zero into the job's offsets, and count them."""
    compress(job, layer.x, layer.x_rows, layer.inputs)
    count = at(job.starts, 1)
    while count and at(job.offsets, count - 1) >= len(layer.taps):  # it only fills up the last vector
        count -= 1
    return int(count)


@inner
def _catch_up(layer: OnlineBuffers, rows: Ints, now: int, rate: np.float32, y: Floats) -> None:
    """Move these rows through the steps before `now`, add x · w over them to y, and note what they owe."""
    k = 0
    while len(layer.pieces) - k > FEW:
        _catch_up_pieces(zeros(MANY, LANES), k, k + MANY, layer, rows, now, rate, y)
        k += MANY
    if k < len(layer.pieces):
        _catch_up_pieces(zeros(FEW, LANES), k, k + FEW, layer, rows, now, rate, y)


@inner
def _catch_up_pieces(
    sums: Vector, k: int, end: int, layer: OnlineBuffers, rows: Ints, now: int, rate: np.float32, y: Floats
) -> None:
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
        if end >= len(layer.pieces):
            put(layer.owed, t, rate * at(layer.x, t))
            put(layer.since, t, now)
    add_rows(y, pieces, 0, sums, len(layer.pieces) - k)


def applies(plan: Plan, x: Signal) -> bool:
    optimizer = plan.optimizer
    plain = optimizer is not None and optimizer.name in ("sgd", "momentum") and not optimizer.weight_decay
    no_gaps = x.positions == 1 or x.pitch == x.shape[-1]
    return plain and no_gaps and plan.capacity == 1 and not plan.accumulates


def add_online(plan: Plan, layer: Dense, source: Source, x: Signal) -> Signal:
    y = dense_output(plan, layer, x)
    bias = add_tensor(plan, source, "bias", y.pitch)
    common, w = add_weights(plan, source, x, y, bias.values)
    powers = w.momentum ** np.arange(PERIOD)
    buffers = OnlineBuffers(
        **vars(common),
        inputs=grid((len(common.slots), 1)),
        last=w.first,
        gradient=w.gradient,
        rate=w.rate,
        momentum=w.momentum,
        history=floats(PERIOD * y.pitch),
        owed=floats(len(common.taps)),
        since=np.zeros(len(common.taps), np.int32),
        drift=np.array([0, *powers.cumsum()], np.float32),
        fade=np.array([0, *powers], np.float32),
    )
    plan.reserve(entries=len(common.slots), starts=1, spare=y.pitch)
    plan.forward.append(Call(forward, buffers))
    add_update(plan, Call(note_deltas, buffers, range(1)), bias)
    return y
