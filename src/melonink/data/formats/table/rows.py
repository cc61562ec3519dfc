"""From a table's bytes to its rows: the encoding, the separator, and what stands above the data."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from melonink.data.file import File, NotDataError
from melonink.data.formats import text
from melonink.data.formats.table.cells import count_numbers, find_separator, number, split
from melonink.data.pixels import SMALLEST_SIDE, check_size

_FEWEST_PIXELS = SMALLEST_SIDE**2
_LINES_TO_JUDGE = 25
_CELLS_IN_SAMPLE = 200_000
_LONGEST_CELL = 100
# A few short cells, one cell with all the pixels as `0 0 255 …` or `[0, 0, 255, …]`, and a few more.
_PACKED = re.compile(r'((?:[^,]{0,40},){0,3})"?(\[[-+.\de, ]{40,}\]|[-+.\de ]{40,})"?((?:,[^,]{0,40}){0,3})')


@dataclass(frozen=True)
class Rows:
    """The rows of data in a file. They are read anew on each pass, so no text is held in memory."""

    file: File
    encoding: str
    packed: bool
    """Whether one cell holds all the pixels."""
    separator: str
    width: int
    header: tuple[str, ...] | None
    first_line: int
    titles: tuple[int, ...]
    """The lines above the data that are not its header."""

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """The line number and text of each row. Comments, and the header where it repeats, are no rows."""
        above = []
        for line_number, line in _filled_lines(self.file, self.encoding, self.packed):
            if line_number < self.first_line:
                above.append(line)
            elif not line.startswith("# ") and line not in above:
                yield line_number, line

    def line_number_of(self, index: int) -> int:
        return next(itertools.islice(self, index, None))[0]

    def survey(self) -> tuple[int, list[list[str]]]:
        """How many rows there are, and the cells of a fair sample: the top of a sorted file is not one."""
        size, chance = max(8, _CELLS_IN_SAMPLE // self.width), random.Random(0)
        sample: list[str] = []
        count = 0
        for count, (_, line) in enumerate(self, 1):
            if len(line) > _LONGEST_CELL * self.width:
                continue
            if len(sample) < size:
                sample.append(line)
            elif (place := chance.randrange(count)) < size:
                sample[place] = line
        check_size((count, self.width), 1, self.file.name)
        rows = (split(line, self.separator) for line in sample)
        return count, [cells for cells in rows if len(cells) == self.width]


def open_rows(file: File) -> Rows:
    """Judge the form of a table from its first lines."""
    encoding = text.encoding_of(file)
    head = dict(itertools.islice(_filled_lines(file, encoding), _LINES_TO_JUDGE))
    if not head:
        raise NotDataError(f"{file.name} has only blank lines; save it again.")
    packed = 2 * sum("," in line and bool(_PACKED.fullmatch(line)) for line in head.values()) > max(
        len(head) - 1, 1
    )
    if packed:
        head = dict(itertools.islice(_filled_lines(file, encoding, packed), _LINES_TO_JUDGE))
    separator = find_separator(list(head.values()))
    cells = {at: split(line.removeprefix("# "), separator) for at, line in head.items()}
    widths = Counter(len(row) for row in cells.values() if len(row) >= _FEWEST_PIXELS)
    first = next((at for at, row in cells.items() if _is_data(row) and head[at][:2] != "# "), None)
    if first is None or not widths:
        raise NotDataError(f"{file.name} has no rows of pixels; a table needs a picture in each row.")
    width = max(widths, key=lambda width: (widths[width], width))
    above = [at for at in cells if at < first]
    # R leaves the column of row names out of its header; a longer header ends in names of empty columns.
    named = next((at for at in above if width - 1 <= len(cells[at]) <= width + 2), None)
    header = None if named is None else ("", *cells[named][:width])[-width:]
    titles = tuple(at for at in above if at != named)
    return Rows(file, encoding, packed, separator, width, header, first, titles)


def _filled_lines(file: File, encoding: str, packed: bool = False) -> Iterator[tuple[int, str]]:
    """Lines without trailing separators, which leaves nothing of a spreadsheet's blank row."""
    for line_number, line in text.lines(file, encoding):
        line = line.rstrip("\n\t ;,|\x1a")
        if line.startswith('"') and line.find('"', 1) == len(line) - 1:  # Excel took the row for one cell
            line = line[1:-1]
        if packed and (parts := _PACKED.fullmatch(line)):
            line = parts[1] + ",".join(re.findall(r"[^][, ]+", parts[2])) + parts[3]
        if line.strip('"\t ;,'):
            yield line_number, line


def _is_data(cells: Sequence[str]) -> bool:
    """A damaged first row must count as data, and so be reported; only words and numbering are not data."""
    if 2 * count_numbers(cells) <= len(cells):
        return len(cells) >= _FEWEST_PIXELS and len(set(cells)) <= 3 and cells[-2] != ""
    if len(cells) < _FEWEST_PIXELS:
        return count_numbers(cells) == len(cells) > 1 or count_numbers(cells) > 4
    middle = [number(cell) for cell in cells[len(cells) // 4 : len(cells) * 3 // 4]]
    numbered = all(a is not None and b == a + 1 for a, b in itertools.pairwise(middle))
    # pandas makes the names 0, 0.1 ... 0.10 when it mistakes a row of pixels for a header.
    return not numbered and not {"0.1", "0.10"} <= set(cells)
