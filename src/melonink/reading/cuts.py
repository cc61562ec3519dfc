"""Cut a mark that may be several digits, in more places than needed."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from melonink.ink.marks import Mark

_ROWS = 32  # paths are found on a copy about this tall
_SIDESTEP = 0.12  # the cost of a step sideways, where crossing a pixel of ink costs 1


@dataclass(frozen=True)
class Piece:
    ink: Mark
    whole: Mark
    """The mark that it was cut from, or itself."""
    number: int = 0
    """Its place among that mark's pieces."""


def slices(mark: Mark, height: float) -> list[Piece]:
    """The mark's pieces from left to right."""
    piece = np.zeros(mark.ink.shape, int)
    for border in _borders(mark, height).T:
        piece += np.arange(mark.width) > border[:, None]
    held = np.unique(piece[mark.ink > 0])
    return [Piece(mark.part(piece == each), mark, number) for number, each in enumerate(held)]


def _borders(mark: Mark, height: float) -> NDArray[np.intp]:
    """The columns (rows, cuts) of the paths from top to bottom that cross the least ink."""
    step = max(1, mark.height // _ROWS)
    ink = mark.ink[::step, ::step] / 255
    middle = len(ink) // 2
    (above, upper), (below, lower) = _cheapest_paths(ink[: middle + 1]), _cheapest_paths(ink[middle:][::-1])
    paths, costs = np.concatenate([upper, lower[-2::-1]]), above + below

    # A cut is worth trying if it parts the ink differently from every cheaper one, and from no cut at all.
    ink_on_left = np.take_along_axis(ink.cumsum(axis=1), paths, axis=1).sum(axis=0)
    least = 0.35 * height * mark.stroke / step**2
    chosen: dict[float, int] = {}
    for column in np.argsort(costs, kind="stable")[: int(0.8 * len(costs))]:
        if all(abs(ink_on_left[column] - other) > least for other in (0, ink.sum(), *chosen)):
            chosen[ink_on_left[column]] = int(column)

    # Round digits that lean on each other share a stroke, which such a path avoids: split that lengthwise.
    heaps = scipy.ndimage.uniform_filter1d(ink.sum(axis=0), 3)
    margin = max(1, int(0.12 * height / step))
    shared = (heaps == scipy.ndimage.maximum_filter1d(heaps, 2 * margin + 1)) & (heaps > 0.3 * height / step)
    shared &= np.count_nonzero(np.diff(ink > 0.3, axis=0, prepend=False), axis=0) <= 2
    straight = np.tile(margin + np.flatnonzero(shared[margin:-margin]), (len(paths), 1))
    borders = np.hstack([paths[:, list(chosen.values())], straight])
    return borders.repeat(step, axis=0)[: mark.height] * step


def _cheapest_paths(ink: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """For each pixel of the last row, the cost of the cheapest way there from the first, and its columns."""
    columns = np.arange(ink.shape[1])
    neighbors = (columns + np.array([[0], [-1], [1]])).clip(0, columns[-1])
    costs, paths = ink[0], columns[None]
    for row in ink[1:]:
        options = costs[neighbors] + [[0], [_SIDESTEP], [_SIDESTEP]]
        came_from = neighbors[options.argmin(axis=0), columns]
        costs, paths = options.min(axis=0) + row, np.vstack([paths[:, came_from], columns])
    return costs, paths
