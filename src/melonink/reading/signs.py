"""What stands between digits: points, commas, minus signs and spaces. Shape and place tell them, not the network."""

from itertools import pairwise

import numpy as np

from melonink.reading.lines import Line
from melonink.reading.marks import Mark


def sign_of(mark: Mark, line: Line) -> str | None:
    """The sign that a small mark is, if it stands clear of the digits, where that sign belongs."""
    height = line.height_at(mark.x)
    top, middle, bottom = (line.depth(mark.x, y) for y in (mark.top, mark.y, mark.bottom))
    if any(_is_part_of(mark, body) for body in line.near(mark.x, 1)):
        return None
    if mark.width > max(1.7 * mark.height, 0.2 * height) and mark.height < 0.35 * height:
        return "-" if 0.25 < middle < 0.85 and mark.width < 1.5 * height else None
    if middle < 0.65 or top < 0.5 or mark.width > 0.4 * height:
        return None
    has_tail = (
        mark.height > max(1.4 * mark.width, 0.2 * height) or mark.length > 0.3 * height > 3 * mark.stroke
    )
    return "," if has_tail and bottom > 1 else "." if mark.size < 0.35 * height else None


def _is_part_of(mark: Mark, body: Mark) -> bool:
    """Whether a mark lies within a digit's columns, unless under an overhang as in 7.5, or all but touches it."""
    margin = round(0.6 * body.stroke)
    rows = slice(max(0, mark.top - margin - body.top), max(0, mark.bottom + margin - body.top))
    columns = slice(max(0, mark.left - margin - body.left), max(0, mark.right + margin - body.left))
    return abs(mark.x - body.x) < 0.25 * body.width or bool(body.ink[rows, columns].any())


def separators(digits: list[Mark], signs: dict[Mark, str], line: Line) -> list[str]:
    """The text that comes before each digit of a line."""
    gaps = [_gap(left, right, line) for left, right in pairwise(digits)]
    space = min(1.3, max(0.55, 1.5 * float(np.quantile(gaps, 0.3)) + 0.3)) if gaps else 0
    texts = []
    for previous, digit in zip([None, *digits], digits, strict=False):
        height = line.height_at(digit.x)
        between = [m for m in signs if (previous.x if previous else -np.inf) < m.x < digit.x]
        close = sorted((m for m in between if digit.left - m.right < 0.9 * height), key=lambda m: m.x)
        dashes = [mark for mark in close if signs[mark] == "-"][-1:]
        points = sorted(
            (m for m in close if signs[m] != "-" and m.x > max((d.x for d in dashes), default=0)),
            key=lambda m: m.area,
        )[-1:]
        if previous is None:
            apart = True
        elif lead := dashes + points:
            before, after = (lead[0].left - previous.right) / height, (digit.left - lead[-1].right) / height
            apart = before > max(0.7, 2 * after)
            if points and not dashes and after > max(0.7, 2 * before):  # "1, 2" is a list
                texts.append(signs[points[0]] + " ")
                continue
        else:
            apart = _gap(previous, digit, line) > space
        if apart:  # a number may start with a point that is close to it, but never with a comma
            points = [m for m in points if signs[m] == "." and digit.left - m.right < 0.5 * height]
        texts.append(
            " " * (apart and previous is not None) + "".join(signs[mark] for mark in dashes + points)
        )
    return texts


def _gap(left: Mark, right: Mark, line: Line) -> float:
    """In digit heights. A 1 is given the width of other digits, as writers give it."""
    height = line.height_at(left.right)
    return (right.x - left.x) / height - sum(max(m.width / height, 0.45) for m in (left, right)) / 2
