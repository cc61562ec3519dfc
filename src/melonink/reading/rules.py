"""Erase ruled lines, squares and table borders, and keep the strokes that cross them."""

import numpy as np
import scipy

from melonink.ink.decode import Picture
from melonink.ink.sweep import along, around, longer_than
from melonink.reading.marks import FAINTEST, Mark, enlarged, find_marks, weighted_quantile

_CELLS = 48  # a line is looked for on a copy so coarse that it is this many pixels long
_SLOPES = np.linspace(-0.24, 0.24, 15)  # up to 13 degrees, in steps that such a line cannot slip between


def erase_rules(darkness: Picture, stroke: float) -> tuple[Picture, Picture]:
    """The picture without its rules, and the upright ones by themselves.

    A rule is a straight line much longer than the digits are tall. Digits that touch rules cannot be
    measured, so a first round erases whatever is long for the picture.
    """
    guess = max(25 * stroke, max(darkness.shape) / 8)
    sideways = darkness.T.copy()
    level, upright = _lines(sideways, guess).T.copy(), _lines(darkness, min(guess, len(darkness)))
    if not (level.any() or upright.any()):
        return darkness, upright
    height = (
        _digit_height(find_marks(_erase(darkness, level, upright, stroke), stroke, least=8)) or 30 * stroke
    )
    level = _lines(sideways, 2.2 * height).T.copy()
    # On a narrow strip, a rule can be no longer than from edge to edge.
    upright = _lines(darkness, np.clip(len(darkness), 1.3 * height, 2.2 * height))
    if level.any():
        upright = np.maximum(upright, _between(_lines(darkness, 1.25 * height), level))
    return _erase(darkness, level, upright, stroke), upright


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
        walled = np.pad(mark.ink.T, 1)
        lines = np.maximum.reduce([longer_than(walled, 0.8 * height[above].max(), s) for s in _SLOPES[3:-3]])
        rest = (mark.ink > 0) & (along(lines.T, np.maximum, 2)[1:-1, 1:-1] == 0)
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


def _erase(darkness: Picture, level: Picture, upright: Picture, stroke: float) -> Picture:
    """Where a stroke crosses a rule or lies along it, the ink is thicker or darker than the rule alone."""
    rules = np.maximum(level, upright)
    if not rules.any():
        return darkness
    thick = _without_thin(_without_thin(darkness.T, upright.T).T, level)
    crossing = (thick >= rules // 5 * 2) & (
        np.minimum(level, upright) == 0
    )  # two rules are thick where they meet
    kept = np.maximum(darkness * (darkness // 2 > rules), thick * crossing)
    # What is somewhat darker than the rule is ink too, if it continues a stroke that is as dark.
    near = around(kept, np.maximum, round(stroke))
    continues = (darkness // 4 * 3 > rules) & (darkness > near // 3 * 2) & (near > darkness // 3 * 2)
    return np.asarray(np.maximum(kept, darkness * continues))


def _lines(darkness: Picture, length: float) -> Picture:
    """The darkness of the nearly upright line that each pixel lies on or beside, and 0 elsewhere."""
    if length > len(darkness):
        return np.zeros_like(darkness)
    cell = max(2, round(length / _CELLS))
    coarse = darkness
    for _ in range(2):
        coarse = np.pad(coarse, [(0, -len(coarse) % cell), (0, 0)])
        coarse = coarse.reshape(-1, cell, coarse.shape[1]).max(axis=1).T.copy()
    coarse[:, 1:] = np.maximum(coarse[:, 1:], coarse[:, :-1])
    walled = np.pad(coarse, 1)  # or half a line would do at the picture's edge
    lines = np.maximum.reduce([longer_than(walled, length / cell - 2, slope) for slope in _SLOPES])[
        1:-1, 1:-1
    ]
    # Grain is dark all over; a line is darker than what lies beside it.
    beside = longer_than(lines.T, 9).T
    lines = np.where((lines > FAINTEST) & (lines // 3 * 2 > beside), lines, 0)
    lines = along(lines.T, np.maximum, 1).T
    return enlarged(lines, cell, darkness.shape)


def _without_thin(darkness: Picture, level: Picture) -> Picture:
    """Along the level lines, keep only what is clearly thicker than they usually are."""
    runs, count = scipy.ndimage.label(
        (level[:, ::7] > 0) & (darkness[:, ::7] > level[:, ::7] // 2), [[0, 1, 0]] * 3
    )
    if not count:
        return darkness
    length = 1.4 * np.quantile(np.bincount(runs.ravel())[1:], 0.7) + 2
    thick = darkness.copy()
    bands = scipy.ndimage.label(scipy.ndimage.maximum_filter1d(level.any(axis=1), 2 * int(length)))[0]
    for [rows] in scipy.ndimage.find_objects(bands):
        crossings = np.maximum.reduce([longer_than(thick[rows], length, slope) for slope in (-1, 0, 1)])
        np.copyto(thick[rows], crossings, where=level[rows] > 0)
    return thick
