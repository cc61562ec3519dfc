"""Writing files so that nothing is lost.

Every write goes to a hidden file beside its target, which is renamed once it is whole. A kill or a full
disk at any moment therefore leaves the old file or the new one, never a part of either.
"""

import itertools
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from melonink.errors import InputError

PathLike = str | os.PathLike[str]


def expanded(path: PathLike) -> Path:
    """With the home folder for `~`. Pathlib's own way raises for a name such as Excel's `~$a.csv`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def write_atomically(path: PathLike, content: bytes) -> None:
    """Replace the file at `path`, or create it and its folders."""
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block ends without an error."""
    with explained(path):
        target = _replaceable(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = draft_in(target.parent)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def create_new(folder: PathLike, stem: str, suffix: str, content: bytes) -> Path:
    """Write `stem`, or else `stem-2`, `stem-3`...: the first name that no file or other writer has."""
    with explained(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        candidates = (Path(folder, name + suffix) for name in numbered(stem))
        return next(path for path in candidates if create(path, content))


def create(path: Path, content: bytes) -> bool:
    """Write `path` unless it exists or another writer is creating it, and say whether it was written."""
    with _reserved(path) as free:
        if free:
            write_atomically(path, content)
        return free


def move(source: Path, path: Path) -> bool:
    """Rename `source` to `path` unless that would replace a file, and say whether it was moved."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _reserved(path) as free:
        if free:
            source.rename(path)
        return free


@contextmanager
def _reserved(path: Path) -> Iterator[bool]:
    """Whether `path` is free. If it is, no other process can reserve it until the block ends.

    A marker file, because it works on every file system, unlike locks and hard links. One that a killed
    process leaves behind costs a name and blocks nobody.
    """
    marker = path.with_name(f".{path.name}.reserved")
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        yield False
        return
    try:
        yield not os.path.lexists(path)
    finally:
        marker.unlink()


def numbered(stem: str) -> Iterator[str]:
    """`stem`, `stem-2`, `stem-3` and so on without end."""
    yield stem
    yield from (f"{stem}-{number}" for number in itertools.count(2))


def check_writable(path: PathLike) -> None:
    """Raise now what writing `path` would raise later, before hours of training depend on it."""
    with explained(path):
        nearest = next(folder for folder in _replaceable(path).parents if folder.exists())
        probe = draft_in(nearest)
        try:
            probe.write_bytes(b"\0")
        finally:
            with suppress(OSError):
                probe.unlink()


def draft_in(folder: Path) -> Path:
    """An unused name in `folder`. It is hidden, so that readers of the folder pass over it."""
    return folder / f".{secrets.token_hex(8)}.partial"


@contextmanager
def explained(path: PathLike) -> Iterator[None]:
    """Turn the system's refusal to write into a sentence that names `path` and not its hidden draft."""
    try:
        yield
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise InputError(f"Cannot write {path} ({reason}); choose a writable place with room.") from error


def _replaceable(path: PathLike) -> Path:
    """The file behind any links. Renaming would replace even a device or a read-only file, so look first."""
    target = Path(os.path.realpath(expanded(path)))
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}, which is a folder or a device; give the name of a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {path}, which is read-only; choose another name.")
    return target
