"""Deleting that can be undone. The trash is never emptied; that is left to the user."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from melonink.errors import InputError
from melonink.files import explained, move, numbered


class NotFoundError(InputError):
    """No such drawing or model. Another tab or program may just have moved it."""


def stamp() -> str:
    """A name that sorts by time and that no other process makes."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(3)}"


def discard(folder: Path, item: Path) -> None:
    """Move `folder/item` to `trash/<folder>/item/<time>`, where it can collide with nothing."""
    with moving(folder / item):
        move(folder / item, _trash_of(folder) / item / (stamp() + item.suffix))


def recover(folder: Path, item: Path) -> Path:
    """Put back the `item` that was deleted last, under a numbered name if its own is taken again."""
    if not (source := max((_trash_of(folder) / item).glob("[!.]*"), default=None)):
        raise NotFoundError(f"{item.name} is not in the trash; it may have been restored already.")
    return move_beside(source, folder / item)


def move_beside(source: Path, wanted: Path) -> Path:
    """Move a file to `wanted`, or to the first numbered name like it that is free."""
    with moving(source):
        return next(path for path in map(wanted.with_stem, numbered(wanted.stem)) if move(source, path))


@contextmanager
def moving(source: Path) -> Iterator[None]:
    with explained(source):
        try:
            yield
        except FileNotFoundError:
            raise missing(source.name) from None


def missing(name: str) -> NotFoundError:
    return NotFoundError(f"{name[:100]} is not in the workspace; it may have been renamed or deleted.")


def is_plain(name: str) -> bool:
    """Whether `name` names a visible file right inside a folder, and cannot lead out of it."""
    try:
        possible = 0 < len(os.fsencode(name)) <= 255 and "\0" not in name
    except UnicodeError:
        return False
    return possible and Path(name).name == name and not name.startswith(".")


def _trash_of(folder: Path) -> Path:
    return folder.parent / "trash" / folder.name
