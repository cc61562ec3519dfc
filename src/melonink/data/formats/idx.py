"""IDX, the format of MNIST: two zero bytes, the type, the number of axes, their lengths, the values."""

import struct
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File
from melonink.data.formats.binary import read_values
from melonink.errors import InputError

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def matches(head: bytes) -> bool:
    return len(head) >= 4 and head[:2] == b"\0\0" and head[2] in _TYPES and 1 <= head[3] <= 4


def read(file: File) -> NDArray[Any]:
    with file.open() as stream:
        magic = stream.read(4)
        if not matches(magic):
            raise InputError(f"{file.name} is not an IDX file; fetch it again.")
        axes = magic[3]
        lengths = stream.read(4 * axes)
        if len(lengths) < 4 * axes:
            raise file.cut_short()
        return read_values(file, stream, struct.unpack(f">{axes}I", lengths), np.dtype(_TYPES[magic[2]]))


def write(values: NDArray[np.uint8], stream: IO[bytes]) -> None:
    stream.write(struct.pack(f">HBB{values.ndim}I", 0, 0x08, values.ndim, *values.shape))
    stream.write(np.ascontiguousarray(values).reshape(-1).data)
