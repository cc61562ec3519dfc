"""A run's whole state on disk, so that a killed run goes on to the very weights it would have reached.

The file is NumPy's zip of arrays, which is written a piece at a time and has a checksum for each.
"""

import hashlib
import json
import logging
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from melonink import files
from melonink.errors import InputError
from melonink.model import History
from melonink.training.progress import Position, State
from melonink.training.run import Run

_SECONDS_APART = 3.0


class Checkpoint:
    """The file in `folder` that belongs to this run, whose model is to be saved there as `name`.

    The file is named by a digest of the recipe, the data, the starting model and `name`. So the same command
    finds it again, and no other run can resume from it, write over it or remove it.
    """

    def __init__(self, run: Run, folder: files.PathLike, name: str = "") -> None:
        identity = hashlib.sha256(ascii((name, run.recipe)).encode() + run.examples.digest())
        identity.update(run.start.to_bytes() if run.start else b"")
        self.run = run
        self.path = Path(folder, f"{Path(name).stem[:40] or 'run'}-{identity.hexdigest()[:12]}.checkpoint")
        self._next_time = 0.0
        self._step_on_disk = 0
        with suppress(InputError):
            self._step_on_disk = self._read().position.step

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_time

    def save(self) -> None:
        """A run that started anew spares a checkpoint that is further on. A full disk ends no run."""
        if self.run.position.step <= self._step_on_disk:
            return
        began, (arrays, position, epochs) = time.monotonic(), self.run.state()
        place = json.dumps([asdict(position), epochs.to_list()]).encode()
        try:
            with files.replacing(self.path) as file:
                np.savez(file, place, **arrays)  # type: ignore[arg-type]
            self._next_time = began + max(_SECONDS_APART, 100 * (time.monotonic() - began))  # 1% of the time
        except InputError as error:
            logging.getLogger("melonink").warning("Training goes on without a checkpoint. %s", error)
            self._next_time = began + 100 * _SECONDS_APART

    def resume(self) -> None:
        self.run.restore(self._read())

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def _read(self) -> State:
        if not self.path.is_file():
            raise InputError(
                f"There is no checkpoint of this run in {self.path.parent.absolute()}; give the same data "
                "and options as before, or leave out --resume to start anew."
            )
        try:
            with self.path.open("rb") as file:
                arrays = dict(np.load(file, allow_pickle=False))
            position, epochs = json.loads(arrays.pop("arr_0").item())
            return State(arrays, Position(**position), History.from_list(epochs))
        except Exception as error:  # a damaged zip can raise nearly anything
            raise InputError(f"{self.path} is damaged; leave out --resume to start anew.") from error
