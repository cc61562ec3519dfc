"""IDX, the format of MNIST: two zero bytes, the type, the number of axes, their lengths, the values."""

import struct
from typing import IO

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File
from melonink.data.formats.binary import Header
from melonink.errors import InputError

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}

SIGNATURE = rb"\x00\x00[\x08\x09\x0b-\x0e][\x01-\x04]"


def read_header(file: File, stream: IO[bytes]) -> Header:
    try:
        _, value_type, axes = struct.unpack(">HBB", stream.read(4))
        return Header(struct.unpack(f">{axes}I", stream.read(4 * axes)), np.dtype(_TYPES[value_type]))
    except struct.error:
        raise file.cut_short() from None
    except KeyError:
        raise InputError(f"{file.name} is not an IDX file; fetch it again.") from None


def write(values: NDArray[np.uint8], stream: IO[bytes]) -> None:
    stream.write(struct.pack(f">HBB{values.ndim}I", 0, 0x08, values.ndim, *values.shape))
    stream.write(np.ascontiguousarray(values).reshape(-1).data)
