"""The models that the studio offers: the bundled ones, and those in the workspace."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from melonink import explain
from melonink.errors import InputError
from melonink.model import BUNDLED, Model, load
from melonink.workspace import Workspace

BUNDLED_IDS = {f"bundled:{name}": BUNDLED / f"{name}.safetensors" for name in ("digits", "book")}

Stamp = tuple[Path, int, int, int]


@dataclass(frozen=True)
class Summary:
    """What a list shows of a model."""

    id: str
    bundled: bool
    digest: str
    """Of the file's bytes, so it is the same after a rename."""
    classes: tuple[str, ...]
    layers: str
    explainable: bool
    loss: str
    parameters: int
    modified: float
    epochs: int
    accuracy: float | None


class Shelf:
    """A file is read again only when it has changed, so the pad stays quick and so does a long list."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._model = lru_cache(4)(lambda stamp: load(stamp[0]))
        self._summary = lru_cache(4096)(_summarize)

    def path(self, name: str) -> Path:
        return BUNDLED_IDS.get(name) or self.workspace.models.path(name)

    def model(self, name: str) -> Model:
        return self._model(_stamp(self.path(name)))

    def summary(self, name: str) -> Summary:
        return self._summary(name, _stamp(self.path(name)))

    def summaries(self) -> tuple[list[Summary], list[str]]:
        """The models that open, and a sentence about each file that does not."""
        found, damaged = [], []
        for name, path in (*BUNDLED_IDS.items(), *((p.stem, p) for p in self.workspace.models.list())):
            try:
                found.append(self._summary(name, _stamp(path)))
            except FileNotFoundError:  # another studio has just renamed or deleted it
                continue
            except (InputError, OSError) as error:
                damaged.append(str(error))
        return found, damaged


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def check_takes_pictures(model: Model, name: object) -> None:
    if len(model.network.architecture.input_shape) == 1:
        raise InputError(f"{name} is a model of tables, not of pictures; use it from Python.")


def _stamp(path: Path) -> Stamp:
    status = path.stat()
    return path, status.st_mtime_ns, status.st_size, status.st_ino


def _summarize(name: str, stamp: Stamp) -> Summary:
    path, nanoseconds = stamp[:2]
    model = load(path)
    architecture = model.network.architecture
    check_takes_pictures(model, path)
    last = model.history[-1] if model.history else None
    return Summary(
        id=name,
        bundled=name in BUNDLED_IDS,
        digest=digest(path.read_bytes()),
        classes=model.classes,
        layers=model.layers,
        explainable=explain.fits(model.network),
        loss=architecture.loss,
        parameters=sum(architecture.parameter_counts),
        modified=nanoseconds / 1e9,
        epochs=last.number if last else 0,
        accuracy=last.validation_accuracy if last else None,
    )
