"""Labels in a text file of their own, one to a line, as `numpy.savetxt("y.csv", y)` writes them."""

import re
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File
from melonink.data.formats import text
from melonink.data.formats.table.cells import find_separator, number, split
from melonink.data.labels import LABEL_NAME

_FILE_NAME = re.compile(r"label|target|标签|(?<![a-z])y(?![a-z])", re.IGNORECASE)
_LONGEST_LINE = 100


def read(file: File) -> NDArray[Any] | None:
    """The labels, or None if the file is something else. pandas and R put an index before each."""
    if not _FILE_NAME.search(file.parts[-1]):
        return None
    labels: list[str] = []
    separator, has_header = None, False
    for _, line in text.lines(file, text.encoding_of(file)):
        if not line.strip():
            continue
        separator = separator or find_separator([line.strip().replace(" ", "")])
        if len(line) > _LONGEST_LINE or len(cells := split(line, separator)) > 2:
            return None
        has_header |= not labels and (not cells[0] or bool(LABEL_NAME.fullmatch(cells[-1])))
        labels.append(sys.intern(cells[-1]))
    has_header |= len(labels) > 1 and number(labels[0]) is None and None not in map(number, set(labels[1:]))
    return np.array(labels[has_header:], object)
