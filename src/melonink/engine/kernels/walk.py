"""The step loop: it walks a table of calls, so that Python stays out of the way.

A step has stages, and a stage has tasks that can run at once. Each thread starts on its own part of them,
whose buffers are still in its cache, and then takes whatever is left, so a slow thread just does less.
What a task computes does not depend on who runs it.
"""

import platform
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from melonink.engine.jit import kernel
from melonink.engine.kernels.record import Table
from melonink.engine.kernels.vector import Emitter, intrinsic, primitive

LINE = 16  # from one counter to the next, so that no two share a cache line
PATIENCE = 4000  # spins before a waiting thread gives up its core: about 0.1 ms
# An optimizer's memory decays into numbers so small that x86 processors take a hundred times longer on them.
FLUSH_DENORMALS = 0x9FC0  # the default MXCSR register, with "flush to zero" and "denormals are zero" set
_X86 = platform.machine().lower() in ("x86_64", "amd64")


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
def run_tasks(calls: Table, tasks: Table, batches: Table, job: int, counters: Table, place: float) -> bool:
    """Help to run every task on every batch. False means "I waited in vain: call me again after a nap".

    The first counter counts the tasks that are done, and the others how often each has been taken.
    `place`, from 0 to 1, is where in a stage this thread starts.
    """
    spins, finished, usual = 0, 0, _switch_mode(FLUSH_DENORMALS)
    while spins < PATIENCE:
        done = _read(counters, 0)
        if done < finished:
            spins += 1
            _pause()
            continue
        batch = done // len(tasks)
        if batch == len(batches):
            break
        stage, size = tasks[done % len(tasks), 2], tasks[done % len(tasks), 3]
        address = types.int64(batches.ctypes.data + batch * batches.strides[0])
        for turn in range(size):
            task = stage + (int(place * size) + turn) % size
            if _read(counters, (1 + task) * LINE) == batch and _take(counters, (1 + task) * LINE, batch):
                mine = calls[tasks[task, 0] : tasks[task, 1]]
                run_calls(mine, address, job, batches[batch, 0], batches[batch, 1])
                _increase(counters, 0)
        spins, finished = 0, batch * len(tasks) + stage + size
    _switch_mode(usual)
    return spins < PATIENCE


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
    if _X86:
        intrinsic(call.builder, "x86.sse2.pause", ir.VoidType())


@primitive(lambda mode: types.int64)
def _switch_mode(call: Emitter) -> Any:
    """Set this thread's floating-point mode, and return the one that it had."""
    builder = call.builder
    old, new = (cgutils.alloca_once_value(builder, call.integer(0)) for _ in range(2))
    for name, slot in (("stmxcsr", old), ("ldmxcsr", new)) if _X86 else ():
        intrinsic(builder, f"x86.sse.{name}", ir.VoidType(), builder.bitcast(slot, cgutils.voidptr_t))
    return builder.load(old)
