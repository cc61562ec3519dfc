"""Labels: however a file writes them, they become class names and an index for each picture."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from melonink.errors import InputError
from melonink.limits import MAX_CLASSES

Labels = NDArray[np.int32]

LABEL_NAME = re.compile(
    r"(labels?|class(es)?|digits?|targets?|y|category|标签|類別|类别|分类|数字)", re.IGNORECASE
)
"""What people call the column or array that holds the labels."""

_NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]*)?([eE][-+]?0*[0-9])?")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９", "0123456789")  # as a Chinese keyboard types them
_QUOTED = re.compile(r"^b?'([0-9]+)'$")  # OpenML's labels, and bytes as pandas writes them
# As NumPy, R, pandas, databases and spreadsheets write that a cell has no value.
_MISSING = re.compile(r"|nan|NaN|-?[Ii]nf(inity)?|NA|<NA>|#?N/A|n/a|None|NULL|#[A-Z/0]+[!?]")


def class_name(label: object) -> str:
    """One spelling for each class: `7`, `07`, `7.0`, `7,0` and `7.000e+00` are all "7". Missing is ""."""
    text = label.decode(errors="replace") if isinstance(label, bytes) else str(label)
    text = " ".join(unicodedata.normalize("NFC", text.encode(errors="replace").decode()).split())
    text = _QUOTED.sub(r"\1", text.translate(_FULL_WIDTH))
    if _NUMBER.fullmatch(text) and (value := float(text.replace(",", "."))).is_integer():
        return str(int(value))
    return "" if _MISSING.fullmatch(text) else text


def in_order(classes: Iterable[str]) -> tuple[str, ...]:
    """Each class once: numbers by value (2 before 10), then text."""
    return tuple(sorted(set(classes), key=lambda name: (not name.isdecimal(), _width(name), name)))


def encode(labels: ArrayLike, origin: str) -> tuple[Labels, tuple[str, ...]]:
    """The index of each label into the classes, and the classes. One-hot rows count as labels too."""
    values = np.asarray(labels)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    elif is_one_hot(values):
        values = values.argmax(axis=1)
    if values.ndim != 1:
        raise InputError(f"{origin} has labels of shape {values.shape}; give one label for each picture.")
    spellings, spelling_of = np.unique(values.astype(str) if values.dtype == object else values, False, True)
    check_class_count(len(spellings), origin)
    names = [class_name(spelling) for spelling in spellings]
    if "" in names:
        position = np.argmax(spelling_of == names.index("")) + 1
        raise InputError(f"Picture {position} of {origin} has no label; give it one or remove it.")
    classes = in_order(names)
    return positions(names, classes)[spelling_of], classes


def positions(names: Iterable[str], classes: tuple[str, ...]) -> Labels:
    """Where each of `names` stands in `classes`."""
    position = {name: index for index, name in enumerate(classes)}
    return np.array([position[name] for name in names], np.int32)


def as_numbers(classes: tuple[str, ...]) -> NDArray[np.uint8] | None:
    """The classes as the bytes that other programs expect, if each is a number from 0 to 255."""
    fits = set(classes) <= set(map(str, range(256)))
    return np.array([int(name) for name in classes], np.uint8) if fits else None


def is_one_hot(values: NDArray[Any]) -> bool:
    """Whether every row is a single 1 among zeros."""
    if values.ndim != 2 or values.shape[1] < 2 or values.dtype.kind not in "biuf":
        return False
    return bool(((values == 0) | (values == 1)).all() and (values.sum(axis=1) == 1).all())


def check_class_count(count: int, origin: str) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"{origin} has {count:,} different labels, past the limit of {MAX_CLASSES:,}; "
            "check that they are classes and not identifiers."
        )


def _width(name: str) -> int:
    return len(name) if name.isdecimal() else 0
