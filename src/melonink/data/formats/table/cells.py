"""From one line of text to its cells, and from a cell to its number."""

import csv
import re
from collections.abc import Sequence

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}

_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]+|\.)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_TRUTH = {"true": 1.0, "false": 0.0}
_ENOUGH_TO_JUDGE = 1000


def number(cell: str) -> float | None:
    """The value of a cell, with a decimal point or comma. R and pandas write 0/1 pictures as truth values."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else _TRUTH.get(cell.lower())


def count_numbers(cells: Sequence[str]) -> int:
    return sum(number(cell) is not None for cell in cells)


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    if '"' not in line and (separator == " " or " " not in line):
        return line.strip("\n").split(separator)
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:  # an endless cell
        return [line]


def find_separator(lines: Sequence[str]) -> str:
    """The one that yields most numbers. Counting would fail: `0,5;0,25` has more commas than semicolons."""

    def score(separator: str) -> float:
        rows = [split(line[:_ENOUGH_TO_JUDGE], separator) for line in lines]
        return max(count_numbers(cells) ** 2 / max(len(cells), 1) for cells in rows)

    present = [separator for separator in SEPARATORS if any(separator in line for line in lines)] or [","]
    return max(present, key=score) if len(present) > 1 else present[0]
