"""All that one studio holds between requests. The rest is in the workspace's files."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import numpy as np
from fastapi import Depends, Request

from melonink import data
from melonink.errors import InputError
from melonink.model import Model
from melonink.studio.live import LiveRun
from melonink.studio.shelf import Shelf
from melonink.workspace import Workspace


class Studio:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.shelf = Shelf(workspace)
        self.closing = threading.Event()
        self.live: LiveRun | None = None
        """The run in progress, or the last one. It lives here, so a reloaded page finds it again."""
        self._starting = threading.Lock()

    def model(self, name: str) -> Model:
        return self.shelf.model(name)

    def locate(self, source: str) -> str | Path:
        """What the library and the command line call "mnist", "drawings" or a path typed in the page."""
        if source == "drawings":
            return self.workspace.drawings.folder
        if not source.strip() or "\0" in source:
            raise InputError("Type the path of your data, or drop its files on the page.")
        return source if source == "mnist" else Path(source).expanduser().absolute()

    def dataset(self, source: str, split: str = "train", ink: bool | None = None) -> data.Dataset:
        if source == "drawings":
            return self.workspace.drawings.dataset()
        return data.load(self.locate(source), split=split, ink=ink)

    def begin(self, live: LiveRun) -> None:
        with self._starting:
            if self.live and self.live.active:
                raise InputError("A run is already in progress; stop it first.")
            self.live = live
            live.start()

    def warm_up(self) -> None:
        """Load and compile what the first stroke needs, while the browser is still opening."""
        with suppress(InputError, OSError):  # the page's own request will report it
            self.model("bundled:digits").recognize(np.eye(64, dtype=np.uint8) * 255)

    def close(self) -> None:
        """Stop a run in progress, which saves its work so far."""
        if self.live:
            self.live.finish()
        self.live = None


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


CurrentStudio = Annotated[Studio, Depends(_studio)]
