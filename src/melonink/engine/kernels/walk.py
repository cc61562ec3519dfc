"""The step loop: it walks a table of calls, so that Python stays out of the way.

Threads share the work through two counters. Each takes the next task as soon as all that it depends on is
done, so a slow thread just does less. What a task computes does not depend on who runs it.
"""

import platform
from typing import Any

from llvmlite import ir
from numba.core import types

from melonink.engine.jit import kernel
from melonink.engine.kernels.record import Table
from melonink.engine.kernels.vector import Emitter, intrinsic, primitive

TAKEN, DONE = 0, 16  # where the counters are: a cache line apart
PATIENCE = 4000  # spins before a waiting thread gives up its core: about 0.1 ms


@kernel
def run_calls(calls: Table, batch: int, job: int, count: int, occasion: int) -> None:
    """Run calls in order, on a batch of `count` examples. `batch` and `job` are the addresses of records."""
    for i in range(len(calls)):
        function, record, begin, end = calls[i, 0], calls[i, 1], calls[i, 2], calls[i, 3]
        on_examples, when = calls[i, 4], calls[i, 5]
        if on_examples:
            end = min(end, count)
        if begin < end and when <= occasion:
            _call(function, record, batch, job, begin, end)


@kernel
def run_tasks(calls: Table, tasks: Table, batches: Table, job: int, counters: Table) -> bool:
    """Help to run every task on every batch. False means "I waited in vain: call me again after a nap"."""
    spins = 0
    while spins < PATIENCE:
        ticket = _read(counters, TAKEN)
        batch, task = ticket // len(tasks), ticket % len(tasks)
        if batch >= len(batches):
            return True
        first, last, needs = tasks[task, 0], tasks[task, 1], tasks[task, 2]
        if _read(counters, DONE) < batch * len(tasks) + needs:
            spins += 1
            _pause()
        elif _take(counters, TAKEN, ticket):
            address = batches.ctypes.data + batch * batches.strides[0]
            run_calls(calls[first:last], types.int64(address), job, batches[batch, 0], batches[batch, 1])
            _increase(counters, DONE)
            spins = 0
    return False


@primitive(lambda *arguments: types.void)
def _call(call: Emitter) -> None:
    address, *arguments = map(call.integer, range(len(call.values)))
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    call.builder.call(call.builder.inttoptr(address, kind.as_pointer()), arguments)


@primitive(lambda counters, index: types.int64)
def _read(call: Emitter) -> Any:
    return call.builder.load_atomic(call.pointer(call.integer(1)), "acquire", 8)


@primitive(lambda counters, index, ticket: types.boolean)
def _take(call: Emitter) -> Any:
    """Count on from `ticket`, unless another thread was first."""
    ticket = call.integer(2)
    following = call.builder.add(ticket, ticket.type(1))
    outcome = call.builder.cmpxchg(call.pointer(call.integer(1)), ticket, following, "acq_rel", "acquire")
    return call.builder.extract_value(outcome, 1)


@primitive(lambda counters, index: types.void)
def _increase(call: Emitter) -> None:
    call.builder.atomic_rmw("add", call.pointer(call.integer(1)), ir.IntType(64)(1), "release")


@primitive(lambda: types.void)
def _pause(call: Emitter) -> None:
    """Leave the core's resources to its other hardware thread."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        intrinsic(call.builder, "x86.sse2.pause", ir.VoidType())
