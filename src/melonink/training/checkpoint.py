"""A run's whole state on disk, so that a killed run goes on to the very weights it would have reached."""

import hashlib
import logging
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from melonink import files, model_file
from melonink.errors import InputError
from melonink.history import History
from melonink.training.run import Run
from melonink.training.state import Position, State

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
        with suppress(InputError, OSError):
            self._step_on_disk = self._read().position.step

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_time

    def save(self) -> None:
        """A run that started anew spares a checkpoint that is further on. A full disk ends no run."""
        if self.run.position.step <= self._step_on_disk:
            return
        began, state = time.monotonic(), self.run.state()
        description = {
            "position": asdict(state.position),
            "history": state.epochs.to_list(),
            "checksum": _checksum(state),
        }
        try:
            files.write_atomically(self.path, model_file.pack(state.arrays, description))
            self._next_time = began + max(_SECONDS_APART, 100 * (time.monotonic() - began))  # 1% of the time
        except InputError as error:
            logging.getLogger("melonink").warning("Training goes on without a checkpoint. %s", error)
            self._next_time = began + 100 * _SECONDS_APART

    def resume(self) -> None:
        if not self.path.is_file():
            raise InputError(
                f"There is no checkpoint of this run in {self.path.parent.absolute()}; give the same data "
                "and options as before, or leave out --resume to start anew."
            )
        self.run.restore(self._read())

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def _read(self) -> State:
        with model_file.unpacked(self.path.read_bytes(), str(self.path), "checkpoint") as (arrays, stored):
            state = State(arrays, Position(**stored["position"]), History.from_list(stored["history"]))
            if stored["checksum"] != _checksum(state):
                raise ValueError("the checksum differs")
            return state


def _checksum(state: State) -> str:
    digest = hashlib.sha256(repr((state.position, *state.epochs)).encode())
    for name, array in sorted(state.arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()
