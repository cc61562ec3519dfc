"""Where each picture of a data set came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Sources:
    """A name for each picture: `3_04.png` for a file of one, `train.csv#12` for the twelfth of many.

    Names are made on request, since 600,000 strings would take longer than reading their pictures.
    """

    files: tuple[str, ...]
    file_of: NDArray[np.int32]
    position_of: NDArray[np.int32]
    """Counted from 1; 0 where the picture is the whole file."""

    @classmethod
    def of_files(cls, files: Sequence[str]) -> "Sources":
        return cls(tuple(files), np.arange(len(files), dtype=np.int32), np.zeros(len(files), np.int32))

    @classmethod
    def within(cls, file: str, count: int) -> "Sources":
        return cls((file,), np.zeros(count, np.int32), np.arange(1, count + 1, dtype=np.int32))

    @classmethod
    def join(cls, parts: Sequence["Sources"]) -> "Sources":
        files: list[str] = []
        file_of = []
        for part in parts:
            file_of.append(part.file_of + len(files))
            files += part.files
        return cls(tuple(files), np.concatenate(file_of), np.concatenate([p.position_of for p in parts]))

    def take(self, chosen: NDArray[Any] | slice) -> "Sources":
        return Sources(self.files, self.file_of[chosen], self.position_of[chosen])

    def __len__(self) -> int:
        return len(self.file_of)

    def __getitem__(self, index: int) -> str:
        file, position = self.files[self.file_of[index]], self.position_of[index]
        return f"{file}#{position}" if position else file

    def __iter__(self) -> Iterator[str]:
        return (self[index] for index in range(len(self)))
