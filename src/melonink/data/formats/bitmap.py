"""One picture as text: the original program's line of 784 zeros and ones, or a line for each pixel row."""

import itertools
from collections.abc import Iterator

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.formats.table.cells import find_separator, number, split
from melonink.data.formats.text import Text
from melonink.data.names import SHORT_LABEL
from melonink.data.pixels import Images, as_picture, is_one_picture, square_side
from melonink.errors import InputError
from melonink.ink.form import SIDE

_COMMAS = b"," * (SIDE * SIDE - 1)
_TO_PIXELS = bytes.maketrans(b"01", b"\x00\xff")


def read_original(file: File) -> Images | None:
    """The quick way, for a file exactly as the original program writes it; None for any other."""
    line = file.head(4 * SIDE * SIDE).rstrip(b",\r\n")
    if line[1::2] != _COMMAS or line[::2].translate(None, b"01"):
        return None
    return np.frombuffer(line[::2].translate(_TO_PIXELS), np.uint8).reshape(SIDE, SIDE)


def read(text: Text) -> Images | None:
    """The picture, or None if the file is something else, such as a table of several."""
    if not text.is_small or not (lines := [line.strip("\x1a\t ,;") for _, line in text.lines()]):
        return None
    separator = find_separator([lines[0][:100]])
    rows = [list(line) if set(line) <= {"0", "1"} else split(line, separator) for line in lines]
    if not (side := _side(rows)):
        return None
    cells = list(itertools.chain.from_iterable(rows))
    values = {cell: number(cell) for cell in set(cells)}
    if None in values.values():
        return None
    return as_picture(np.fromiter(map(values.get, cells), float).reshape(side, side), text.file.name)


def files(dataset: Dataset) -> Iterator[tuple[str, bytes]]:
    """The original's files, `3_04.txt` for the fourth 3. They hold only ink or no ink."""
    if dataset.labels is None or not all(map(SHORT_LABEL.fullmatch, dataset.classes)):
        raise InputError("The original's files need a one-character label for each name; use CSV instead.")
    # `a_01` and `A_01` would be one file on Windows and macOS.
    counters = {name.casefold(): itertools.count(1) for name in dataset.classes}
    line = np.full(2 * dataset.images[0].size - 1, ord(","), np.uint8)
    for label, image in zip(dataset.label_names, dataset.images, strict=True):
        inked = image >= 128
        on_white_paper = dataset.ink and inked[[0, -1]].mean() > 0.5
        line[::2] = ord("0") + (inked != on_white_paper).ravel()
        yield f"{label}_{next(counters[label.casefold()]):02}.txt", line.tobytes()


def _side(rows: list[list[str]]) -> int | None:
    height, width = len(rows), len(rows[0])
    if any(len(row) != width for row in rows):
        return None
    if height == 1:
        return square_side(width)
    if width == 1:  # any other length is more likely a list of something else
        return SIDE if height == SIDE**2 else None
    return width if is_one_picture(height, width) else None
