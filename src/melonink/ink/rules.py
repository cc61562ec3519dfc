"""Find ruled lines, squares and table borders, and erase them but for the strokes that cross them."""

import numpy as np
import scipy

from melonink.ink.form import Picture
from melonink.ink.marks import FAINTEST, enlarged
from melonink.ink.sweep import along, around, longer_than

_CELLS = 48  # a line is looked for on a copy so coarse that it is this many pixels long
SLOPES = np.linspace(-0.24, 0.24, 19).tolist()  # up to 13°, in steps that such a line cannot slip between


def find_rules(dark: Picture, length: float, *, level: bool) -> Picture:
    """The darkness of the nearly level, or else upright, line that each pixel lies on; 0 elsewhere."""
    if length > dark.shape[level]:
        return np.zeros_like(dark)
    cell = max(2, round(length / _CELLS))
    coarse = np.pad(dark, [(0, -side % cell) for side in dark.shape])
    for _ in range(2):
        coarse = coarse.reshape(-1, cell, coarse.shape[1]).max(axis=1).T.copy()
    coarse = along(coarse if level else coarse.T, np.maximum, 1).T
    lines = straight_lines(coarse, length / cell - 2, SLOPES)
    # Grain is dark all over; a line is darker than what lies beside it.
    lines = lines * ((lines > FAINTEST) & (lines // 3 * 2 > longer_than(lines.T, 9).T))
    return enlarged(lines.T if level else lines, cell, dark.shape)


def straight_lines(dark: Picture, length: float, slopes: list[float]) -> Picture:
    """All that is part of a line down the picture, of this length and one of these slopes."""
    walled = np.pad(dark, 1)  # or half a line would do at the picture's edge
    return np.asarray(np.maximum.reduce([longer_than(walled, length, slope) for slope in slopes])[1:-1, 1:-1])


def erase_rules(dark: Picture, level: Picture, upright: Picture, stroke: float) -> Picture:
    """Where a stroke crosses a rule or lies along it, the ink is thicker or darker than the rule alone."""
    rules = np.maximum(level, upright)
    if not rules.any():
        return dark
    thick = _without_thin(_without_thin(dark.T, upright.T).T, level)
    kept = np.maximum(dark * (dark // 2 > rules), thick * (thick >= rules // 5 * 2))
    # What is somewhat darker than the rule is ink too, if it continues a stroke that is as dark.
    near = around(kept, np.maximum, round(stroke))
    continues = (dark // 4 * 3 > rules) & (dark > near // 3 * 2) & (near > dark // 3 * 2)
    return np.asarray(np.maximum(kept, dark * continues))


def _without_thin(dark: Picture, level: Picture) -> Picture:
    """Along the level lines, keep only what is clearly thicker than they usually are."""
    on_line = (level[:, ::7] > 0) & (dark[:, ::7] > level[:, ::7] // 2)
    runs, count = scipy.ndimage.label(on_line, [[0, 1, 0]] * 3)
    if not count:
        return dark
    length = 1.4 * np.quantile(np.bincount(runs.ravel())[1:], 0.7) + 2
    thick = dark.copy()
    bands = scipy.ndimage.label(scipy.ndimage.maximum_filter1d(level.any(axis=1), 2 * int(length)))[0]
    for [rows] in scipy.ndimage.find_objects(bands):
        crossings = np.maximum.reduce([longer_than(thick[rows], length, slope) for slope in (-1, 0, 1)])
        np.copyto(thick[rows], crossings, where=level[rows] > 0)
    return thick
