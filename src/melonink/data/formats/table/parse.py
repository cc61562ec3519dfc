"""From the rows of a table to arrays.

A batch of rows is parsed all at once. One that cannot be is read again cell by cell, which either understands
an unusual spelling or names the line at fault.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.formats.stored import Stored
from melonink.data.formats.table.cells import SEPARATORS, number, numbers_in, split
from melonink.data.formats.table.columns import Layout, find_layout
from melonink.data.formats.table.rows import CELLS_TO_JUDGE, Rows
from melonink.data.formats.table.writing import unguard
from melonink.data.formats.text import Text
from melonink.data.labels import class_name
from melonink.data.pixels import as_bytes
from melonink.errors import InputError

Batch = Sequence[tuple[int, str]]
"""Rows, as their line numbers and text."""

Parsed = tuple[NDArray[Any], list[Sequence[str]]]
"""The pixels of a batch, and the cells of each column of the label."""

_CHARACTERS_AT_ONCE = 60_000  # few enough that the arrays of one batch reuse the memory of the last


def read(text: Text) -> Stored:
    rows = Rows.of(text)
    count, sample = rows.survey()
    layout = find_layout(text.file.name, rows.header, sample)
    pixels: NDArray[Any] = np.empty((count, len(layout.pixels)), np.uint8)
    labels: list[str] = []
    label_of, done = functools.cache(functools.partial(_label, layout)), 0
    for batch in _batches(rows, count):
        values, marks = _parse_at_once(rows, layout, batch) or _parse_by_cell(rows, layout, batch)
        if pixels.dtype == np.uint8 != values.dtype and not _fits_bytes(values):
            pixels = pixels.astype(np.float32)
        pixels[done : done + len(batch)] = values
        names = list(map(label_of, *marks)) if marks else []
        if "" in names:
            place = rows.place(batch[names.index("")][0])
            raise InputError(f"{place}: the label is missing; add it or remove the row.")
        labels += names
        done += len(batch)
    if done != count:
        raise InputError(f"{text.file.name} changed while it was read; try again once it is complete.")
    images, scale = as_bytes(pixels, lambda index: rows.place(next(itertools.islice(rows, index, None))[0]))
    notes, warnings = (*_describe(rows), *layout.notes, *scale), (*layout.warnings, *text.doubts(labels))
    found = np.array(labels, object) if layout.label else None
    return Stored(text.file, images.shape, lambda: images, found, notes, warnings)


def from_array(array: Stored) -> Stored:
    """A table that is numbers already, with one column more than a picture has pixels."""
    values = array.read()
    sample = values[:: 1 + values.size // CELLS_TO_JUDGE].astype(str).tolist()
    layout = find_layout(array.file.name, None, sample)
    pixels = values[:, layout.pixels[0] : layout.pixels[-1] + 1]
    labels = values[:, layout.label[0].at] if layout.label else None
    return Stored(
        array.file, pixels.shape, lambda: pixels, labels, (*array.notes, *layout.notes), layout.warnings
    )


def _batches(rows: Rows, count: int) -> Iterator[Batch]:
    batch, size = [], 0
    for row in itertools.islice(rows, count):
        batch.append(row)
        if (size := size + len(row[1])) > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _parse_at_once(rows: Rows, layout: Layout, batch: Batch) -> Parsed | None:
    """None unless the pixels stand together and are plain numbers."""
    if not isinstance(layout.pixels, range):
        return None
    start, stop, separator = layout.pixels.start, layout.pixels.stop, rows.separator.strip(" ") or None
    lefts = [line.split(separator, start) for _, line in batch]
    rights = [cells[-1].rsplit(separator, rows.width - stop) for cells in lefts]
    values = numbers_in([cells[0] for cells in rights], rows.separator, stop - start)
    if values is None:
        return None
    marks = [
        [cells[column.at] for cells in lefts]
        if column.at < start
        else [cells[column.at - rows.width] for cells in rights]
        for column in layout.label
    ]
    return values, [[split(cell, "\t")[0] if '"' in cell else cell for cell in cells] for cells in marks]


def _parse_by_cell(rows: Rows, layout: Layout, batch: Batch) -> Parsed:
    table, pixels = [], []
    for line_number, line in batch:
        table.append(cells := rows.cells(line_number, line))
        known = {cell: number(cell) for cell in set(cells)}
        for at in layout.pixels:
            if (value := known[cells[at]]) is None or abs(value) > 1e30:
                raise InputError(
                    f"{rows.place(line_number)}, column {at + 1}: "
                    f"{cells[at][:20]!r} is not a pixel value; correct it or remove the row."
                )
        pixels.append([known[cells[at]] for at in layout.pixels])
    return np.array(pixels, np.float32), [[cells[column.at] for cells in table] for column in layout.label]


def _fits_bytes(values: NDArray[Any]) -> bool:
    return np.array_equal(values, values.clip(0, 255).astype(np.uint8))


def _label(layout: Layout, *cells: str) -> str:
    """The class that a row's cells give, or "" for none."""
    if len(cells) == 1:
        return unguard(class_name(cells[0]))
    marks = [number(cell.strip()) for cell in cells]
    if (marks.count(1), marks.count(0)) != (1, len(marks) - 1):
        return ""
    # One-hot. Names such as `label_7` or `cat` give the class; a mere numbering such as `V785` does not.
    names = [column.name.rpartition("_")[2] for column in layout.label]
    telling = all(name.isalpha() or (name.isdecimal() and len(name) == 1) for name in names)
    return names[marks.index(1)] if telling and len(set(names)) == len(names) else f"{marks.index(1)}"


def _describe(rows: Rows) -> Iterator[str]:
    header = "with" if rows.header else "without"
    yield f"A table of {rows.width} columns separated by {SEPARATORS[rows.separator]}, {header} a header."
    if rows.text.encoding != "utf_8":
        yield f"Its text was read as {rows.text.encoding}."
    if len(rows.above) > bool(rows.header):
        yield "The text above the table is a title."
