"""The worker threads that all networks share. Kernels release the GIL, so they really run at once."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

Result = TypeVar("Result")

MOST_THREADS = 8
"""A batch is cut into this many shards at most, so more threads would find nothing to do."""


def thread_count(threads: int | None) -> int:
    """The number asked for, or else one for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(threads or cores or 1, MOST_THREADS))


def together(function: Callable[[], object], threads: int) -> None:
    """Call `function` here, and on up to `threads - 1` workers that come free while it runs.

    It must draw its work from a common stock, so that any one call could finish all of it.
    """
    helpers = [_workers(os.getpid()).submit(function) for _ in range(threads - 1)]
    try:
        function()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()


def in_parallel(
    function: Callable[[slice], Result], count: int, threads: int | None = None, piece: int | None = None
) -> list[Result]:
    """The results of `function` on consecutive pieces of range(count), in order."""
    threads = thread_count(threads)
    size = piece or max(1, -(-count // (4 * threads)))
    starts = range(0, count, size)
    waiting = iter(starts)
    results: dict[int, Result] = {}

    def work() -> None:
        try:
            for start in waiting:
                results[start] = function(slice(start, min(start + size, count)))
        finally:
            list(waiting)  # after an error or Ctrl-C, leave the other threads nothing

    together(work, min(threads, len(starts)))
    return [results[start] for start in starts]


@cache
def _workers(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(MOST_THREADS, "melonink")
