"""NumPy's files. An `.npz` is a zip of `.npy` files, so it is read like any other archive, without pickle."""

import io
from tokenize import TokenError
from typing import IO

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.formats import archive
from melonink.data.formats.stored import Stored
from melonink.data.labels import as_numbers
from melonink.errors import InputError

SIGNATURE = rb"\x93NUMPY"

_LONGEST_HEADER = 10_000


def read(file: File) -> Stored:
    head = io.BytesIO(file.head(_LONGEST_HEADER))
    damaged = InputError(f"{file.name} has a damaged header; save it again.")
    try:
        first_version = np.lib.format.read_magic(head) == (1, 0)
        parse = np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0
        shape, column_major, dtype = parse(head)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise damaged from error
    if min(shape, default=0) < 0 or dtype.itemsize == 0 or dtype.kind == "V":
        raise damaged
    return Stored.declared(file, "A NumPy array.", head.tell(), shape, dtype, column_major)


def write(dataset: Dataset, stream: IO[bytes]) -> None:
    """An `.npz` with `images` and `labels`. `np.savez_compressed` has no choice of level, and is slow."""
    arrays = {"images": dataset.images}
    if dataset.labels is not None:
        numbers = as_numbers(dataset.classes)
        arrays["labels"] = (np.array(dataset.classes) if numbers is None else numbers)[dataset.labels]
    with archive.create(stream) as packed:
        for name, array in arrays.items():
            with packed.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)
