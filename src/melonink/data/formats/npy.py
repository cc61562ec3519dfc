"""NumPy's files. An `.npz` is a zip of `.npy` files, so it is read like any other archive, without pickle."""

import io
from tokenize import TokenError
from typing import IO

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.formats.binary import Header
from melonink.data.labels import as_numbers
from melonink.errors import InputError

SIGNATURE = rb"\x93NUMPY"

_LONGEST_HEADER = 10_000


def read_header(file: File, stream: IO[bytes]) -> Header:
    head = io.BytesIO(stream.read(_LONGEST_HEADER))
    damaged = InputError(f"{file.name} has a damaged header; save it again.")
    try:
        first_version = np.lib.format.read_magic(head) == (1, 0)
        parse = np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0
        shape, column_major, dtype = parse(head)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise damaged from error
    if min(shape, default=0) < 0 or dtype.itemsize == 0 or dtype.kind == "V":
        raise damaged
    stream.seek(head.tell())
    return Header(shape, dtype, column_major)


def write(dataset: Dataset, stream: IO[bytes]) -> None:
    """An `.npz` with `images` and `labels`."""
    if dataset.labels is None:
        np.savez_compressed(stream, images=dataset.images)
        return
    numbers = as_numbers(dataset.classes)
    classes = np.array(dataset.classes) if numbers is None else numbers
    np.savez_compressed(stream, images=dataset.images, labels=classes[dataset.labels])
