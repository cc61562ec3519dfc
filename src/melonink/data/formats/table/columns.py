"""Which columns of a table are the pixels, and which is the label.

The pixels are one block whose size is a square number. That leaves a known number of spare columns at the
two ends: a label, an index, a file name, or one column for each class.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from melonink.data.file import NotDataError
from melonink.data.formats.table.cells import count_numbers, number
from melonink.data.labels import LABEL_NAME, is_one_hot
from melonink.errors import InputError

_IDENTIFIER_NAME = re.compile(
    r"|unnamed.*|index|row.*|(.*[ _]|image)?id|(file|image)?[ _]?(name|path)?", re.I
)
_REMEDY = 'add a header that names the label column "label", and remove other columns that are not pixels'


@dataclass(frozen=True)
class Columns:
    pixels: range
    label: tuple[int, ...]
    """No column, one, or one for each class with a 1 in the right one."""
    assumed: bool = False
    """Whether the table would look the same with its label at the other end."""


@dataclass(frozen=True)
class Sample:
    """Some whole rows of a table, to be looked at by column."""

    origin: str
    header: Sequence[str] | None
    rows: Sequence[Sequence[str]]

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def name(self, column: int) -> str:
        return self.header[column] if self.header else f"{column}"

    def is_one_hot(self, columns: Sequence[int]) -> bool:
        return is_one_hot(np.array([[number(row[at]) for at in columns] for row in self.rows], float))

    def is_distinct(self, column: int) -> bool:
        return len(set(self.cells(column))) == len(self.rows)

    def is_identifier(self, column: int) -> bool:
        """Whether a column tells rows apart instead of grouping them, or is empty."""
        if self.header and _IDENTIFIER_NAME.fullmatch(self.name(column)) and self.is_distinct(column):
            return True
        if LABEL_NAME.fullmatch(self.name(column)) or all(map(str.isalpha, self.cells(column))):
            return False
        return not any(self.cells(column)) or (len(self.rows) > 10 and self.is_distinct(column))


def find_columns(sample: Sample) -> Columns:
    columns = _find_block(sample)
    for at in columns.pixels:
        if LABEL_NAME.fullmatch(sample.name(at)):
            raise InputError(
                f"{sample.origin} has no square picture beside its column {sample.name(at)!r}; "
                "check that no pixel column is missing, and that the label is first or last."
            )
    return columns


def pixel_order(names: Sequence[str]) -> list[int] | None:
    """The order of columns that were moved, as sorting by name does: pixel1, pixel10, pixel100, pixel101."""
    if len({re.sub(r"[0-9]+", "#", name) for name in names}) != 1 or len(set(names)) != len(names):
        return None
    places = [[int(digits) for digits in re.findall(r"[0-9]{1,9}", name)] for name in names]
    if places in (sorted(places), sorted(places, key=lambda place: place[::-1])):  # 1x1, 1x2 or x1y1, x2y1
        return None
    return sorted(range(len(names)), key=places.__getitem__)


def _find_block(sample: Sample) -> Columns:
    width = len(sample.rows[0])
    size = math.isqrt(width) ** 2
    start, stop = _without_marked(sample, size)
    index: list[int] = []
    while (spare := stop - start - size) > 0:
        if spare > 1 and sample.is_one_hot(range(stop - spare, stop)):
            # With a corner pixel of zeros, one-hot columns look one wider, and hide an index or a label.
            if spare > 2 and sample.is_one_hot(range(stop - spare + 1, stop)) and _is_no_pixel(sample, start):
                start, spare, index = start + 1, spare - 1, [*index, start]
            stop -= spare
        elif spare > 1 and sample.is_one_hot(range(start, start + spare)):
            start += spare
        elif start == 0 and (sample.is_identifier(0) or (spare > 1 and sample.is_distinct(0))):
            start, index = 1, [0]
        elif spare == 1:
            return _with_label_at_an_end(sample, start, stop)
        else:
            break
    if spare:
        raise NotDataError(f"{sample.origin} has {width} columns, which is no square picture; {_REMEDY}.")
    others = [at for at in (*range(start), *range(stop, width)) if at not in index]
    return Columns(range(start, stop), _label_among(sample, others))


def _without_marked(sample: Sample, size: int) -> tuple[int, int]:
    """The columns inside those that a name or their text marks as no pixels."""
    width = len(sample.rows[0])
    patterns = [re.sub(r"[0-9.]+", "#", sample.name(at)) for at in range(width)]
    usual, count = Counter(patterns).most_common(1)[0]

    def is_marked(column: int) -> bool:
        if LABEL_NAME.fullmatch(sample.name(column)) or (count >= size and patterns[column] != usual):
            return True
        return 2 * count_numbers(sample.cells(column)) < len(sample.rows)

    spare = width - size
    start = max((at + 1 for at in range(min(spare, width // 2)) if is_marked(at)), default=0)
    return start, min(
        (at for at in range(max(size + start, width // 2), width) if is_marked(at)), default=width
    )


def _label_among(sample: Sample, others: Sequence[int]) -> tuple[int, ...]:
    named = [at for at in others if LABEL_NAME.fullmatch(sample.name(at))]
    candidates = named or [at for at in others if not sample.is_identifier(at)]
    if len(candidates) > 1 and not sample.is_one_hot(candidates):
        names = " or ".join(repr(sample.name(at)) if sample.header else f"{at + 1}" for at in candidates[:3])
        raise InputError(f"The label in {sample.origin} could be column {names}; {_REMEDY}.")
    return tuple(candidates)


def _with_label_at_an_end(sample: Sample, start: int, stop: int) -> Columns:
    """One end is the label and the other a corner pixel, which is paper like the pixel beside it."""
    width = len(sample.rows[0])
    marked = [at for at in (*range(start), *range(stop, width)) if LABEL_NAME.fullmatch(sample.name(at))]
    first, last = _oddness(sample, start, start + 1), _oddness(sample, stop - 1, stop - 2)
    if marked:  # the label is known, so the odd end is something else, such as an index
        return Columns(range(start + 1, stop) if first >= last else range(start, stop - 1), (marked[0],))
    if first > max(last + 0.2, 0) or first > 0 == last:
        return Columns(range(start + 1, stop), (start,))
    if last > max(first + 0.2, 0) or last > 0 == first:
        return Columns(range(start, stop - 1), (stop - 1,))
    if {number(cell) for cell in sample.cells(start)} == {0}:
        return Columns(range(start + 1, stop), (start,), assumed=True)
    raise InputError(f"The label in {sample.origin} could be the first column or the last; {_REMEDY}.")


def _is_no_pixel(sample: Sample, first: int) -> bool:
    return len(set(sample.cells(first))) > 1 and _oddness(sample, first, first + 1) > 0.5


def _oddness(sample: Sample, end: int, beside: int) -> float:
    """How much more often a column differs from the paper than the one beside it: near 1 for a label."""
    values, neighbours = ([number(cell) for cell in sample.cells(at)] for at in (end, beside))
    if any(value is not None and not value.is_integer() for value in values):
        return -1
    paper = Counter(neighbours).most_common(1)[0][0]
    if 2 * neighbours.count(paper) < len(neighbours):  # noisy paper: only a label stays far from it
        here, there = (np.mean([value or 0 for value in column]) for column in (values, neighbours))
        return float(here < there / 3)
    return (neighbours.count(paper) - values.count(paper)) / len(values)
