"""A list of picture files with a label for each, as in Kaggle's `labels.csv`: `img/a.png,7`."""

from pathlib import PureWindowsPath

from melonink.data.file import File, NotDataError
from melonink.data.formats import text
from melonink.data.formats.table.cells import split
from melonink.data.labels import LABEL_NAME, class_name
from melonink.data.names import has_picture_suffix

NameList = dict[tuple[str, ...], str]
"""The label for each path, or for the end of one."""

_MOST_COLUMNS = 15  # a wider table could hold pixels


def read(file: File) -> NameList | None:
    """None if the file is something else. The label is the column named so, or else the last other one."""
    labels: NameList = {}
    header: list[str] = []
    for line_number, line in text.lines(file, text.encoding_of(file)):
        if not line.strip("\n\t ;,"):
            continue
        cells = split(line.strip("\n"), next((mark for mark in "\t;," if mark in line), " "))
        paths = [cell for cell in cells if "." in cell and has_picture_suffix(cell)]
        if not 2 <= len(cells) <= _MOST_COLUMNS or len(paths) != 1:
            if labels:
                raise NotDataError(f"{file.name}, line {line_number}: give one picture's name and its label.")
            if header or len(cells) > _MOST_COLUMNS:
                return None
            header = cells
            continue
        named = [cell for name, cell in zip(header, cells, strict=False) if LABEL_NAME.fullmatch(name)]
        if not named and len(cells) > 2 + (header[:1] == [""]):  # pandas and R put an index first
            return None
        label = class_name((named or [cell for cell in cells if cell != paths[0]] or [""])[-1])
        if labels.setdefault(PureWindowsPath(paths[0]).parts, label) != label:  # it knows both slashes
            raise NotDataError(f"{file.name}, line {line_number}: {paths[0]} has two labels; remove one.")
    return labels or None


def label_of(file: File, labels: NameList) -> str:
    """The label of the longest end of the file's path that is listed, or "" for none."""
    ends = (file.parts[start:] for start in range(len(file.parts)))
    return next((labels[end] for end in ends if end in labels), "")
