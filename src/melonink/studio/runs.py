"""What the workspace keeps of a run beside its model: the curves, and what it was trained on.

A record is named after the digest of its model's file. So it follows the model through a rename, and
leaves and returns with it on a delete and its undo, with no bookkeeping.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from melonink import files
from melonink.errors import InputError
from melonink.model import History
from melonink.studio.live import CURVE_POINTS, Point
from melonink.workspace import Workspace


class Curve(BaseModel):
    epoch: list[float]
    loss: list[float]
    accuracy: list[float]


class Curves(BaseModel):
    training: Curve
    validation: Curve

    @classmethod
    def of(cls, points: Sequence[Point], history: History) -> "Curves":
        """The curves of a continued model begin with the epochs that it had before."""
        epochs = history[:: -(len(history) // CURVE_POINTS + 1)][::-1]
        since = points[0].epoch if points else 0
        trained: list[tuple[float, float, float]]
        trained = [(e.number, e.loss, e.accuracy) for e in epochs if e.number < since - 1e-9]
        trained += [(point.epoch, point.loss, point.accuracy) for point in points]
        scored = [(e.number, e.validation_loss, e.validation_accuracy) for e in epochs]
        return cls(training=_curve(trained), validation=_curve([row for row in scored if None not in row]))


class Record(BaseModel):
    data: list[str]
    """As the page names it: "mnist", "drawings" or a path."""
    recipe: dict[str, Any]
    start: str | None
    """The model that it continued."""
    start_digest: str | None
    stopped: bool
    seconds: float
    curves: Curves


def save(workspace: Workspace, digest: str, record: Record) -> None:
    files.write_atomically(_path(workspace, digest), record.model_dump_json().encode())


def read(workspace: Workspace, digest: str) -> Record | None:
    """None for a model that was not trained in the studio."""
    path = _path(workspace, digest)
    try:
        return Record.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except (ValidationError, OSError):
        raise InputError(
            f"{path} is damaged, so a run's curves are missing; its model is unharmed."
        ) from None


def _path(workspace: Workspace, digest: str) -> Path:
    return workspace.root / "runs" / f"{digest}.json"


def _curve(rows: Sequence[tuple[Any, Any, Any]]) -> Curve:
    epoch, loss, accuracy = ([float(f"{row[column]:.6g}") for row in rows] for column in range(3))
    return Curve(epoch=epoch, loss=loss, accuracy=accuracy)
