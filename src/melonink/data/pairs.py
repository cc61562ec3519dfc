"""Matching each array of pictures with its array of labels, where the two are kept in different files."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from melonink.data.file import File, NotDataError
from melonink.data.formats import idx, npy
from melonink.data.formats.binary import read_array
from melonink.data.formats.kinds import kind_of
from melonink.data.formats.stored import Stored
from melonink.data.labels import LABEL_NAME
from melonink.data.names import has_picture_suffix, is_named_emnist
from melonink.data.pixels import is_one_picture, square_side
from melonink.errors import InputError

_FORMATS = {"idx": ("An IDX file", idx.read_header), "npy": ("A NumPy array", npy.read_header)}
_PACKAGING = re.compile(r"gz|bz2|xz|npy|csv|tsv|txt|idx[0-9]?|ubyte")
_PICTURES_NAME = re.compile(r"images?|imgs?|pixels|data|x")


@dataclass(frozen=True, eq=False)
class Array:
    """An array that need not be read yet."""

    file: File
    shape: tuple[int, ...]
    read: Callable[[], NDArray[Any]]
    notes: tuple[str, ...] = ()

    @classmethod
    def declared_in(cls, file: File, kind: str) -> "Array":
        description, read_header = _FORMATS[kind]
        with file.open() as stream:
            shape = read_header(file, stream).shape
        return cls(file, shape, partial(read_array, file, read_header), (f"{description}.",))

    @classmethod
    def holding(cls, file: File, values: NDArray[Any], notes: tuple[str, ...] = ()) -> "Array":
        return cls(file, values.shape, lambda: values, notes)

    @property
    def named_as_labels(self) -> bool:
        return any(map(LABEL_NAME.fullmatch, _words(self.file.parts[-1])))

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

    @property
    def place(self) -> tuple[str, ...]:
        """Its folder and its set's name. Kaggle wraps each file in a folder of the same name."""
        *folders, name = self.file.parts
        return (*(folder for folder in folders if _words(folder) != _words(name)), _set_name(name))

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for copies of an IDX file that differ only in how they are packed."""
        name = self.file.parts[-1]
        return (*self.place, *_words(name), self.shape) if "ubyte" in name else (self.file.name,)


def partners(path: Path) -> list[File]:
    """The other half of the pair, if `path` is an IDX or NumPy file and a file beside it is named so."""
    if has_picture_suffix(path.name) or not (given := _array_at(path)) or given.is_labelled_table:
        return []
    with given.file.explained():
        beside = sorted(other for other in path.parent.iterdir() if _set_name(other.name) == given.place[-1])
    arrays = (
        _array_at(other) for other in beside if other.is_file() and _words(other.name) != _words(path.name)
    )
    halves = (array for array in arrays if array and not array.is_labelled_table)
    return [array.file for array in halves if array.holds_pictures != given.holds_pictures]


def pair_up(arrays: Sequence[Array]) -> list[tuple[Array, Array | None]]:
    """The pictures, each with its labels if there are any. torchvision's unpacked copies count once."""
    first = {array.identity: array for array in reversed(arrays)}
    pictures = [a for a in arrays if a.holds_pictures and first[a.identity].file.name == a.file.name]
    others = [array for array in first.values() if array.shape and not array.holds_pictures]
    emnist = [array for array in pictures if is_named_emnist(array.file.parts[-1])]
    if len({re.sub(" (train|test)$", "", array.place[-1]) for array in emnist}) > 1:
        raise InputError(
            f"Each EMNIST set numbers its classes differently; give one, such as {emnist[0].file.name}."
        )
    lengths = Counter(array.shape[0] for array in pictures)
    return [(array, _labels_for(array, others, lengths)) for array in pictures]


def read_pair(pictures: Array, labels: Array | None) -> Stored:
    if labels is None:
        return Stored(pictures.file, pictures.read(), None, pictures.notes)
    notes = (*pictures.notes, f"The labels are from {labels.file.parts[-1]}.")
    return Stored(pictures.file, pictures.read(), labels.read(), notes)


def _labels_for(pictures: Array, others: Sequence[Array], lengths: Counter[int]) -> Array | None:
    """Names decide; where they say nothing, as in `arr_0` to `arr_3`, a length that only these have."""
    beside = [array for array in others if array.place == pictures.place]
    fitting = [array for array in beside or others if array.shape[0] == pictures.shape[0]]
    if not beside and lengths[pictures.shape[0]] > 1:
        return None
    # Labels of the wrong length are chosen too, so that they are reported.
    candidates = (
        fitting or beside or [array for array in others if len(lengths) == 1 and array.named_as_labels]
    )
    chosen = [array for array in candidates if array.named_as_labels] or candidates
    if len(chosen) > 1:
        names = " or ".join(array.file.parts[-1] for array in chosen)
        raise InputError(f'The labels of {pictures.file.name} could be {names}; name only one "labels".')
    return chosen[0] if chosen else None


def _array_at(path: Path) -> Array | None:
    file = File.at(path)
    try:
        kind = kind_of(file)
    except NotDataError:
        return None
    return Array.declared_in(file, kind) if kind in _FORMATS else None


def _set_name(name: str) -> str:
    """What the two files of a pair have in common: `train`, for `train-images.idx3` or `y_train.npy`."""
    return " ".join(w for w in _words(name) if not (_PICTURES_NAME.fullmatch(w) or LABEL_NAME.fullmatch(w)))


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", name.lower()) if not _PACKAGING.fullmatch(word)]
