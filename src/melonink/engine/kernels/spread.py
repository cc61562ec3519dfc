"""Copying a signal into a roomier layout: inside a margin of zeros, or with a whole vector for each pixel."""

from dataclasses import dataclass

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, grid
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import at, load, put, store


@dataclass(frozen=True)
class Copy:
    source: Floats
    source_runs: Ints  # where each run starts, for every example
    target: Floats
    target_runs: Ints
    runs: int  # of one example
    length: int


@Operation
def copy(layer: Copy, batch: Batch, job: Job, begin: int, end: int) -> None:
    for run in range(begin * layer.runs, end * layer.runs):
        copy_run(
            layer.source, at(layer.source_runs, run), layer.target, at(layer.target_runs, run), layer.length
        )


@inner
def copy_run(source: Floats, start: int, target: Floats, to: int, length: int) -> None:
    if length < LANES:
        for i in range(length):
            put(target, to + i, at(source, start + i))
    else:
        for i in range(0, length, LANES):
            i = min(i, length - LANES)  # the last vector overlaps the one before
            store(target, to + i, load(source, start + i))


def add_margin(plan: Plan, x: Signal, margin: int) -> Signal:
    height, width, channels = x.shape
    y = plan.signal((height + margin, width + margin, channels), x.pitch, x.wants_deltas)
    step = (width + margin) * x.pitch
    places = grid((plan.capacity, y.stride), (height, step)) + margin // 2 * (step + x.pitch)
    return _add_copy(plan, x, y, places, width * x.pitch)


def add_widening(plan: Plan, x: Signal) -> Signal:
    y = plan.signal(x.shape, LANES, x.wants_deltas)
    return _add_copy(plan, x, y, grid((plan.capacity, y.stride), (x.positions, LANES)), 1)


def _add_copy(plan: Plan, x: Signal, y: Signal, places: Ints, length: int) -> Signal:
    runs = len(places) // plan.capacity
    starts = grid((plan.capacity, x.stride), (runs, length))
    plan.forward.append(Call(copy, Copy(x.values, starts, y.values, places, runs, length)))
    if x.wants_deltas:
        plan.add_backward(Call(copy, Copy(y.deltas, places, x.deltas, starts, runs, length)))
    return y
