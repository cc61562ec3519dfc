"""Folders and zip files, as lists of files. Nothing is unpacked onto the disk."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from melonink.data.file import File
from melonink.data.formats.text import guess_encoding
from melonink.errors import InputError
from melonink.limits import MAX_IMAGES, MAX_UNPACKED_BYTES

SIGNATURE = rb"PK(\x03\x04|\x05\x06)"

_HAS_PASSWORD, _NAME_IS_UTF8 = 0x1, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others in unbounded memory


def walk(root: Path) -> list[File]:
    """The files in and below a folder. Links are followed, each folder once."""
    files: list[File] = []
    seen = set()
    pending: list[tuple[Path, tuple[str, ...]]] = [(root, (root.resolve().name,))]
    while pending:
        folder, parts = pending.pop()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        with File.at(folder).explained(), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file():
                    files.append(File.on_disk(entry.path, (*parts, entry.name)))
                elif entry.is_dir() and not entry.name.startswith("."):
                    pending.append((Path(entry.path), (*parts, entry.name)))
                _check(root, len(files), MAX_IMAGES, "files")
    return files


@contextmanager
def members(file: File, nested: bool) -> Iterator[list[File]]:
    """The files in a zip, which can be read until the block ends."""
    # Seeking back in a packed stream unpacks it again from its start, so such a zip is read into memory.
    with file.explained(), file.open_stored() as stored:
        packed = nested or stored.read(2) != b"PK"
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.read()) if packed else stored)
        except (zipfile.BadZipFile, UnicodeError, NotImplementedError) as error:
            raise file.cut_short() from error
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
        _check(file.name, len(entries), MAX_IMAGES, "files")
        _check(file.name, sum(entry.file_size for entry in entries), MAX_UNPACKED_BYTES, "bytes unpacked")
        if any(entry.flag_bits & _HAS_PASSWORD for entry in entries):
            raise InputError(f"{file.name} has a password; unpack it first.")
        if any(entry.compress_type not in _METHODS for entry in entries):
            raise InputError(f"{file.name} is packed by an unusual method; unpack it first.")
        root = Path(file.parts[-1]).stem
        yield [
            File(f"{file.name}/{name}", (root, *name.split("/")), partial(archive.open, entry))
            for entry, name in zip(entries, _names(entries), strict=True)
        ]


def write(files: Iterable[tuple[str, bytes]], stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS store names in their own encoding without saying which; zipfile assumes cp437."""
    unmarked = {
        entry.filename: entry.filename.encode("cp437", "replace")
        for entry in entries
        if not entry.flag_bits & _NAME_IS_UTF8 and not entry.filename.isascii()
    }
    encoding = unmarked and guess_encoding(b"\n".join(unmarked.values()))
    decoded = {name: raw.decode(encoding or "cp437", "replace") for name, raw in unmarked.items()}
    return [decoded.get(entry.filename, entry.filename).replace("\\", "/") for entry in entries]


def _check(name: str | Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"{name} is past the limit of {limit:,} {unit}; give a smaller part of it.")
