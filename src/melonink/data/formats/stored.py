"""What a format hands back."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from melonink.data.file import File


@dataclass(frozen=True, eq=False)
class Stored:
    """The pictures and labels of one file as they are stored: any size, scale and spelling."""

    file: File
    pictures: NDArray[Any]
    labels: NDArray[Any] | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()
