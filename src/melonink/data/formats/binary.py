"""What IDX and NumPy files share: a header that declares an array, and then its bytes."""

from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File
from melonink.data.pixels import check_size
from melonink.errors import InputError

_BYTES_AT_ONCE = 1 << 20


def read_values(file: File, stream: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The rest of `stream` as the declared array. Memory grows with what arrives, not with the claim."""
    check_size(shape, dtype.itemsize, file.name)
    missing = int(np.prod(shape)) * dtype.itemsize
    content = bytearray()
    while missing and (piece := stream.read(min(missing, _BYTES_AT_ONCE))):
        content += piece
        missing -= len(piece)
    if missing:
        raise file.cut_short()
    if stream.read(1):
        raise InputError(f"{file.name} is longer than its header says; fetch or write it again.")
    return np.frombuffer(content, dtype).reshape(shape)
