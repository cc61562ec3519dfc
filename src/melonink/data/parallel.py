"""Working through many files on all cores. Pillow, NumPy and the kernels let threads run at once."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = min(os.cpu_count() or 1, 8)
_BYTES_FOR_A_THREAD = range(1000, 8_000_000)
"""Less is done sooner than handed over. More may be a huge photo, and those must not fill the memory."""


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
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            ahead.append(begin(item))
            if len(ahead) > 2 * _THREADS:
                yield ahead.popleft()
        yield from ahead
