"""Taking the training part or the test part of a folder that has both."""

import functools
import itertools
import re
from collections.abc import Sequence
from typing import Literal

from melonink.data.file import File
from melonink.data.names import has_picture_suffix

Split = Literal["train", "test"]

_WORD = re.compile(r"t10k|训练|测试|验证|[A-Z]?[a-z]+|[A-Z]+")
_MARK = re.compile(
    r"[xy]?((?P<train>train(ing)?|训练)|(?P<test>test(ing)?|t10k|测试)|(?P<validation>val(id(ation)?)?|验证))"
    r"(set|data|images|labels|[xy])?"
)
_PREFERENCE = {"train": ("train",), "test": ("test", "validation")}


def choose_split(files: Sequence[File], split: Split) -> tuple[list[File], tuple[str, ...]]:
    """The files that are not marked as another part, and a note if there were such."""
    depth = len(common_folder(files))
    paths = [file.parts[depth : -1 if has_picture_suffix(file.parts[-1]) else None] for file in files]
    marks = list(map(functools.cache(_mark), paths))
    wanted = next((mark for mark in _PREFERENCE[split] if mark in marks), None)
    if wanted is None or set(marks) <= {wanted, None}:
        return list(files), ()
    others = " and ".join(sorted({mark for mark in marks if mark and mark != wanted}))
    chosen = [file for file, mark in zip(files, marks, strict=True) if mark in (wanted, None)]
    return chosen, (f"The {wanted} part was read, and the {others} part left aside.",)


def common_folder(files: Sequence[File]) -> tuple[str, ...]:
    levels = zip(*{file.parts[:-1] for file in files}, strict=False)
    return tuple(names[0] for names in itertools.takewhile(lambda names: len(set(names)) == 1, levels))


def _mark(parts: Sequence[str]) -> str | None:
    for word in _WORD.findall("/".join(parts)):
        if match := _MARK.fullmatch(word.lower()):
            return next(mark for mark, text in match.groupdict().items() if text)
    return None
