"""The book's standard BP, one example a step, in which a blank pixel's row of weights is never touched.

Such a row has no gradient, but momentum keeps it moving. After k idle steps,

    w has moved by (μ + μ² + … + μᵏ) Δ,   and Δ has shrunk to μᵏ Δ,

so the row is left as it is and caught up, exactly, when its pixel is next inked.
"""

from dataclasses import dataclass, replace

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.optimizers import Tensor, flush, keep_gradient
from melonink.engine.kernels.plan import Plan, Signal, grid, whole_vectors
from melonink.engine.kernels.products import multiply_sparse
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import at, load, put, store

MOST_STEPS = 1 << 14
"""In one job. At its end, every row is caught up."""


@dataclass(frozen=True)
class OnlineBuffers:
    x: Floats
    taps: Ints
    w: Floats
    last: Floats  # Δ
    y: Floats
    deltas: Floats
    pitch: int
    pieces: Ints
    rate: float
    momentum: float
    moved: Ints  # for each row, the steps of this job that it has caught up with
    drift: Floats  # μ + … + μᵏ for each k
    fade: Floats  # μᵏ
    lazy: int  # only the first layer is: the others' weights are all read by the backward pass
    active: Ints  # the rows in use


def applies(plan: Plan) -> bool:
    optimizer = plan.optimizer
    plain = optimizer is not None and optimizer.name in ("sgd", "momentum") and not optimizer.weight_decay
    return plain and plan.capacity == 1 and not plan.accumulates


@Operation
def add_drift(layer: OnlineBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Correct the forward pass, whose inputs are still listed in the job, for the rows that lag."""
    for entry in range(job.starts[1]):
        idle = batch.step - at(layer.moved, np.uint32(at(job.offsets, entry)) // np.uint32(layer.pitch))
        put(job.values, entry, at(job.values, entry) * at(layer.drift, idle))
    multiply_sparse(layer.y, layer.pieces[:1], job, layer.last, layer.pieces, layer.pieces)


@Operation
def descend(layer: OnlineBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Δ ← μ Δ − η x δ;  w ← w + Δ  (5.11 and 5.13)"""
    every_row = layer.momentum != 0 and (not layer.lazy or batch.occasion == When.JOB_ENDS)
    count = 0
    for t in range(begin, end):
        put(layer.active, count, t)
        count += every_row | (at(layer.x, at(layer.taps, t)) != 0)
    for entry in range(count):
        t = at(layer.active, entry)
        _move_row(layer, batch, t, -batch.rate * layer.rate * at(layer.x, at(layer.taps, t)))
    if batch.occasion == When.JOB_ENDS:
        layer.moved[:] = 0


@inner
def _move_row(layer: OnlineBuffers, batch: Batch, t: int, factor: float) -> None:
    row, width = t * layer.pitch, len(layer.pieces) * LANES
    if layer.momentum == 0:
        for j in range(0, width, LANES):
            store(layer.w, row + j, load(layer.w, row + j) + factor * load(layer.deltas, j))
        return
    idle = batch.step - at(layer.moved, t)
    drift, fade = at(layer.drift, idle), at(layer.fade, idle + 1)
    put(layer.moved, t, batch.step + 1)
    for j in range(0, width, LANES):
        last = load(layer.last, row + j)
        step = flush(fade * last + factor * load(layer.deltas, j))
        store(layer.last, row + j, step)
        store(layer.w, row + j, load(layer.w, row + j) + drift * last + step)


def add_online(plan: Plan, x: Signal, taps: Ints, w: Tensor, y: Signal, gradients: list[Call]) -> None:
    """Let a dense layer, whose forward pass was just added, learn one example at a time."""
    powers = w.momentum ** np.arange(MOST_STEPS + 1.0)
    buffers = OnlineBuffers(
        x=x.values,
        taps=taps,
        w=w.values,
        last=w.first,
        y=y.values,
        deltas=y.deltas,
        pitch=w.pitch,
        pieces=grid((whole_vectors(y.shape[0]) // LANES, LANES)),
        rate=w.rate,
        momentum=w.momentum,
        moved=np.zeros(len(taps), np.int32),
        drift=(powers.cumsum() - 1).astype(np.float32),
        fade=np.where(powers > 1e-12, powers, 0).astype(np.float32),
        lazy=not x.wants_deltas,
        active=np.zeros(len(taps), np.int32),
    )
    if buffers.lazy and w.momentum:
        plan.forward.append(Call(add_drift, buffers))
    plan.updates.append([Call(descend, buffers, range(len(taps)))])
    for call in gradients:  # the gradient itself is needed only to show it
        plan.reserve(gradient=len(call.rows or ()) * w.pitch)
        plan.updates.append(
            [replace(call, when=When.JOB_ENDS), Call(keep_gradient, w, call.rows, When.JOB_ENDS)]
        )
