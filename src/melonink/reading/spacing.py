"""The text between a line's digits: spaces, at gaps and table walls, and the signs that belong to numbers."""

from itertools import pairwise

import numpy as np

from melonink.ink.form import Picture
from melonink.ink.marks import Mark
from melonink.reading.lines import Line

_SPACE = 0.55  # in digit heights; no narrower gap is a space


def separators(digits: list[Mark], signs: dict[Mark, str], line: Line, walls: Picture) -> list[str]:
    """The text that comes before each digit."""
    spaces = [True, *_spaces(digits, list(signs), line, walls)]
    places = zip([None, *digits], digits, spaces, strict=False)
    return [
        _between(previous, digit, apart, signs, line.height_at(digit.x)) for previous, digit, apart in places
    ]


def _between(previous: Mark | None, digit: Mark, apart: bool, signs: dict[Mark, str], height: float) -> str:
    """Of the signs there, the last dash counts, and the largest point or comma after it."""
    found = [mark for mark in signs if (previous.x if previous else -1) < mark.x < digit.x]
    dash = max((mark for mark in found if signs[mark] == "-"), key=lambda mark: mark.x, default=None)
    point = max((mark for mark in found if not dash or mark.x > dash.x), key=lambda m: m.area, default=None)
    lead = [mark for mark in (dash, point) if mark]
    after = (digit.left - lead[-1].right) / height if lead else 0
    if lead and previous:
        before = (lead[0].left - previous.right) / height
        if not dash and after > max(0.7, 2 * before):  # "1, 2" is a list
            return signs[lead[0]] + " "
        apart = before > max(0.7, 2 * after) or after > 1.5
    if apart:  # a number may start with a minus or a point that is close to it, but never with a comma
        lead = [mark for mark in lead if after < {"-": 1.2, ".": 0.5}.get(signs[mark], -np.inf)]
    return (" " if apart and previous else "") + "".join(signs[mark] for mark in lead)


def _spaces(digits: list[Mark], signs: list[Mark], line: Line, walls: Picture) -> list[bool]:
    """For each digit but the first, whether it starts a number. The line's narrow gaps set the measure."""
    gaps = [_gap(left, right, signs, line) for left, right in pairwise(digits)]
    narrow = float(np.quantile(gaps, 0.3)) if gaps else 0
    space = _SPACE if narrow > 1.1 else max(_SPACE, 1.5 * narrow + 0.3)
    return [gap > space or walled for gap, walled in zip(gaps, _walled(digits, line, walls), strict=True)]


def _gap(left: Mark, right: Mark, signs: list[Mark], line: Line) -> float:
    """The bare paper between two digits, in digit heights. A 1 is given the width that writers give it."""
    height = line.height_at(left.right)
    taken = sum(sign.width / height + 0.2 for sign in signs if left.x < sign.x < right.x)
    return (right.x - left.x) / height - sum(max(m.width / height, 0.45) for m in (left, right)) / 2 - taken


def _walled(digits: list[Mark], line: Line, walls: Picture) -> list[bool]:
    """Where a table's wall parts two digits. Squared paper and boxes for one digit each part nothing."""
    crossed = []
    for left, right in pairwise(digits):
        row, first, last = walls[int(left.y)] > 0, int(left.x), int(right.x)
        starts = np.flatnonzero(row[1:] & ~row[:-1])
        roomy = len(starts) > 1 and np.median(np.diff(starts)) > 1.4 * line.height_at(left.x)
        crossed.append(bool(roomy and row[first:last].any()))
    return [False] * len(crossed) if all(crossed) else crossed
