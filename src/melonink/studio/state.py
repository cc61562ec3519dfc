"""All that one studio holds between requests. The rest is in the workspace's files."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from melonink import data
from melonink.data.splits import Split
from melonink.errors import InputError
from melonink.files import expanded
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
        typed = source.strip().strip('"')  # Windows copies a path with quotes around it
        return typed if typed == "mnist" else expanded(typed).absolute()

    def places(self, sources: Sequence[str]) -> list[str | Path]:
        """`locate` for data that is about to be read."""
        if "drawings" in sources and not self.workspace.drawings.list():
            raise InputError("There are no drawings yet; save a few in the Draw view first.")
        return [self.locate(source) for source in sources]

    def dataset(self, source: str, split: Split = "train", ink: bool | None = None) -> data.Dataset:
        [place] = self.places([source])
        if source == "drawings":
            return self.workspace.drawings.dataset()
        return data.load(place, split=split, ink=ink)

    def begin(self, live: LiveRun) -> None:
        with self._starting:
            if self.live and self.live.active:
                raise InputError("A run is already in progress; stop it first.")
            self.live = live
            live.start()

    def close(self) -> None:
        """Stop a run in progress, which saves its work so far."""
        if self.live:
            self.live.finish()
        self.live = None


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


CurrentStudio = Annotated[Studio, Depends(_studio)]
