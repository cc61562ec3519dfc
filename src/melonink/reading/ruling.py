"""Decide how long a line must be to be no part of the writing, and take such lines off the page."""

import numpy as np
import scipy

from melonink.ink.form import Picture
from melonink.ink.marks import Mark, find_marks, weighted_quantile
from melonink.ink.rules import SLOPES, erase_rules, find_rules, straight_lines
from melonink.ink.sweep import along


def without_rules(dark: Picture, stroke: float) -> tuple[Picture, Picture]:
    """The picture without its rules, and the upright ones by themselves.

    A rule is a straight line much longer than the digits are tall, or from edge to edge of a narrow picture.
    Digits that touch rules cannot be measured, so a first round erases whatever is long for the picture.
    """
    rows, columns = dark.shape
    long = max(25 * stroke, max(dark.shape) / 8)
    level = find_rules(dark, min(long, columns), level=True)
    upright = find_rules(dark, min(2 * long, rows), level=False)
    if not (level.any() or upright.any()):
        return dark, upright
    height = _digit_height(find_marks(erase_rules(dark, level, upright, stroke), stroke, least=8))
    height = height or min(30 * stroke, rows / 1.3)
    level = find_rules(dark, np.clip(columns, 1.3 * height, 2.2 * height), level=True)
    upright = find_rules(dark, np.clip(rows, 1.3 * height, 2.2 * height), level=False)
    if level.any():
        upright = np.maximum(upright, _between(find_rules(dark, 1.25 * height, level=False), level))
    return erase_rules(dark, level, upright, stroke), upright


def without_underlines(marks: list[Mark]) -> list[Mark]:
    """A line too short for a rule is known by the digit that stands above it without touching."""
    x, y, height = np.array([(mark.x, mark.y, mark.height) for mark in marks]).reshape(-1, 3).T
    parts = []
    for mark in marks:
        long = (0.5 * mark.height < height) & (height < mark.width / 1.7)
        above = long & (mark.left < x) & (x < mark.right) & (mark.top < y) & (y < mark.bottom) & (x != mark.x)
        if not above.any():
            parts.append(mark)
            continue
        lines = straight_lines(mark.ink.T, 0.8 * height[above].max(), SLOPES[4:-4])
        rest = (mark.ink > 0) & (along(lines.T, np.maximum, 2) == 0)
        numbers, count = scipy.ndimage.label(rest, np.ones((3, 3)))
        parts += [mark.part(numbers == number) for number in range(1, count + 1)]
    return parts


def _digit_height(marks: list[Mark]) -> float | None:
    shapes = [m for m in marks if m.height > max(4 * m.stroke, m.width / 3) and not m.is_bare_stroke]
    weights = [mark.contrast**2 * mark.crispness**2 * mark.height for mark in shapes]
    return weighted_quantile([mark.height for mark in shapes], weights, 0.7) if shapes else None


def _between(upright: Picture, level: Picture) -> Picture:
    """The upright lines that end on level ones, top and bottom: the walls of a table with a single row."""
    numbers, _ = scipy.ndimage.label(upright)
    for rows, columns in scipy.ndimage.find_objects(numbers):
        end = (rows.stop - rows.start) // 10 + 1
        if not (level[rows, columns][:end].any() and level[rows, columns][-end:].any()):
            upright[rows, columns] = 0
    return upright
