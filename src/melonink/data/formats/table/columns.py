"""Which columns of a table are the pixels, and which is the label.

The number of pixels is a square. That leaves a known number of spare columns: a label, an index, a file name,
or one column for each class. A header may mark them anywhere; otherwise they are at the two ends.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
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


@dataclass(frozen=True, eq=False)
class Column:
    """Its cells in a sample of the rows. Without a header, its name is its number, as #12."""

    at: int
    name: str
    cells: Sequence[str]

    @property
    def named_as_label(self) -> bool:
        return bool(LABEL_NAME.fullmatch(self.name))

    @property
    def name_pattern(self) -> str:
        """The same for `pixel1` and `pixel2`."""
        return re.sub(r"[0-9.]+", "#", self.name)

    @property
    def is_distinct(self) -> bool:
        return len(set(self.cells)) == len(self.cells)

    @property
    def is_text(self) -> bool:
        return 2 * count_numbers(self.cells) < len(self.cells)

    @property
    def is_identifier(self) -> bool:
        """Whether it tells rows apart instead of grouping them."""
        many = len(self.cells) > 10 and not all(map(str.isalpha, self.cells))
        return self.is_distinct and (many or bool(_IDENTIFIER_NAME.fullmatch(self.name)))


@dataclass(frozen=True)
class Layout:
    pixels: Sequence[int]
    """In the order of the picture; a range if they stand together in that order."""
    label: Sequence[Column]
    """No column, one, or one for each class with a 1 in the right one."""
    warnings: tuple[str, ...]

    @property
    def notes(self) -> Iterator[str]:
        if len(self.label) > 1:
            yield f"Columns {self.label[0].at + 1} to {self.label[-1].at + 1} mark the label, one-hot."
        elif self.label:
            yield f"The label is column {self.label[0].at + 1}."
        yield f"The pixels are in columns {min(self.pixels) + 1} to {max(self.pixels) + 1}."


def find_layout(origin: str, header: Sequence[str] | None, sample: Sequence[Sequence[str]]) -> Layout:
    names = header or [f"#{at + 1}" for at in range(len(sample[0]))]
    columns = [Column(at, names[at], cells) for at, cells in enumerate(zip(*sample, strict=True))]
    block, others = _find_block([column for column in columns if any(column.cells)] or columns)
    spare = _spare(block)
    warnings: list[str] = []
    label = [column for column in others if column.named_as_label]
    if spare == 1:  # the label; or if that is known, something else such as an index
        end, warnings = _odd_end(block, origin, is_label=not label)
        block.remove(end)
        label = label or [end]
    label = label or [column for column in others if not column.is_identifier]
    # Where a column of pixels was emptied, the label or an index would make up their number.
    patterns = {column.name_pattern for column in block}
    gaps = [column for column in columns[1:] if column.name_pattern in patterns and not any(column.cells)]
    if gaps and (header or spare > 1 or not label):
        raise InputError(f"Column {gaps[0].at + 1} of {origin} is empty; fill in its pixels, or remove it.")
    if spare > 1 or len(block) < 2:
        beside = f" beside its column {label[0].name!r}" if label and label[0].named_as_label else ""
        remedy = "check that no pixel column is missing" if beside else _REMEDY
        raise NotDataError(f"{origin} has {len(columns)} columns, and no square picture{beside}; {remedy}.")
    if len(label) > 1 and not _are_one_hot(label):
        choices = " or ".join(repr(column.name) for column in label[:3])
        raise InputError(f"The label in {origin} could be column {choices}; {_REMEDY}.")
    pixels, span = [column.at for column in _in_picture_order(block)], range(block[0].at, block[-1].at + 1)
    return Layout(span if pixels == list(span) else pixels, label, tuple(warnings))


def _find_block(columns: list[Column]) -> tuple[list[Column], list[Column]]:
    """The pixels, perhaps with one column too many; and the other columns, an index apart."""
    block, index = _without_marked(columns), []
    while spare := _spare(block):
        first = block[0]
        if spare > 1 and _are_one_hot(block[-spare:]):
            # With a corner pixel of zeros, one-hot columns look one wider, and hide an index or a label.
            varies = len(set(first.cells)) > 1 and _oddness(first, block[1]) > 0.5
            if spare > 2 and varies and _are_one_hot(block[1 - spare :]):
                index.append(block.pop(0))
                spare -= 1
            block = block[:-spare]
        elif spare > 1 and _are_one_hot(block[:spare]):
            block = block[spare:]
        elif first is columns[0] and (first.is_identifier or (spare > 1 and first.is_distinct)):
            index.append(block.pop(0))
        else:
            break
    taken = {*block, *index}
    return block, [column for column in columns if column not in taken]


def _without_marked(columns: list[Column]) -> list[Column]:
    """Leave out those whose name is unlike the pixels' names, and the ends up to any column of text."""
    usual, count = Counter(column.name_pattern for column in columns).most_common(1)[0]
    if count >= len(columns) - _spare(columns):
        columns = [column for column in columns if column.name_pattern == usual]
    block = [column for column in columns if not column.named_as_label]
    if texts := [at for at in range(_spare(block)) if block[at].is_text]:
        block = block[texts[-1] + 1 :]
    if texts := [at for at in range(-_spare(block), 0) if block[at].is_text]:
        block = block[: texts[0]]
    return block


def _odd_end(block: list[Column], origin: str, is_label: bool) -> tuple[Column, list[str]]:
    """The end that is no corner pixel, which would be paper like the pixel beside it; and any warning."""
    first, last = _oddness(block[0], block[1]), _oddness(block[-1], block[-2])
    if last > max(first + 0.2, 0) or last > 0 == first or (last > first and not is_label):
        return block[-1], []
    if first > max(last + 0.2, 0) or first > 0 == last or not is_label:
        return block[0], []
    if set(map(number, block[0].cells)) == {0}:
        doubt = f"Both ends of {origin} are zeros, so the first column was taken for the label"
        return block[0], [f'{doubt}; if it is another, name that "label" in a header.']
    raise InputError(f"The label in {origin} could be the first column or the last; {_REMEDY}.")


def _oddness(end: Column, beside: Column) -> float:
    """How much more often a column differs from the paper than the one beside it: near 1 for a label."""
    values, neighbours = list(map(number, end.cells)), list(map(number, beside.cells))
    if any(value is not None and not value.is_integer() for value in values):
        return -1
    paper = Counter(neighbours).most_common(1)[0][0]
    if 2 * neighbours.count(paper) < len(neighbours):  # noisy paper: only a label stays far from it
        here, there = (np.mean([value or 0 for value in column]) for column in (values, neighbours))
        return float(here < there / 3)
    return (neighbours.count(paper) - values.count(paper)) / len(values)


def _in_picture_order(block: list[Column]) -> list[Column]:
    """Put back columns that were moved, as sorting by name does: pixel1, pixel10, pixel100, pixel101."""
    if len({column.name_pattern for column in block}) > 1 or len({column.name for column in block}) < len(
        block
    ):
        return block
    place = {column: [int(digits) for digits in re.findall(r"[0-9]{1,9}", column.name)] for column in block}
    is_row_by_row = block == sorted(block, key=lambda column: place[column][::-1])  # x1y1, x2y1
    return block if is_row_by_row else sorted(block, key=place.__getitem__)


def _spare(block: list[Column]) -> int:
    return len(block) - math.isqrt(len(block)) ** 2


def _are_one_hot(columns: Sequence[Column]) -> bool:
    return is_one_hot(np.array([list(map(number, column.cells)) for column in columns], float).T)
