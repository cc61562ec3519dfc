"""Where a sweep's training is done: in processes on this computer. `cluster` offers the same on Dask.

A task is one epoch, and hands the run's state back. So workers share no disk with the study, a poor trial can
be pruned after any epoch, and a lost worker costs one epoch at most.
"""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from melonink.errors import DivergedError, InputError
from melonink.recipe import Recipe
from melonink.threads import thread_count
from melonink.training import Examples, Run, State

LOST = "The workers were lost. Finished trials are kept, so go on with the same --study."


class Workers(NamedTuple):
    capacity: Callable[[], int]
    """How many tasks can run at once. On a cluster that changes as workers come and go."""
    submit: Callable[[Recipe, State | None], Future[State | None]]
    """Start `train_one_epoch` on the examples that the workers hold."""


def train_one_epoch(examples: Examples, recipe: Recipe, state: State | None) -> State | None:
    """The state one epoch later, or None if training diverged."""
    run = Run(examples, recipe, threads=1)
    if state:
        run.restore(state)
    try:
        next(event for event in run if event.finished)
    except DivergedError:
        return None
    return run.state()


@contextmanager
def local_workers(examples: Examples, count: int | None) -> Iterator[Workers]:
    """New processes, never forked ones. They all map one file of the pictures into memory."""
    processes, spawn = count or thread_count(None), multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory(prefix="melonink-") as folder:
        path = Path(folder, "inputs.npy")
        np.save(path, examples.inputs)
        task = partial(_train_from_file, path, replace(examples, inputs=examples.inputs[:0]))
        try:
            with ProcessPoolExecutor(processes, spawn, _end_with_parent) as pool:
                yield Workers(lambda: processes, lambda recipe, state: pool.submit(task, recipe, state))
        except BrokenExecutor as error:
            raise InputError(LOST) from error


def _train_from_file(path: Path, labels: Examples, recipe: Recipe, state: State | None) -> State | None:
    return train_one_epoch(replace(labels, inputs=np.load(path, mmap_mode="r")), recipe, state)


def _end_with_parent() -> None:
    """Make a worker end silently at Ctrl-C, and not wait for ever if the sweep is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
