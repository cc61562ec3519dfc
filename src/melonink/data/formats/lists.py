"""Labels in a text file of their own: one to a line, or each beside the name of its picture."""

import itertools
import re
import sys
from collections.abc import Iterable
from pathlib import PureWindowsPath

import numpy as np

from melonink.data.file import NotDataError
from melonink.data.formats.stored import Stored
from melonink.data.formats.table.cells import count_numbers, number, split
from melonink.data.formats.text import Text
from melonink.data.labels import LABEL_NAME, class_name
from melonink.data.names import has_picture_suffix

NameList = dict[tuple[str, ...], str]
"""The label for each path, or for the end of one."""

_LABELS_FILE = re.compile(r"label|target|标签|(?<![a-z])y(?![a-z])", re.IGNORECASE)
_LINES_TO_JUDGE = 25
_MOST_COLUMNS = 15  # a wider table could hold pixels


def read(text: Text) -> Stored | NameList | None:
    """Rows such as `img/a.png,7`, or labels alone as `numpy.savetxt("y.csv", y)` writes them; else None."""
    lines = [line for _, line in itertools.islice(text.lines(), _LINES_TO_JUDGE)]
    last = lines[-1] if lines else ""
    blank = " " if any(map(has_picture_suffix, last.split())) else ","  # a label alone may have spaces
    separator = next((mark for mark in "\t;," if mark in last), blank)
    head = [split(line, separator) for line in lines]
    if not head or len(head[-1]) > _MOST_COLUMNS:
        return None
    first_picture = next((at for at, cells in enumerate(head) if any(map(has_picture_suffix, cells))), None)
    if first_picture is None and not _LABELS_FILE.search(text.file.parts[-1]):
        return None
    if not (place := _place_of_labels(head, first_picture)):
        return None
    start, column = place
    rows = ((at, split(line, separator)) for at, line in itertools.islice(text.lines(), start, None))
    if first_picture is not None:
        return _by_name(rows, column, text.file.name)
    labels = np.array([sys.intern("".join(cells[column : column + 1])) for _, cells in rows], object)
    return Stored(text.file, labels.shape, lambda: labels, warnings=text.doubts(labels))


def _place_of_labels(head: list[list[str]], first_picture: int | None) -> tuple[int, int] | None:
    """The first row of data and the label's column: the one named so, or the last but for an index."""
    for at, cells in enumerate(head[:first_picture]):
        named = [column for column, cell in enumerate(cells) if LABEL_NAME.fullmatch(cell)]
        if named and (at == 0 or (len(cells) > 1 and not count_numbers(cells))):  # further down, y is a label
            return first_picture or at + 1, named[0]
    columns = [at for at, cell in enumerate(head[-1]) if cell and not has_picture_suffix(cell)]
    has_index = not head[0][0]  # pandas and R give it no name
    if not 1 <= len(columns) <= 1 + (has_index or first_picture is None):
        return None
    top, *rest = (number(cells[columns[-1]]) if len(cells) > columns[-1] else None for cells in head)
    has_header = has_index or (top is None and None not in rest)
    return int(has_header) if first_picture is None else first_picture, columns[-1]


def _by_name(rows: Iterable[tuple[int, list[str]]], column: int, origin: str) -> NameList:
    labels: NameList = {}
    for line_number, cells in rows:
        paths = list(filter(has_picture_suffix, cells))
        if len(paths) != 1 or len(cells) <= column:
            raise NotDataError(f"{origin}, line {line_number}: give one picture's name and its label.")
        label = class_name(cells[column])
        if labels.setdefault(PureWindowsPath(paths[0]).parts, label) != label:  # it knows both slashes
            raise NotDataError(f"{origin}, line {line_number}: {paths[0]} has two labels; remove one.")
    return labels
