"""From the rows of a table to arrays.

`np.loadtxt` reads a batch of rows at a time. A batch that it refuses is read again cell by cell, which either
understands an unusual spelling or names the line at fault.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.data.file import File
from melonink.data.formats.stored import Stored
from melonink.data.formats.table.cells import SEPARATORS, number, split
from melonink.data.formats.table.columns import Columns, Sample, find_columns, pixel_order
from melonink.data.formats.table.rows import Rows, open_rows
from melonink.data.formats.table.writing import unguard
from melonink.data.labels import class_name, is_one_hot
from melonink.data.pixels import as_bytes
from melonink.errors import InputError

Batch = Sequence[tuple[int, str]]
"""Rows, as their line numbers and text."""

_CHARACTERS_AT_ONCE = 500_000
_CELLS_TO_JUDGE = 200_000


def read(file: File) -> Stored:
    rows = open_rows(file)
    count, sample = rows.survey()
    if not sample:
        raise _wrong_width(rows, *next(iter(rows)))
    columns = find_columns(Sample(file.name, rows.header, sample))
    order = pixel_order(rows.header[columns.pixels.start : columns.pixels.stop]) if rows.header else None
    pixels: NDArray[Any] = np.empty((count, len(columns.pixels)), np.uint8)
    labels: list[str] = []
    done = 0
    for batch in _batches(rows, count):
        values, others = (
            _parse_fast(rows, columns, batch, np.uint8)
            or _parse_fast(rows, columns, batch, np.float32)
            or _parse_by_cell(rows, columns, batch)
        )
        if pixels.dtype == np.uint8 != values.dtype and not _fits_bytes(values):
            pixels = pixels.astype(np.float32)
        pixels[done : done + len(batch)] = values[:, order] if order else values
        done += len(batch)
        if columns.label:
            labels += _labels(rows, columns, batch, others)
    if done != count:
        raise InputError(f"{file.name} changed while it was read; try again once it is complete.")
    pixels, scale = as_bytes(pixels, lambda index: f"{file.name}, line {rows.line_number_of(index)}")
    notes = (*_describe(rows, columns), *scale)
    return Stored(file, pixels, np.array(labels, object) if labels else None, notes, _doubts(file, columns))


def from_array(file: File, values: NDArray[Any]) -> Stored:
    """A table that is numbers already, with one column more than a picture has pixels."""
    sample = values[:: 1 + values.size // _CELLS_TO_JUDGE].astype(str).tolist()
    columns = find_columns(Sample(file.name, None, sample))
    labels = values[:, columns.label[0]] if columns.label else None
    notes = (
        "An array with a picture in each row.",
        *(f"The label is column {at + 1}." for at in columns.label),
    )
    return Stored(
        file, values[:, columns.pixels.start : columns.pixels.stop], labels, notes, _doubts(file, columns)
    )


def _doubts(file: File, columns: Columns) -> tuple[str, ...]:
    assumed = f"Both ends of {file.name} are zeros, so the first column was taken for the label."
    return (assumed,) if columns.assumed else ()


def _batches(rows: Rows, count: int) -> Iterator[Batch]:
    batch, size = [], 0
    for row in itertools.islice(rows, count):
        batch.append(row)
        if (size := size + len(row[1])) > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _parse_fast(
    rows: Rows, columns: Columns, batch: Batch, kind: type
) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """The pixels, and the other cells as text; None unless every pixel is a plain number of this kind."""
    lines = [line for _, line in batch]
    if rows.separator != "," and lines[0].count(",") > 1:  # decimal commas
        lines = [line.replace(",", ".") for line in lines]
    fields = [
        ("before", object, (columns.pixels.start,)),
        ("pixels", kind, (len(columns.pixels),)),
        ("after", object, (rows.width - columns.pixels.stop,)),
    ]
    try:
        table = np.loadtxt(lines, fields, None, rows.separator.strip(" ") or None, quotechar='"', ndmin=1)
    except ValueError:
        return None
    if len(table) != len(batch) or not np.isfinite(table["pixels"]).all():
        return None
    return table["pixels"], np.hstack([table["before"], table["after"]])


def _parse_by_cell(rows: Rows, columns: Columns, batch: Batch) -> tuple[NDArray[Any], NDArray[Any]]:
    start, stop = columns.pixels.start, columns.pixels.stop
    pixels, others = [], []
    for line_number, line in batch:
        cells = split(line, rows.separator)
        if len(cells) != rows.width:
            raise _wrong_width(rows, line_number, line)
        known = {cell: number(cell) for cell in set(cells[start:stop])}
        for at in columns.pixels:
            if (value := known[cells[at]]) is None or abs(value) > 1e30:
                raise InputError(
                    f"{rows.file.name}, line {line_number}, column {at + 1}: "
                    f"{cells[at][:20]!r} is not a pixel value; correct it or remove the row."
                )
        pixels.append([known[cell] for cell in cells[start:stop]])
        others.append(cells[:start] + cells[stop:])
    return np.array(pixels, np.float32), np.array(others, object)


def _fits_bytes(values: NDArray[Any]) -> bool:
    return bool(values.min() >= 0 and values.max() <= 255 and (values == values.astype(np.uint8)).all())


def _labels(rows: Rows, columns: Columns, batch: Batch, others: NDArray[Any]) -> list[str]:
    cells = others[:, [at if at < columns.pixels.start else at - len(columns.pixels) for at in columns.label]]
    if len(columns.label) == 1:
        names = {cell: unguard(class_name(cell)) for cell in set(cells[:, 0])}
        labels = [names[cell] for cell in cells[:, 0]]
    else:
        classes = _one_hot_classes(rows, columns)
        marks = np.array([[number(cell.strip()) for cell in row] for row in cells], float)
        labels = [classes[row.argmax()] if is_one_hot(row[np.newaxis]) else "" for row in marks]
    if "" in labels:
        line_number = batch[labels.index("")][0]
        raise InputError(
            f"{rows.file.name}, line {line_number}: the label is missing; add it or remove the row."
        )
    return labels


def _one_hot_classes(rows: Rows, columns: Columns) -> list[str]:
    """Names such as `label_7` or `cat` give the class; a mere numbering such as `V785` does not."""
    names = [rows.header[at].rpartition("_")[2] if rows.header else "" for at in columns.label]
    telling = all(name.isalpha() or (name.isdecimal() and len(name) == 1) for name in names)
    return names if telling and len(set(names)) == len(names) else [f"{at}" for at in range(len(names))]


def _wrong_width(rows: Rows, line_number: int, line: str) -> InputError:
    return InputError(
        f"{rows.file.name}, line {line_number}: the table has {rows.width} columns but this row has "
        f"{len(split(line, rows.separator))}; correct or remove it, or fetch the file again if it is cut."
    )


def _describe(rows: Rows, columns: Columns) -> list[str]:
    notes = [
        f"A table of {rows.width} columns separated by {SEPARATORS[rows.separator]}, "
        f"{'with' if rows.header else 'without'} a header."
    ]
    if rows.encoding != "utf_8":
        notes.append(f"Its text was read as {rows.encoding}.")
    if rows.titles:
        notes.append(f"The text above line {rows.first_line} is a title.")
    if len(columns.label) > 1:
        notes.append(f"Columns {columns.label[0] + 1} to {columns.label[-1] + 1} mark the label, one-hot.")
    elif columns.label:
        notes.append(f"The label is column {columns.label[0] + 1}.")
    notes.append(f"The pixels are columns {columns.pixels.start + 1} to {columns.pixels.stop}.")
    return notes
