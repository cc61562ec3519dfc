"""A run's whole state on disk, so that a killed run goes on to the very weights it would have reached."""

import hashlib
import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from melonink import files, model_file
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.history import History
from melonink.training.run import Position, Run

_SECONDS_APART = 3.0


class Checkpoint:
    """The file in `folder` that belongs to this run.

    Its name is a digest of the recipe, the data and the starting model. So the same command finds it again,
    and no other run can resume from it or write over it.
    """

    def __init__(self, run: Run, folder: files.PathLike) -> None:
        identity = hashlib.sha256(run.recipe.to_toml().encode() + run.examples.digest())
        identity.update(run.start.to_bytes() if run.start else b"")
        self.run = run
        self.path = Path(folder, f"melonink-{identity.hexdigest()[:12]}.checkpoint")
        self._next_time = 0.0
        self._step_on_disk = 0
        with suppress(InputError, OSError), self._opened() as (_, state):
            self._step_on_disk = state["position"]["step"]

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_time

    def save(self) -> None:
        """A run that started anew spares a checkpoint that is further on. A full disk ends no run."""
        if self.run.position.step <= self._step_on_disk:
            return
        began = time.monotonic()
        try:
            files.write_atomically(self.path, self._packed())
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
        run = self.run
        with self._opened() as (arrays, state):
            run.trainer.restore(_under("trainer/", arrays))
            if run.recipe.patience:
                run.best = Network(run.best.architecture, _under("best/", arrays))
            run.position, run.epochs = Position(**state["position"]), list(History.from_list(state["epochs"]))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def _packed(self) -> bytes:
        run = self.run
        arrays = {f"trainer/{name}": array for name, array in run.trainer.state().items()}
        if run.recipe.patience:
            arrays |= {f"best/{name}": array for name, array in run.best.tensors.items()}
        state = {"position": asdict(run.position), "epochs": History(run.epochs).to_list()}
        return model_file.pack(arrays, {"state": state, "checksum": _checksum(arrays, state)})

    @contextmanager
    def _opened(self) -> Iterator[tuple[dict[str, NDArray[Any]], dict[str, Any]]]:
        with model_file.unpacked(self.path.read_bytes(), str(self.path), "checkpoint") as (
            arrays,
            description,
        ):
            if description["checksum"] != _checksum(arrays, description["state"]):
                raise ValueError("the checksum differs")
            yield arrays, description["state"]


def _under(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _checksum(arrays: Mapping[str, NDArray[Any]], state: object) -> str:
    digest = hashlib.sha256(repr(state).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()
