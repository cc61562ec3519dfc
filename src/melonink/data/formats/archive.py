"""Folders and zips, as lists of files in natural order and without clutter. Nothing is unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from melonink.data.file import File, cut_short, past_limit, reading
from melonink.data.formats.text import decode
from melonink.data.names import is_clutter, natural_order
from melonink.errors import InputError
from melonink.limits import MAX_IMAGES, MAX_UNPACKED_BYTES

SIGNATURE = rb"PK(\x03\x04|\x05\x06)"
PACKING_LEVEL = 1  # several times as fast as the usual 6, for a file that is little larger

_HAS_PASSWORD, _NAME_IS_UTF8 = 0x1, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others in unbounded memory


@dataclass(eq=False, slots=True)
class _Member(File):
    archive: zipfile.ZipFile
    entry: zipfile.ZipInfo

    def open_stored(self) -> IO[bytes]:
        return self.archive.open(self.entry)

    def stored_size(self) -> int:
        return self.entry.file_size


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
        with reading(folder), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file():
                    files.append(File(entry.path, (*parts, entry.name)))
                elif entry.is_dir() and not entry.name.startswith("."):
                    pending.append((Path(entry.path), (*parts, entry.name)))
                if len(files) > MAX_IMAGES:
                    raise past_limit(root, MAX_IMAGES, "files")
    return _tidy(files)


@contextmanager
def members(file: File) -> Iterator[list[File]]:
    """The files in a zip, which can be read until the block ends."""
    with reading(file.name), file.open_stored() as stored:
        # Seeking back in a packed stream unpacks it again from its start, so such a zip is read into memory.
        packed = isinstance(file, _Member) or stored.read(2) != b"PK"
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.read()) if packed else stored)
        except (zipfile.BadZipFile, UnicodeError, NotImplementedError) as error:
            raise cut_short(file.name) from error
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
        if len(entries) > MAX_IMAGES:
            raise past_limit(file.name, MAX_IMAGES, "files")
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise past_limit(file.name, MAX_UNPACKED_BYTES, "bytes unpacked")
        if any(entry.flag_bits & _HAS_PASSWORD or entry.compress_type not in _METHODS for entry in entries):
            raise InputError(f"{file.name} has a password or is packed in an unusual way; unpack it first.")
        root = Path(file.parts[-1]).stem
        yield _tidy(
            _Member(f"{file.name}/{name}", (root, *name.split("/")), archive, entry)
            for entry, name in zip(entries, _names(entries, file), strict=True)
        )


def create(stream: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=PACKING_LEVEL)


def _tidy(files: Iterable[File]) -> list[File]:
    wanted = (file for file in files if not is_clutter(file.parts))
    return sorted(wanted, key=lambda file: natural_order(file.parts))


def _names(entries: list[zipfile.ZipInfo], file: File) -> list[str]:
    """Windows and macOS store names in their own encoding without saying which; zipfile assumes cp437."""
    unmarked = {
        entry.filename: entry.filename.encode("cp437", "replace")
        for entry in entries
        if not entry.flag_bits & _NAME_IS_UTF8 and not entry.filename.isascii()
    }
    encoding = decode(b"\n".join(unmarked.values()), file.name).encoding if unmarked else "utf_8"
    decoded = {name: raw.decode(encoding, "replace") for name, raw in unmarked.items()}
    return [decoded.get(entry.filename, entry.filename).replace("\\", "/") for entry in entries]
