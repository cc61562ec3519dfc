"""From darkness to marks: connected pieces of ink, each with its place and its measures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from melonink.ink.decode import Picture
from melonink.ink.sweep import around

FAINTEST = 10
"""Darkness, of 255, that is never ink, however smooth the paper."""


@dataclass(frozen=True, eq=False)
class Mark:
    top: int
    left: int
    ink: Picture
    """Light on black, cropped to the mark, and equally strong all along its strokes."""
    contrast: float
    """The darkness of its strokes' middles."""
    crispness: float
    """The share of that contrast gained in one pixel at its edge: high for ink, low for a fold."""
    grain: float
    """The darkness of its surroundings, as a share of its contrast: low on paper, high on wood or cloth."""

    @cached_property
    def height(self) -> int:
        return int(self.ink.shape[0])

    @cached_property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @cached_property
    def bottom(self) -> int:
        return self.top + self.height

    @cached_property
    def right(self) -> int:
        return self.left + self.width

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.ink))

    @cached_property
    def stroke(self) -> float:
        """A ribbon's width is twice its area over its outline, which on a grid measures 4/π too long."""
        inked = self.ink > 0
        joins = np.count_nonzero(inked[1:] & inked[:-1]) + np.count_nonzero(inked[:, 1:] & inked[:, :-1])
        return float(2 * self.area / (4 * self.area - 2 * joins) * 4 / np.pi)

    @property
    def length(self) -> float:
        """How far the pen went."""
        return self.area / self.stroke

    @cached_property
    def is_bare_stroke(self) -> bool:
        """Whether its ink lies along one line. A 1 may, but so does any fold, scratch or edge."""
        if self.length < 1.15 * math.hypot(self.height, self.width):
            return True
        step = max(1, int(self.stroke / 2))
        points = np.argwhere(self.ink[::step, ::step]).astype(np.float32)
        points -= points.sum(axis=0) / max(1, len(points))
        across, along = np.linalg.eigvalsh(points.T @ points)
        return bool(across < 0.2**2 * along)

    def surroundings(self, margin: int) -> tuple[slice, slice]:
        return _widened(slice(self.top, self.bottom), slice(self.left, self.right), margin)

    def part(self, keep: ArrayLike) -> Self:
        """The ink where `keep` is true; there must be some."""
        ink = self.ink * np.asarray(keep, bool)
        rows, columns = scipy.ndimage.find_objects(np.minimum(ink, 1))[0]
        return replace(
            self, top=self.top + rows.start, left=self.left + columns.start, ink=ink[rows, columns]
        )


def join(marks: Sequence[Mark]) -> Mark:
    """Several marks as one, with the measures of the largest."""
    if len(marks) == 1:
        return marks[0]
    top, left = min(mark.top for mark in marks), min(mark.left for mark in marks)
    shape = max(mark.bottom for mark in marks) - top, max(mark.right for mark in marks) - left
    return replace(max(marks, key=lambda m: m.area), top=top, left=left, ink=painted(marks, shape, top, left))


def painted(marks: Sequence[Mark], shape: tuple[int, ...], top: int = 0, left: int = 0) -> Picture:
    """The marks on a black picture whose corner lies at `top` and `left`."""
    ink = np.zeros(shape, np.uint8)
    for mark in marks:
        ink[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left] |= mark.ink
    return ink


def find_marks(darkness: Picture, stroke: float, least: float) -> list[Mark]:
    """Ink is whatever stands clear of the grain and is nearly half as dark as the darkest close by.

    So a faint stroke keeps its width as a strong one does, and no level is set for the whole picture.
    Marks that measure less than `least` both ways are passed over.
    """
    floor = _noise_floor(darkness, round(10 * stroke))
    peak = around(darkness, np.maximum, round(stroke))
    inked = (darkness > floor) & (darkness > peak // 9 * 4)
    numbers, count = scipy.ndimage.label(inked, np.ones((3, 3)))
    clear = np.bincount(numbers[inked & (darkness // 2 > floor)], minlength=count + 1) > 1
    steps = darkness - around(darkness, np.minimum, 1)
    marks = []
    for number, (rows, columns) in enumerate(scipy.ndimage.find_objects(numbers), 1):
        if not clear[number] or max(rows.stop - rows.start, columns.stop - columns.start) < least:
            continue
        own = numbers[rows, columns] == number
        dark, strongest = darkness[rows, columns][own], peak[rows, columns][own]
        ink = np.zeros(own.shape, np.uint8)
        ink[own] = np.minimum(dark * np.float32(340) / strongest, 255)
        contrast = float(strongest.mean())
        step = steps[rows, columns][own].astype(np.float32)
        crispness = float(step**2 @ step / (step @ step + 1) + 1) / contrast
        wide = darkness[_widened(rows, columns, 4 + max(own.shape) // 4)][::2, ::2].ravel()
        grain = float(np.partition(wide, len(wide) // 2)[len(wide) // 2]) / contrast
        marks.append(Mark(rows.start, columns.start, ink, contrast, crispness, grain))
    return marks


def _widened(rows: slice, columns: slice, margin: int) -> tuple[slice, slice]:
    return (
        slice(max(0, rows.start - margin), rows.stop + margin),
        slice(max(0, columns.start - margin), columns.stop + margin),
    )


def _noise_floor(darkness: Picture, block: int) -> Picture:
    """The darkness that grain reaches, from the paler part of each block, which writing leaves bare."""
    step = max(1, block // 10)
    samples = darkness[::step, ::step]
    samples = np.pad(samples, [(0, -side % 10) for side in samples.shape], mode="symmetric")
    blocks = (
        samples.reshape(len(samples) // 10, 10, -1, 10).swapaxes(1, 2).reshape(len(samples) // 10, -1, 100)
    )
    usual = np.sort(blocks, kind="stable")[..., 35]
    floor = np.clip(2.5 * scipy.ndimage.median_filter(usual, 3), FAINTEST, 100).astype(np.uint8)
    return enlarged(floor, 10 * step, darkness.shape)


def enlarged(coarse: Picture, factor: int, shape: tuple[int, ...]) -> Picture:
    return coarse.repeat(factor, axis=1)[:, : shape[1]].repeat(factor, axis=0)[: shape[0]]


def weighted_quantile(values: ArrayLike, weights: ArrayLike, share: float = 0.5) -> float:
    return float(np.quantile(np.asarray(values), share, weights=np.add(weights, 1e-9), method="inverted_cdf"))
