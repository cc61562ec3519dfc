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

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}


class NotDataError(InputError):
    """A file that is no data set at all, unlike a damaged one. In a folder it is named and passed over."""


@dataclass(eq=False, slots=True)
class File:
    """`name` is its path, as messages give it; `parts` are its folders and name, which may hold a label."""

    name: str
    parts: tuple[str, ...]

    @classmethod
    def at(cls, path: Path) -> "File":
        return cls(str(path), Path(os.path.normpath(path.absolute())).parts)

    def open_stored(self) -> IO[bytes]:
        return open(self.name, "rb", buffering=0)  # noqa: PTH123

    def stored_size(self) -> int:
        return os.path.getsize(self.name)  # noqa: PTH202

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with reading(self.name), self.open_stored() as stored, unpacked(stored) as stream:
            yield stream

    def head(self, size: int) -> bytes:
        """The first bytes. Most files are not compressed, and a folder may hold 60,000: spare them `open`."""
        with reading(self.name), self.open_stored() as stored:
            head = stored.read(size)
            return unpacked(stored).read(size) if head[:3] in _UNPACKERS else head

    def read(self) -> bytes:
        """All the bytes, of a file such as a picture that cannot be read a piece at a time."""
        content = io.BytesIO()
        with self.open() as stream:
            while piece := stream.read(1 << 16):
                content.write(piece)
                if content.tell() > MAX_FILE_IN_MEMORY:
                    raise past_limit(self.name, MAX_FILE_IN_MEMORY, "bytes unpacked")
        return content.getvalue()


def unpacked(stored: IO[bytes]) -> IO[bytes]:
    """Compression is known by its signature, since names often lie about it."""
    stored.seek(0)
    unpack = _UNPACKERS.get(stored.read(3))
    stored.seek(0)
    return unpack(stored) if unpack else stored


@contextmanager
def reading(name: str | Path) -> Iterator[None]:
    """Turn a failure to read or unpack into a sentence."""
    try:
        yield
    except EOFError as error:
        raise cut_short(name) from error
    except UnicodeError as error:
        raise InputError(f"{name} changes its encoding midway; save it as UTF-8.") from error
    except (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {name} ({reason.lower()}); check the file.") from error
        raise InputError(f"{name} is damaged ({error}); fetch or copy it again.") from error


def cut_short(name: str | Path) -> InputError:
    return InputError(f"{name} is cut short, like an unfinished download; fetch or copy it again.")


def past_limit(name: str | Path, limit: int, unit: str) -> InputError:
    return InputError(f"{name} is past the limit of {limit:,} {unit}; give a smaller part of it.")
