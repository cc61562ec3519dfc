"""From a table's text to its rows: the separator, and what stands above the data."""

import heapq
import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from melonink.data.file import NotDataError
from melonink.data.formats.table.cells import count_numbers, find_separator, number, split
from melonink.data.formats.text import Text
from melonink.data.pixels import SMALLEST_SIDE, check_size
from melonink.errors import InputError

CELLS_TO_JUDGE = 200_000

_FEWEST_PIXELS = SMALLEST_SIDE**2
_LINES_TO_JUDGE = 25
_LONGEST_CELL = 100
# A few short cells, one cell with all the pixels as `0 0 255 …` or `[0, 0, 255, …]`, and a few more.
_PACKED = re.compile(r'((?:[^,]{0,40},){0,3})"?(\[[-+.\de, ]{40,}\]|[-+.\de ]{40,})"?((?:,[^,]{0,40}){0,3})')


@dataclass(frozen=True)
class Rows:
    """The rows of data in a file. They are read anew on each pass, so no text is held in memory."""

    text: Text
    packed: bool
    """Whether one cell holds all the pixels."""
    separator: str
    width: int
    header: tuple[str, ...] | None
    above: tuple[str, ...]
    """The lines above the data: titles and the header."""

    @classmethod
    def of(cls, text: Text) -> "Rows":
        """Judge the form of a table from its first lines."""
        head = [_tidy(line) for _, line in itertools.islice(text.lines(), _LINES_TO_JUDGE)]
        if not head:
            raise NotDataError(f"{text.file.name} has only blank lines; save it again.")
        packed_lines = sum("," in line and bool(_PACKED.fullmatch(line)) for line in head)
        packed = 2 * packed_lines > max(len(head) - 1, 1)
        head = [_tidy(line, packed) for line in head]
        separator = find_separator(head)
        rows = [split(line.removeprefix("# "), separator) for line in head]
        widths = Counter(len(row) for row in rows if len(row) >= _FEWEST_PIXELS)
        first = next((at for at, row in enumerate(rows) if _is_data(row) and head[at][:2] != "# "), None)
        if first is None or not widths:
            raise NotDataError(
                f"{text.file.name} has no rows of pixels; a table needs a picture in each row."
            )
        width = max(widths, key=lambda width: (widths[width], width))
        # R leaves the column of row names out of its header; a longer header ends in names of empty columns.
        headers = (("", *row[:width])[-width:] for row in rows[:first] if width - 1 <= len(row) <= width + 2)
        return cls(text, packed, separator, width, next(headers, None), tuple(head[:first]))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """The line number and text of each row. Comments, and the header where it repeats, are no rows."""
        for line_number, line in self.text.lines():
            row = _tidy(line, self.packed)
            if row not in self.above and row[:2] != "# ":
                yield line_number, row

    def survey(self) -> tuple[int, list[list[str]]]:
        """How many rows there are, and the cells of a fair sample: the top of a sorted file is not one."""
        counter, chance = itertools.count(), random.Random(0)
        lines = (line for (_, line), _ in zip(self, counter, strict=False))
        short = (line for line in lines if len(line) <= _LONGEST_CELL * self.width)
        drawn = heapq.nlargest(max(8, CELLS_TO_JUDGE // self.width), short, key=lambda _: chance.random())
        count = next(counter)
        check_size((count, self.width), 1, self.text.file.name)
        sample = [cells for line in drawn if len(cells := split(line, self.separator)) == self.width]
        return count, sample or [self.cells(*next(iter(self)))]

    def cells(self, line_number: int, line: str) -> list[str]:
        if len(cells := split(line, self.separator)) != self.width:
            raise InputError(
                f"{self.place(line_number)}: the table has {self.width} columns but this row has "
                f"{len(cells)}; correct or remove it, or fetch the file again if it is cut."
            )
        return cells

    def place(self, line_number: int) -> str:
        return f"{self.text.file.name}, line {line_number}"


def _tidy(line: str, packed: bool = False) -> str:
    """A line without trailing separators, and with a cell for each pixel."""
    line = line.rstrip("\t ;,|\x1a")
    if line[0] == '"' and line.find('"', 1) == len(line) - 1:  # Excel took the row for one cell
        line = line[1:-1]
    if packed and (parts := _PACKED.fullmatch(line)):
        line = parts[1] + ",".join(re.findall(r"[^][, ]+", parts[2])) + parts[3]
    return line


def _is_data(cells: Sequence[str]) -> bool:
    """A damaged first row must count as data, and so be reported; only words and numbering are not data."""
    numbers = count_numbers(cells)
    if 2 * numbers <= len(cells):
        return len(cells) >= _FEWEST_PIXELS and len(set(cells)) <= 3 and cells[-2] != ""
    if len(cells) < _FEWEST_PIXELS:
        return numbers == len(cells) > 1 or numbers > 4
    middle = [number(cell) for cell in cells[len(cells) // 4 : len(cells) * 3 // 4] if cell]
    numbered = all(a is not None and b == a + 1 for a, b in itertools.pairwise(middle))
    # pandas makes the names 0, 0.1 ... 0.10 when it mistakes a row of pixels for a header.
    return not numbered and not {"0.1", "0.10"} <= set(cells)
