"""Tell the digit from the other marks on its paper: a frame, a line along the edge, stray dots."""

import numpy as np
import scipy
from numpy.typing import NDArray

from melonink.ink.fit import VISIBLE, Ink
from melonink.ink.form import span
from melonink.ink.sweep import around

_WITHIN_PICTURE = np.pad(np.ones((1, 3, 3), bool), ((1, 1), (0, 0), (0, 0)))  # a pixel's neighbors in a stack


def keep_digit(ink: Ink) -> Ink:
    """Erase, in place, all that is not part of each picture's digit."""
    top, bottom = span(ink.max(axis=2) > VISIBLE)
    left, right = span(ink.max(axis=1) > VISIBLE)
    each = np.arange(len(ink))
    # Only a box has ink in all four corners of its own outline.
    boxed = np.min([ink[each, y, x] for y in (top, bottom - 1) for x in (left, right - 1)], axis=0) > VISIBLE
    for index in np.flatnonzero(boxed):
        _erase_box(ink[index, top[index] : bottom[index], left[index] : right[index]])

    marks, _ = scipy.ndimage.label(ink > VISIBLE / 2, _WITHIN_PICTURE)  # a hairline fades in places
    last = np.maximum.accumulate(marks.max(axis=(1, 2)))
    counts = np.diff(last, prepend=0)
    for index in np.flatnonzero(counts > 1):
        own = np.maximum(marks[index] - (last[index] - counts[index]), 0)
        marks[index] = np.append(False, _belonging(own, ink[index]))[own]
    ink *= around((marks > 0).view(np.uint8), np.maximum, 1)
    return ink


def _erase_box(ink: Ink) -> None:
    """Erase four ruled sides, even where the digit touches them. A square 0 or 8 holds nothing, and stays."""
    visible = ink > VISIBLE
    top, bottom = span(visible.mean(axis=1) < 0.95)
    left, right = span(visible.mean(axis=0) < 0.95)
    if min(top, left) > 0 and bottom < ink.shape[0] and right < ink.shape[1]:
        inside = np.zeros_like(visible)
        inside[top + 1 : bottom - 1, left + 1 : right - 1] = True
        if (visible & inside).any(axis=1).sum() > max(len(ink) / 8, 2 * top):
            ink *= inside


def _belonging(marks: NDArray[np.int32], ink: Ink) -> NDArray[np.bool_]:
    """For each of one picture's marks, numbered from 1, whether it is part of the digit."""
    slices = scipy.ndimage.find_objects(marks)
    starts = np.array([(rows.start, columns.start) for rows, columns in slices])
    stops = np.array([(rows.stop, columns.stop) for rows, columns in slices])
    lengths = (stops - starts).max(axis=1)
    area = np.bincount(marks.ravel())[1:]
    strength = np.bincount(marks.ravel(), ink.ravel())[1:] / area

    candidate = np.ones(len(slices), bool)
    for index in np.argsort(-lengths)[:4]:  # a frame may come as four lines
        others = candidate & (np.arange(len(slices)) != index)
        own = marks == index + 1
        if _lines_the_edge(own, lengths[index]):
            candidate[index] = not (lengths[others] > max(marks.shape) / 8).any()
        elif _is_hollow(own[slices[index]]):
            enclosed = (starts > starts[index]).all(axis=1) & (stops < stops[index]).all(axis=1)
            candidate[index] = not (lengths[others & enclosed] > lengths[index] / 4).any()

    main = np.argmax(candidate * np.sqrt(area * lengths) * strength**3)
    strokes = candidate & (lengths >= 0.3 * lengths[main]) & (strength >= 0.6 * strength[main])
    start, stop = starts[strokes].min(axis=0), stops[strokes].max(axis=0)
    # A crumb of a broken stroke lies close to the rest, and the further off the larger it must be.
    distance = np.maximum(start - stops, starts - stop).max(axis=1)
    reach = np.minimum(lengths, 0.15 * (stop - start).max())
    return np.asarray(strokes | candidate & (distance <= reach) & (lengths <= lengths[main]))


def _lines_the_edge(mark: NDArray[np.bool_], length: int) -> bool:
    """Whether a mark runs the picture's whole length and never comes near its middle."""
    return length >= 0.95 * min(mark.shape) and not _middle(mark, margin=0.15).any()


def _is_hollow(mark: NDArray[np.bool_]) -> bool:
    return not _middle(mark, margin=0.25).any()


def _middle(mark: NDArray[np.bool_], margin: float) -> NDArray[np.bool_]:
    rows, columns = (round(margin * side) for side in mark.shape)
    return mark[rows : mark.shape[0] - rows, columns : mark.shape[1] - columns]
