"""Matching each array of pictures with its array of labels, where the two are kept in different files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from melonink.data.file import File, NotDataError, reading
from melonink.data.formats.kinds import ARRAY_READERS, kind_of
from melonink.data.formats.stored import Stored
from melonink.data.labels import LABEL_NAME
from melonink.data.names import has_picture_suffix, is_named_emnist, words_of
from melonink.errors import InputError

_PICTURES_NAME = re.compile(r"images?|imgs?|pixels|data|x")


def partners(path: Path) -> list[Path]:
    """The other half of the pair, if `path` is an IDX or NumPy file and a file beside it is named so."""
    if has_picture_suffix(path.name) or not (given := _half_at(path)):
        return []
    with reading(path):
        beside = sorted(
            other for other in path.parent.iterdir() if _set_name(other.name) == _set_name(path.name)
        )
    halves = {other: _half_at(other) for other in beside if words_of(other.name) != words_of(path.name)}
    return [other for other, half in halves.items() if half and half.holds_pictures != given.holds_pictures]


def pair_up(arrays: Sequence[Stored]) -> Iterator[Stored]:
    """The pictures, each with its labels if there are any. torchvision's unpacked copies count once."""
    first = {_identity(array): array for array in reversed(arrays)}
    pictures = [a for a in arrays if a.holds_pictures and first[_identity(a)].file.name == a.file.name]
    others = [array for array in first.values() if array.shape and not array.holds_pictures]
    emnist = [array.file for array in pictures if is_named_emnist(array.file.parts[-1])]
    if len({re.sub(" (train|test)$", "", _set_name(file.parts[-1])) for file in emnist}) > 1:
        raise InputError(
            f"Each EMNIST set numbers its classes differently; give one, such as {emnist[0].name}."
        )
    lengths = Counter(array.shape[0] for array in pictures)
    for array in pictures:
        if labels := _labels_for(array, others, lengths):
            notes = (*array.notes, f"The labels are from {labels.file.parts[-1]}.")
            array = replace(array, labels=labels.read(), notes=notes, warnings=labels.warnings)
        yield array


def _labels_for(pictures: Stored, others: Sequence[Stored], lengths: Counter[int]) -> Stored | None:
    """Names decide; where they say nothing, as in `arr_0` to `arr_3`, a length that only these have."""
    beside = [array for array in others if _place(array.file) == _place(pictures.file)]
    if not beside and lengths[pictures.shape[0]] > 1:
        return None
    fitting = [array for array in beside or others if array.shape[0] == pictures.shape[0]]
    # Labels of the wrong length are chosen too, so that they are reported.
    misfits = beside or [array for array in others if len(lengths) == 1 and array.named_as_labels]
    chosen = [array for array in fitting or misfits if array.named_as_labels] or fitting or misfits
    if len(chosen) > 1:
        names = " or ".join(array.file.parts[-1] for array in chosen)
        raise InputError(f'The labels of {pictures.file.name} could be {names}; name only one "labels".')
    return chosen[0] if chosen else None


def _half_at(path: Path) -> Stored | None:
    """The array in a file, unless that is no array or needs no other."""
    with suppress(NotDataError):
        if path.is_file() and (read := ARRAY_READERS.get(kind_of(file := File.at(path)))):
            array = read(file)
            return None if array.is_labelled_table or array.is_one_picture else array
    return None


def _identity(array: Stored) -> object:
    """The same for copies of an IDX file that differ only in how they are packed."""
    name = array.file.parts[-1]
    return (*_place(array.file), *words_of(name), array.shape) if "ubyte" in name else array.file.name


def _place(file: File) -> tuple[str, ...]:
    """Its folder and its set's name. Kaggle wraps each file in a folder of the same name."""
    *folders, name = file.parts
    return (*(folder for folder in folders if words_of(folder) != words_of(name)), _set_name(name))


def _set_name(name: str) -> str:
    """What the two files of a pair have in common: `train`, for `train-images.idx3` or `y_train.npy`."""
    return " ".join(w for w in words_of(name) if not (_PICTURES_NAME.fullmatch(w) or LABEL_NAME.fullmatch(w)))
