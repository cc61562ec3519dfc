"""The time of each kernel in a training step, and this core's peak to hold it against. Part of `speed.py`."""

import time
from collections import defaultdict
from dataclasses import replace

import numba
import numpy as np

from melonink.engine.jit import LANES
from melonink.engine.kernels.operation import When
from melonink.engine.kernels.plan import floats, grid
from melonink.engine.kernels.record import pack
from melonink.engine.kernels.vector import load, load_rows, pick, store_rows, zeros
from melonink.engine.kernels.walk import run_calls

CHAINS = 12  # independent sums: enough to keep two multiply-add units busy


@numba.njit(fastmath={"contract"})
def _multiply_add(numbers, table, count):
    rows = pick(table, 0, zeros(CHAINS, LANES))
    sums, a, b = load_rows(numbers, rows, 0), load(numbers, 0), load(numbers, LANES)
    for _ in range(count):
        sums = sums * a + b
    store_rows(numbers, rows, 0, sums)


def _seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def peak():
    """GFLOP/s of a loop that does nothing but multiply and add in registers."""
    count, arguments = 20_000_000, (floats(CHAINS * LANES), grid((CHAINS, LANES)))
    return (
        2 * count * CHAINS * LANES / min(_seconds(_multiply_add, *arguments, count) for _ in range(5)) / 1e9
    )


def _plain_work(call):
    """The multiply-adds an example of the plain formula, or 0 for a kernel that is no product."""
    layer, name = call.record, call.operation.function.__name__
    match type(layer).__name__:
        case "DenseBuffers":
            return len(layer.taps) * len(layer.pieces) * LANES
        case "InkBuffers":
            return len(layer.corners) * len(layer.window) * len(layer.taps) * layer.pitch
        case "WinogradBuffers" if name == "forward":
            return layer.bands * len(layer.y_rows) * layer.y_width * layer.size * len(layer.taps)
        case "ConvBuffers" if name in ("forward", "backward", "shard_gradient"):
            return layer.positions * len(layer.taps) * layer.pitch
        case "ConvPoolBuffers":
            return 2 * layer.positions * len(layer.taps) * layer.pitch
    return 0


def profile(trainer, x, labels, rate, steps=100):
    """(name, seconds an example, plain multiply-adds an example) of each kernel of a one-thread trainer."""
    order = np.random.default_rng(0).integers(len(x), size=steps * trainer.batch_size, dtype=np.int32)
    outcome = trainer.run(x, labels, order, rate)
    plan, calls = trainer._plan, trainer._program._calls
    job = replace(trainer._program._jobs[0], features=x, labels=labels, order=order, **outcome._asdict())
    row, batches = pack(job), trainer._batches(len(order), np.full(steps, rate))

    def seconds(table, batch):
        return _seconds(run_calls, table, batch.ctypes.data, row.ctypes.data, batch[0], int(When.STEP_ENDS))

    idle = np.median([seconds(calls.table[:0], batches[0]) for _ in range(1000)])
    each = np.median([[seconds(entry[None], batch) - idle for entry in calls.table] for batch in batches], 0)
    totals = defaultdict(float)
    for (function, record, *_), time_taken in zip(calls.table, each, strict=True):
        totals[function, record] += time_taken / trainer.batch_size
    for call in plan.forward + plan.backward + [call for update in plan.updates for call in update]:
        taken = totals.pop((call.operation.compiled.address, calls.rows[id(call.record)].ctypes.data), 0)
        if taken > 0.02 * each.sum() / trainer.batch_size:
            function = call.operation.function
            yield f"`{function.__module__.rpartition('.')[2]}.{function.__name__}`", taken, _plain_work(call)
