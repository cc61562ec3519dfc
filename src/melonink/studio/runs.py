"""What the workspace keeps of a run beside its model: the curves, and what it was trained on.

A record is named after the digest of its model's file. So it follows the model through a rename, and
leaves and returns with it on a delete and its undo, with no bookkeeping.
"""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from melonink import files
from melonink.errors import InputError
from melonink.studio.curves import Curves
from melonink.workspace import Workspace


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
