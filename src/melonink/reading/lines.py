"""Group marks into lines, which may slant and bend, and put the lines in reading order."""

from bisect import bisect, insort
from dataclasses import dataclass
from statistics import median, median_high

import numpy as np

from melonink.ink.marks import Mark
from melonink.reading.judge import Judge


@dataclass(frozen=True)
class Line:
    bodies: list[Mark]
    """The marks as tall as digits, from left to right."""
    crumbs: list[Mark]
    """The small marks among them: points, dashes and pieces of digits."""
    slope: float

    def near(self, x: float, count: int) -> list[Mark]:
        """Up to `count` bodies on each side of `x`."""
        index = bisect(self.bodies, x, key=lambda body: body.x)
        return self.bodies[max(0, index - count) : index + count]

    def height_at(self, x: float) -> float:
        """How tall the digits are around here; they may grow along a line."""
        return median_high(body.height for body in self.near(x, 2))

    def depth(self, x: float, y: float) -> float:
        """Where a point lies between the top (0) and the bottom (1) of the digits beside it."""
        middles = [body.y + self.slope * (x - body.x) for body in self.near(x, 1)]
        return 0.5 + (y - sum(middles) / len(middles)) / self.height_at(x)


def find_lines(marks: list[Mark], height: float, judge: Judge) -> list[Line]:
    """Tall marks make lines and small ones join them. What is left over may be lines of smaller writing."""
    marks = sorted(marks, key=lambda mark: -mark.height)
    slope = _slope([mark for mark in marks if mark.height >= 0.6 * height])
    lines: list[Line] = []
    for least in (0.6 * height, 0.3 * height):
        lines += _follow([mark for mark in marks if mark.height >= least], slope)
        marks = [m for m in marks if m.height < least and not _adopt(m, lines, judge.is_clear(m))]
    lines += _follow(list(filter(judge.is_clear, marks)), slope)
    return sorted(lines, key=lambda line: median(body.y - slope * body.x for body in line.bodies))


def _slope(bodies: list[Mark]) -> float:
    """The page's slant: the usual direction from a digit to its next few neighbors on the right."""
    places = np.array([(body.x, body.y) for body in bodies]).reshape(-1, 2)
    slopes = []
    for body in bodies[:: len(bodies) // 100 + 1]:
        across, down = (places - (body.x, body.y)).T
        beside = np.flatnonzero((across > body.height / 2) & (abs(down) < 0.4 * across))
        if len(beside):
            nearest = beside[np.argmin(across[beside] + 2 * abs(down[beside]))]
            slopes.append(down[nearest] / across[nearest])
    return float(median(slopes)) if len(slopes) > 2 else 0.0


def _follow(bodies: list[Mark], slope: float) -> list[Line]:
    """From left to right, each mark continues the line that is heading for it, or starts a new one."""
    rows: list[list[Mark]] = []
    ends = np.zeros((len(bodies), 3))  # of each row: where it ends, at which level, and how tall
    for body in sorted(bodies, key=lambda mark: mark.x):
        x, level, height = ends[: len(rows)].T
        allowed = 0.6 * np.maximum(height, body.height) + np.minimum(0.08 * (body.x - x), 0.5 * height)
        miss = abs(body.y - slope * body.x - level)
        if (miss < allowed).any():
            index = int(np.where(miss < allowed, miss, np.inf).argmin())
        else:
            index = len(rows)
            rows.append([])
        rows[index].append(body)
        last = [mark for mark in rows[index][-3:] if body.x - mark.x < 3 * body.height]
        ends[index] = body.x, median(m.y - slope * m.x for m in last), median(m.height for m in last)
    return [Line(row, [], slope) for row in rows]


def _adopt(mark: Mark, lines: list[Line], is_digit: bool) -> bool:
    """Add a small mark to the line that it lies in. A far smaller digit must all but touch it."""

    def is_near(body: Mark) -> bool:
        is_tiny_digit = is_digit and mark.height < 0.45 * body.height
        return max(mark.gaps(body)) < (0.15 if is_tiny_digit else 1.5) * body.height

    offsets = {
        index: abs(line.depth(mark.x, mark.y) - 0.5)
        for index, line in enumerate(lines)
        if any(map(is_near, line.near(mark.x, 1)))
    }
    if not offsets or min(offsets.values()) > 0.85:
        return False
    line = lines[min(offsets, key=offsets.__getitem__)]
    beside = line.near(mark.x, 1)
    apart = all(mark.left > body.right or mark.right < body.left for body in beside)
    shrinks = mark.height > 0.7 * max(body.height for body in beside)
    if apart and shrinks:  # the writing grows smaller
        insort(line.bodies, mark, key=lambda body: body.x)
    else:
        line.crumbs.append(mark)
    return True
