"""IDX, the format of MNIST: two zero bytes, the type, the number of axes, their lengths, the values."""

import struct
from typing import IO

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File, cut_short
from melonink.data.formats.stored import Stored

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}

SIGNATURE = rb"\x00\x00[\x08\x09\x0b-\x0e][\x01-\x04]"


def read(file: File) -> Stored:
    head = file.head(20)
    value_type, axes = head[2:4]
    if len(head) < (header_size := 4 + 4 * axes):
        raise cut_short(file.name)
    shape = struct.unpack_from(f">{axes}I", head, 4)
    return Stored.declared(file, "An IDX file.", header_size, shape, np.dtype(_TYPES[value_type]))


def write(values: NDArray[np.uint8], stream: IO[bytes]) -> None:
    stream.write(struct.pack(f">HBB{values.ndim}I", 0, 0x08, values.ndim, *values.shape))
    stream.write(np.ascontiguousarray(values).reshape(-1).data)
