"""Dropped files and folders, laid out on disk again so that the ordinary readers can take them."""

import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import UploadFile

from melonink.errors import InputError
from melonink.limits import MAX_DROPPED_FILES


async def _files(request: Request) -> AsyncIterator[list[UploadFile]]:
    async with request.form(max_files=MAX_DROPPED_FILES) as form:  # FastAPI's default is a thousand
        files = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
        if not files:
            raise InputError("No file arrived; drop or choose one.")
        yield files


Uploads = Annotated[list[UploadFile], Depends(_files)]


@contextmanager
def unpacked(files: Sequence[UploadFile], within: Path | None = None) -> Iterator[Path]:
    """The one file or folder that was dropped, or a folder of several. It is gone when the block ends."""
    with tempfile.TemporaryDirectory(prefix=".", dir=within) as temporary:
        folder = Path(temporary).resolve() / "dropped files"
        for file in files:
            _write(file, folder)
        entries = list(folder.iterdir())
        try:
            yield entries[0] if len(entries) == 1 else folder
        except InputError as error:
            raise InputError(as_dropped(str(error), folder)) from None


def as_dropped(sentence: str, place: Path) -> str:
    """The sentence with files named as the user knows them, without the temporary folder above `place`."""
    folder = next(path for path in reversed((place, *place.parents)) if path.name == "dropped files")
    return sentence.replace(f"{folder}{os.sep}", "").replace(f"{folder.parent}{os.sep}", "")


def _write(file: UploadFile, folder: Path) -> None:
    name = file.filename or ""
    try:
        target = (folder / name).resolve()
        if folder not in target.parents:
            raise ValueError("it leads out of the folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        copy = target.open("xb")
    except (ValueError, OSError):
        raise InputError(
            f"The name {name!r:.100} cannot be stored or comes twice; rename the file."
        ) from None
    with copy:
        shutil.copyfileobj(file.file, copy)
