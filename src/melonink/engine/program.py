"""A plan's calls as the tables that the step loop walks."""

import time
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from melonink.engine.jit import LANES
from melonink.engine.kernels.operation import Batch, Call, Job, When
from melonink.engine.kernels.plan import Plan, floats
from melonink.engine.kernels.record import Table, pack
from melonink.engine.kernels.walk import LINE, run_calls, run_tasks
from melonink.threads import together

Task = list[tuple[Call, range]]
"""Calls that one thread runs in a row, each with its range of examples or rows."""


def new_job(plan: Plan) -> Job:
    """A job with no examples yet, and the scratch space that one thread needs."""
    ints, sizes = np.zeros(0, np.int32), plan.scratch
    return Job(
        pixels=np.zeros(0, np.uint8),
        features=floats(0),
        labels=ints,
        order=ints,
        losses=floats(0),
        answers=ints,
        gradient=floats(sizes["gradient"]),
        spare=floats(sizes["spare"]),
        starts=np.zeros(sizes["starts"] + 1, np.int32),
        offsets=np.zeros(sizes["entries"] + LANES, np.int32),
        values=floats(sizes["entries"] + LANES),
    )


class _Calls:
    """A table of calls, with all that its addresses point to."""

    def __init__(self, task: Task) -> None:
        self.records = {id(call.record): call.record for call, _ in task}
        self.rows = {key: pack(record) for key, record in self.records.items()}
        addresses = {key: row.ctypes.data for key, row in self.rows.items()}
        entries = [
            (
                call.operation.compiled.address,
                addresses[id(call.record)],
                span.start,
                span.stop,
                not call.rows,
                call.when,
            )
            for call, span in task
        ]
        self.table: Table = np.array(entries, np.int64).reshape(-1, 6)


class Sequential:
    """Calls that the calling thread runs, on however many examples are in the buffers."""

    def __init__(self, plan: Plan, calls: Iterable[Call]) -> None:
        self._calls = _Calls(_task(calls, range(plan.capacity)))
        self._job = new_job(plan)
        self._rows = pack(Batch(plan.capacity, When.JOB_ENDS, 0, 1, 0, 1.0, 0.0, 0, 0)), pack(self._job)
        self._batch_address, self._job_address = (row.ctypes.data for row in self._rows)
        self._occasion = int(When.JOB_ENDS)

    def run(self, count: int) -> None:
        run_calls(self._calls.table, self._batch_address, self._job_address, count, self._occasion)


class Parallel:
    """A whole training step, cut into tasks for any number of threads.

    The cuts depend on the plan alone. That is why a seed gives the same model at any thread count.
    """

    def __init__(self, plan: Plan, threads: int) -> None:
        stages = _stages(plan)
        if threads == 1:
            stages = [[[entry for stage in stages for task in stage for entry in task]]]
        calls: Task = []
        tasks: list[tuple[int, int, int, int]] = []
        for stage in stages:
            first = len(tasks)
            for task in stage:
                tasks.append((len(calls), len(calls) + len(task), first, len(stage)))
                calls += task
        self._calls, self._tasks = _Calls(calls), np.array(tasks, np.int64)
        self._jobs = [new_job(plan) for _ in range(threads)]

    def run(self, batches: Table, resting: int, **examples: np.ndarray) -> None:
        threads = max(1, len(self._jobs) - resting)
        waiting = [(replace(job, **examples), n / threads) for n, job in enumerate(self._jobs[:threads])]
        counters = np.zeros((1 + len(self._tasks)) * LINE, np.int64)

        def work() -> None:
            job, place = waiting.pop()
            row = pack(job)
            while not run_tasks(self._calls.table, self._tasks, batches, row.ctypes.data, counters, place):
                time.sleep(1e-5)  # the thread that we wait for may need this core

        together(work, threads)


def _stages(plan: Plan) -> list[list[Task]]:
    """The tasks of one stage can run at once: first each shard through the layers, then each update."""
    passes: list[list[Call]] = [[]]
    for call in plan.forward + plan.backward:
        if call.after_all:
            passes.append([])
        passes[-1].append(call)
    shards = [range(first, first + plan.shard) for first in range(0, plan.capacity, plan.shard)]
    stages = [[_task(calls, shard) for shard in shards] for calls in passes]
    return [*stages, [_task(calls, range(0)) for calls in plan.updates]]


def _task(calls: Iterable[Call], examples: range) -> Task:
    return [(call, call.rows or examples) for call in calls]
