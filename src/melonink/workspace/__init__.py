"""The user's drawings and models, as plain files that any program can read.

There is no index and no lock: the folders are the whole state, and every change is one rename. Any number of
processes can therefore share a workspace, and none can leave it half changed.
"""

import os

import platformdirs

from melonink.files import PathLike, expanded
from melonink.workspace.drawings import Drawing, Drawings
from melonink.workspace.models import Models
from melonink.workspace.trash import NotFoundError

__all__ = ["Drawing", "Drawings", "Models", "NotFoundError", "Workspace"]


class Workspace:
    """The folder `root`, or else $MELONINK_WORKSPACE, or else one in the user's data directory."""

    def __init__(self, root: PathLike | None = None) -> None:
        chosen = root or os.environ.get("MELONINK_WORKSPACE") or platformdirs.user_data_dir("melonink", False)
        self.root = expanded(chosen).absolute()
        self.drawings = Drawings(self.root / "drawings")
        self.models = Models(self.root / "models")

    def __repr__(self) -> str:
        return f"Workspace({str(self.root)!r})"
