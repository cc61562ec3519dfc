"""What IDX and NumPy files share: a header that declares an array, and then its bytes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File
from melonink.data.pixels import check_size
from melonink.errors import InputError

_BYTES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Header:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    column_major: bool = False


HeaderReader = Callable[[File, IO[bytes]], Header]


def read_array(file: File, read_header: HeaderReader) -> NDArray[Any]:
    """The array in a file. Memory grows with the bytes that arrive, not with what the header claims."""
    with file.open() as stream:
        header = read_header(file, stream)
        check_size(header.shape, header.dtype.itemsize, file.name)
        if header.dtype.hasobject:
            raise InputError(
                f"{file.name} holds pickled objects, which could run code; "
                "save it again after `.astype(float)`, or `.astype(str)` for labels."
            )
        missing = math.prod(header.shape) * header.dtype.itemsize
        content = bytearray()
        while missing and (piece := stream.read(min(missing, _BYTES_AT_ONCE))):
            content += piece
            missing -= len(piece)
        if missing:
            raise file.cut_short()
        if stream.read(1):
            raise InputError(f"{file.name} is longer than its header says; fetch or write it again.")
    return np.ndarray(header.shape, header.dtype, content, order="F" if header.column_major else "C")
