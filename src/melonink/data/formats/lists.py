"""Labels in a text file of their own: one to a line, or each beside the name of its picture."""

import re
import sys
from pathlib import PureWindowsPath

import numpy as np

from melonink.data.file import NotDataError
from melonink.data.formats.stored import Stored
from melonink.data.formats.table.cells import find_separator, number, split
from melonink.data.formats.text import Text
from melonink.data.labels import LABEL_NAME, class_name
from melonink.data.names import has_picture_suffix

NameList = dict[tuple[str, ...], str]
"""The label for each path, or for the end of one."""

_LABELS_FILE = re.compile(r"label|target|标签|(?<![a-z])y(?![a-z])", re.IGNORECASE)
_LONGEST_LINE = 100
_MOST_COLUMNS = 15  # a wider table could hold pixels


def read_labels(text: Text) -> Stored | None:
    """What `numpy.savetxt("y.csv", y)` writes, or else None. pandas and R put an index before each label."""
    if not _LABELS_FILE.search(text.file.parts[-1]):
        return None
    labels: list[str] = []
    separator, has_header = None, False
    for _, line in text.lines():
        separator = separator or find_separator([line.strip().replace(" ", "")])
        if len(line) > _LONGEST_LINE or len(cells := split(line, separator)) > 2:
            return None
        has_header |= not labels and (not cells[0] or bool(LABEL_NAME.fullmatch(cells[-1])))
        labels.append(sys.intern(cells[-1]))
    has_header |= len(labels) > 1 and number(labels[0]) is None and None not in map(number, set(labels[1:]))
    values = np.array(labels[has_header:], object)
    return Stored(text.file, values.shape, lambda: values, warnings=text.doubts(values))


def read_names(text: Text) -> NameList | None:
    """Rows such as `img/a.png,7`, or else None. The label is the column named so, or the last other one."""
    labels: NameList = {}
    header: list[str] = []
    for line_number, line in text.lines():
        place = f"{text.file.name}, line {line_number}"
        cells = split(line, next((mark for mark in "\t;," if mark in line), " "))
        paths = list(filter(has_picture_suffix, cells))
        if not 2 <= len(cells) <= _MOST_COLUMNS or len(paths) != 1:
            if labels:
                raise NotDataError(f"{place}: give one picture's name and its label.")
            if header or len(cells) > _MOST_COLUMNS:
                return None
            header = cells
            continue
        named = [cell for name, cell in zip(header, cells, strict=False) if LABEL_NAME.fullmatch(name)]
        if not named and len(cells) > 2 + (header[:1] == [""]):  # pandas and R put an index first
            return None
        label = class_name((named or [cell for cell in cells if cell != paths[0]] or [""])[-1])
        if labels.setdefault(PureWindowsPath(paths[0]).parts, label) != label:  # it knows both slashes
            raise NotDataError(f"{place}: {paths[0]} has two labels; remove one.")
    return labels
