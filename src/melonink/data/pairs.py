"""Matching each array of pictures with its array of labels, among IDX or NumPy files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from melonink.data.file import File, NotDataError
from melonink.data.formats import idx, npy
from melonink.data.formats.binary import HeaderReader, read_array
from melonink.data.formats.kinds import kind_of
from melonink.data.formats.stored import Stored
from melonink.data.labels import LABEL_NAME
from melonink.data.names import has_picture_suffix, is_named_emnist
from melonink.data.pixels import SMALLEST_SIDE
from melonink.errors import InputError

_FORMATS: dict[str, tuple[str, HeaderReader]] = {
    "idx": ("an IDX file", idx.read_header),
    "npy": ("a NumPy array", npy.read_header),
}
_PACKAGING = re.compile(r"gz|bz2|xz|npy|idx[0-9]?|ubyte")
_PICTURES_NAME = re.compile(r"images?|imgs?|pixels|data|x")


@dataclass(frozen=True)
class Array:
    """An array that is not read yet."""

    file: File
    kind: str
    shape: tuple[int, ...]

    @classmethod
    def declared_in(cls, file: File, kind: str) -> "Array":
        with file.open() as stream:
            return cls(file, kind, _FORMATS[kind][1](file, stream).shape)

    @property
    def named_as_labels(self) -> bool:
        return any(map(LABEL_NAME.fullmatch, _words(self.file.parts[-1])))

    @property
    def holds_pictures(self) -> bool:
        if len(self.shape) == 2:  # a row for each picture, or one-hot labels
            return self.shape[1] >= SMALLEST_SIDE**2 and not self.named_as_labels
        return len(self.shape) > 2

    @property
    def place(self) -> tuple[str, ...]:
        """Its folder and its set's name. Kaggle wraps each file in a folder of the same name."""
        *folders, name = self.file.parts
        return (*(folder for folder in folders if _words(folder) != _words(name)), _set_name(name))

    @property
    def identity(self) -> tuple[str, ...]:
        """The same for copies that differ only in how they are packed."""
        return (*self.place, *_words(self.file.parts[-1]))


def _set_name(name: str) -> str:
    """What the two files of a pair have in common: `train`, for `train-images.idx3-ubyte` or `y_train.npy`."""
    words = _words(name)
    return " ".join(
        word for word in words if not (_PICTURES_NAME.fullmatch(word) or LABEL_NAME.fullmatch(word))
    )


def partners(path: Path) -> list[File]:
    """The other half of the pair, if `path` is an array and a file beside it is named so."""
    if has_picture_suffix(path.name) or not (given := _array_at(path)):
        return []
    with given.file.explained():
        beside = sorted(
            other for other in path.parent.iterdir() if _set_name(other.name) == _set_name(path.name)
        )
    arrays = (
        _array_at(other) for other in beside if other.is_file() and _words(other.name) != _words(path.name)
    )
    return [array.file for array in arrays if array and array.holds_pictures != given.holds_pictures]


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
    return [(array, _labels_for(array, others, alone=len(pictures) == 1)) for array in pictures]


def read_pair(pictures: Array, labels: Array | None) -> Stored:
    description, read_header = _FORMATS[pictures.kind]
    values = read_array(pictures.file, read_header)
    if labels is None:
        return Stored(
            pictures.file, values, None, (f"Pictures from {description}, with no labels beside it.",)
        )
    note = f"Pictures from {description}, labels from {labels.file.parts[-1]}."
    return Stored(pictures.file, values, read_array(labels.file, _FORMATS[labels.kind][1]), (note,))


def _labels_for(pictures: Array, others: Sequence[Array], alone: bool) -> Array | None:
    beside = [array for array in others if array.place == pictures.place]
    candidates = beside or (others if alone else [])
    fitting = [array for array in candidates if array.shape[0] == pictures.shape[0]]
    named = [array for array in fitting or candidates if array.named_as_labels]
    chosen = named or fitting or beside  # labels of the wrong length are reported once they are read
    if len(chosen) > 1:
        names = " or ".join(array.file.parts[-1] for array in chosen)
        raise InputError(f'The labels of {pictures.file.name} could be {names}; name only one "labels".')
    return chosen[0] if chosen else None


def _array_at(path: Path) -> Array | None:
    file = File.at(path)
    try:
        kind = kind_of(file)
    except NotDataError:
        if _PACKAGING.search(path.name) and any(map(LABEL_NAME.fullmatch, _words(path.name))):
            raise  # the labels' download failed
        return None
    return Array.declared_in(file, kind) if kind in _FORMATS else None


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", name.lower()) if not _PACKAGING.fullmatch(word)]
