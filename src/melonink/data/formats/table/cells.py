"""From lines of text to their cells, and from cells to numbers."""

import csv
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
        return line.split(separator)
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


def numbers_in(lines: Sequence[str], separator: str, width: int) -> NDArray[Any] | None:
    """Many lines at once, as (lines, width); None unless each has so many cells and all are plain numbers."""
    if (values := _bytes_in(lines, separator, width)) is not None:
        return values
    if separator != "," and "," in lines[0]:  # decimal commas
        lines = [line.replace(",", ".") for line in lines]
    try:
        values = np.loadtxt(lines, np.float32, None, separator.strip(" ") or None, quotechar='"', ndmin=2)
    except ValueError:
        return None
    return values if values.shape == (len(lines), width) and np.isfinite(values).all() else None


def _bytes_in(lines: Sequence[str], separator: str, width: int) -> NDArray[np.uint8] | None:
    """Most tables hold only whole numbers up to 255, and this reads those far faster than `loadtxt`.

    Each character gets the number that it ends, 2, 25 and 253 in `253`. Those before a separator are kept.
    """
    text = np.frombuffer(separator.join(["", "", *lines, ""]).encode("ascii", "replace"), np.uint8)
    between = text == ord(separator)
    inside = (~between).view(np.uint8)
    digits = (text - ord("0")) * inside
    follows = inside[1:] & inside[:-1]
    hundreds, rest = digits[:-2] * follows[1:], digits[1:-1] * 10 + digits[2:]
    ends = np.flatnonzero(between[3:])
    if (
        digits.max() > 9
        or (between[2:] & between[1:-1]).any()  # an empty cell
        or (follows[2:] & follows[:-2]).max()  # four digits
        or (hundreds + (rest > 55).view(np.uint8)).max() > 2  # more than 255
        or ends[width - 1 :: width].tolist()
        != [end - 2 for end in accumulate(len(line) + 1 for line in lines)]
    ):
        return None
    return np.asarray(hundreds * 100 + rest).take(ends).reshape(len(lines), width)
