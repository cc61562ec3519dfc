"""Spreading work over the cores. Kernels, NumPy and Pillow release the GIL, so threads really run at once."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8
"""A batch is cut into this many shards at most, so more threads would find nothing to do."""
_BYTES_FOR_A_THREAD = range(1000, 8_000_000)
"""Less is done sooner than handed over. More may be a huge photo, and those must not fill the memory."""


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


def on_all_cores(
    function: Callable[[Item], Result], items: Iterable[Item], size: Callable[[Any], int] = os.path.getsize
) -> Iterator[Callable[[], Result]]:
    """For each item in order, a call that returns `function(item)` or raises what that raised.

    Threads work a few items ahead. `size` gives the bytes of an item; without it the items are paths.
    """

    def begin(item: Item) -> Callable[[], Result]:
        with suppress(OSError):  # `function` will find the file missing too, and can say so
            if size(item) in _BYTES_FOR_A_THREAD:
                return pool.submit(function, item).result
        return partial(function, item)

    ahead: deque[Callable[[], Result]] = deque()
    with ThreadPoolExecutor(threads := thread_count(None)) as pool:
        for item in items:
            ahead.append(begin(item))
            if len(ahead) > 2 * threads:
                yield ahead.popleft()
        yield from ahead


@cache
def _workers(process: int) -> ThreadPoolExecutor:
    """The pool that all networks share: one for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(MOST_THREADS, "melonink")
