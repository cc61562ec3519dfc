"""What a format hands back: an array of any size, scale and spelling, and what its shape says about it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File, cut_short
from melonink.data.labels import LABEL_NAME
from melonink.data.names import words_of
from melonink.data.pixels import check_size, is_one_picture, square_side
from melonink.errors import InputError

_BYTES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Stored:
    """Pictures or labels, which are read only once they are known to be wanted."""

    file: File
    shape: tuple[int, ...]
    read: Callable[[], NDArray[Any]]
    labels: NDArray[Any] | None = None
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def declared(
        cls,
        file: File,
        note: str,
        start: int,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        by_column: bool = False,
    ) -> "Stored":
        """The array that follows a header of `start` bytes."""

        def read() -> NDArray[Any]:
            check_size(shape, dtype.itemsize, file.name)
            if dtype.hasobject:
                raise InputError(
                    f"{file.name} holds pickled objects, which could run code; "
                    "save it again after `.astype(float)`, or `.astype(str)` for labels."
                )
            content = _rest_of(file, start, math.prod(shape) * dtype.itemsize)
            return np.ndarray(shape, dtype, content, order="F" if by_column else "C")

        return cls(file, shape, read, notes=(note,))

    @property
    def named_as_labels(self) -> bool:
        return any(map(LABEL_NAME.fullmatch, words_of(self.file.parts[-1])))

    @property
    def is_one_picture(self) -> bool:
        """A square of ten is more likely ten one-hot labels."""
        return len(self.shape) == 2 and self.shape[0] != 10 and is_one_picture(*self.shape)

    @property
    def is_labelled_table(self) -> bool:
        """A row for each picture with its label at one end, as `np.save` keeps a CSV file's numbers."""
        if len(self.shape) != 2 or self.named_as_labels:
            return False
        return self.shape[0] > 0 and self.shape[1] > 64 and bool(square_side(self.shape[1] - 1))

    @property
    def holds_pictures(self) -> bool:
        if len(self.shape) == 2:  # a row for each picture, or one-hot labels
            return bool(square_side(self.shape[1])) and (self.shape[1] > 36 or not self.named_as_labels)
        return len(self.shape) > 2


def _rest_of(file: File, start: int, size: int) -> bytearray:
    """Memory grows with the bytes that arrive, not with the `size` that a header claims."""
    content = bytearray()
    with file.open() as stream:
        stream.read(start)
        while len(content) <= size and (piece := stream.read(_BYTES_AT_ONCE)):
            content += piece
    if len(content) < size:
        raise cut_short(file.name)
    if len(content) > size:
        raise InputError(f"{file.name} is longer than its header says; fetch or write it again.")
    return content
