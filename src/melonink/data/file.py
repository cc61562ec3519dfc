"""A file to read, on disk or in an archive, compressed or not. Formats see only its bytes."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from melonink.errors import InputError
from melonink.limits import MAX_FILE_IN_MEMORY

_PIECE = 1 << 16
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}


class NotDataError(InputError):
    """A file that is no data set at all, unlike a damaged one. In a folder it is named and passed over."""


@dataclass(frozen=True, eq=False, slots=True)
class File:
    """`name` is for messages; `parts` is its path, from which a label may come."""

    name: str
    parts: tuple[str, ...]
    open_stored: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path) -> "File":
        return cls.on_disk(str(path), Path(os.path.normpath(path.absolute())).parts)

    @classmethod
    def on_disk(cls, path: str, parts: tuple[str, ...]) -> "File":
        return cls(path, parts, lambda: open(path, "rb"))  # noqa: PTH123

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes. Compression is known by its signature, since names often lie about it."""
        with self.explained(), self.open_stored() as stored:
            unpack = _UNPACKERS.get(stored.read(3))
            stored.seek(0)
            with unpack(stored) if unpack else stored as stream:
                yield stream

    def head(self, size: int) -> bytes:
        """The first bytes. Most files are not compressed, and a folder may hold 60,000: spare them `open`."""
        with self.explained(), self.open_stored() as stored:
            head = stored.read(size)
        if head[:3] in _UNPACKERS:
            with self.open() as stream:
                return stream.read(size)
        return head

    def read(self) -> bytes:
        """All the bytes, of a file such as a picture that cannot be read a piece at a time."""
        if len(head := self.head(_PIECE)) < _PIECE:
            return head
        content = io.BytesIO()
        with self.open() as stream:
            while piece := stream.read(_PIECE):
                content.write(piece)
                if content.tell() > MAX_FILE_IN_MEMORY:
                    raise InputError(
                        f"{self.name} unpacks to more than the limit of {MAX_FILE_IN_MEMORY:,} bytes; "
                        "make it smaller."
                    )
        return content.getvalue()

    def cut_short(self) -> InputError:
        return InputError(f"{self.name} is cut short, like an unfinished download; fetch or copy it again.")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a failure to read or unpack into a sentence."""
        try:
            yield
        except EOFError as error:
            raise self.cut_short() from error
        except (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError) as error:
            if reason := getattr(error, "strerror", None):
                raise InputError(f"Cannot read {self.name} ({reason.lower()}); check the file.") from error
            raise InputError(f"{self.name} is damaged ({error}); fetch or copy it again.") from error
