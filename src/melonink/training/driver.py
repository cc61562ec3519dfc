"""Drives a run until it is done or interrupted."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from melonink.data import Dataset
from melonink.errors import DivergedError
from melonink.files import PathLike
from melonink.model import Model
from melonink.training.checkpoint import Checkpoint
from melonink.training.planning import plan
from melonink.training.progress import Progress
from melonink.training.run import Run

Listener = Callable[[Progress], object]
_log = logging.getLogger("melonink")


def train(*data: PathLike | Dataset, on_event: Listener | None = None, **options: Any) -> Model:
    """Train on `data`, merged, or without any on MNIST. Ctrl-C returns the model as far as it has come.

    The `options` are those of `plan`: `preset` or `recipe`, `start`, `ink`, `threads`, and any setting of a
    `Recipe`, such as `epochs` or `seed`.
    """
    run = plan(*data, **options)
    for note in run.notes:
        _log.warning(note)
    finish(run, on_event)
    if not run.done:
        _log.warning("Training was interrupted after %d of %d steps.", run.position.step, run.steps)
    return run.model()


def finish(run: Run, on_event: Listener | None = None, checkpoint: Checkpoint | None = None) -> None:
    """Train until the run is done, or until Ctrl-C."""
    try:
        with _noting_ctrl_c() as pressed:
            for event in run:
                if on_event:
                    on_event(event)
                if checkpoint and not run.done and (pressed.is_set() or checkpoint.due):
                    checkpoint.save()
                if pressed.is_set():
                    break
        if run.done and (warning := run.judge()):
            _log.warning(warning)
    except DivergedError:
        if checkpoint:
            checkpoint.remove()  # resuming would only diverge again
        raise


@contextmanager
def _noting_ctrl_c() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a flag, because an exception could leave a step half counted."""
    pressed = threading.Event()
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield pressed
        return

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
