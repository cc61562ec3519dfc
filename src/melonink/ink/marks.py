"""From darkness to marks: connected pieces of ink, each with its place and its measures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from melonink.ink.form import Picture, span
from melonink.ink.paper import darkness, paper_running_on
from melonink.ink.sweep import around

FAINTEST = 10
"""Darkness, of 255, that is never ink, however smooth the paper."""
_SAMPLE = 24


@dataclass(eq=False)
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

    def __post_init__(self) -> None:
        self.height, self.width = map(int, self.ink.shape)
        self.bottom, self.right = self.top + self.height, self.left + self.width
        self.y, self.x = self.top + self.height / 2, self.left + self.width / 2
        self.size = max(self.height, self.width)
        self.area = int(np.count_nonzero(self.ink))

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
        points = np.array(np.nonzero(self.ink[::step, ::step]), np.float32)
        points -= points.sum(axis=1, keepdims=True) / max(1, points.shape[1])
        across, along = np.linalg.eigvalsh(points @ points.T)
        return bool(across < 0.2**2 * along)

    @property
    def prominence(self) -> float:
        """High for what is dark, crisp and slender, short of being a rule."""
        slenderness = self.size / self.stroke
        shape = min(slenderness, 12) if slenderness < 50 else 0.1
        return shape * math.pow(self.contrast * self.crispness, 2.5)

    def gaps(self, other: "Mark") -> tuple[int, int]:
        """Across and down, from its box to another's; below 0 where they overlap."""
        across = max(other.left - self.right, self.left - other.right)
        return across, max(other.top - self.bottom, self.top - other.bottom)

    def light(self, paper: Picture) -> float:
        """The darkest that the paper gets around it: low on the desk and at the sheet's edge."""
        near = _widened(paper, self.top, self.left, self.bottom, self.right, round(2 * self.stroke))
        return 1 + float(near[::3, ::3].min())

    def is_cut_off(self, paper: Picture) -> bool:
        return min(self.top, self.left, paper.shape[0] - self.bottom, paper.shape[1] - self.right) == 0

    def part(self, keep: ArrayLike) -> Self:
        """The ink where `keep` is true; there must be some."""
        ink = self.ink * np.asarray(keep, bool)
        (top, bottom), (left, right) = (map(int, span(ink.any(axis=axis))) for axis in (1, 0))
        return replace(self, top=self.top + top, left=self.left + left, ink=ink[top:bottom, left:right])


def join(marks: Sequence[Mark]) -> Mark:
    """Several marks as one, with the measures of the largest."""
    if len(marks) == 1:
        return marks[0]
    top, left = min(mark.top for mark in marks), min(mark.left for mark in marks)
    shape = max(mark.bottom for mark in marks) - top, max(mark.right for mark in marks) - left
    return replace(max(marks, key=lambda m: m.area), top=top, left=left, ink=painted(marks, shape, top, left))


def boxes(marks: Sequence[Mark]) -> NDArray[np.intp]:
    """A row for each mark: left, top, right and bottom."""
    return np.array([(mark.left, mark.top, mark.right, mark.bottom) for mark in marks]).reshape(-1, 4)


def painted(marks: Sequence[Mark], shape: tuple[int, ...], top: int = 0, left: int = 0) -> Picture:
    """The marks on a black picture whose corner lies at `top` and `left`."""
    ink = np.zeros(shape, np.uint8)
    for mark in marks:
        ink[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left] |= mark.ink
    return ink


def likeliest_marks(gray: Picture, widest: float, tone: float | None = None) -> list[Mark]:
    """The most prominent strokes, before the pen is known. `tone` is that of `paper_running_on`."""
    reach = math.ceil(widest)
    marks = find_marks(darkness(gray, paper_running_on(gray, reach, tone)), max(3, reach / 7), least=8)
    strokes = [mark for mark in marks if mark.size > 3 * mark.stroke]
    return sorted(strokes, key=lambda mark: mark.prominence)[-_SAMPLE:]


def find_marks(dark: Picture, stroke: float, least: float) -> list[Mark]:
    """Ink is whatever stands clear of the grain and is nearly half as dark as the darkest close by.

    So a faint stroke keeps its width as a strong one does, and no level is set for the whole picture.
    Marks that measure less than `least` both ways are passed over.
    """
    floor = _noise_floor(dark, round(10 * stroke))
    peaks = around(dark, np.maximum, round(stroke))
    inked = dark > np.maximum(floor, peaks // 9 * 4)
    # The inked pixels are listed mark after mark, so one call measures all marks and skips the bare paper.
    inked_rows = inked[scipy.ndimage.binary_dilation(inked.any(axis=1))]
    numbers = scipy.ndimage.label(inked_rows, np.ones((3, 3)))[0][inked_rows]
    y, x = np.divmod(np.flatnonzero(inked)[np.argsort(numbers, kind="stable")], dark.shape[1])
    areas = np.bincount(numbers)[1:]
    starts = areas.cumsum() - areas

    def each(values: NDArray[Any], combine: np.ufunc = np.add) -> NDArray[Any]:
        return np.asarray(combine.reduceat(values, starts))

    tone, peak = dark[y, x], peaks[y, x]
    ink = np.minimum(tone * np.float32(340) / peak, 255).astype(np.uint8)
    step = (tone - around(dark, np.minimum, 1)[y, x]).astype(np.float32)
    contrast = each(peak) / areas
    crispness = (each(step * step * step) / (each(step * step) + 1) + 1) / contrast
    edges = np.c_[each(y, np.minimum), each(x, np.minimum), each(y, np.maximum) + 1, each(x, np.maximum) + 1]
    sizes = (edges[:, 2:] - edges[:, :2]).max(axis=1)
    marks = []
    for index in np.flatnonzero((sizes >= least) & (each(tone // 2 > floor[y, x]) > 1)):
        top, left, bottom, right = edges[index].tolist()
        own = slice(starts[index], starts[index] + areas[index])
        picture = np.zeros((bottom - top, right - left), np.uint8)
        picture[y[own] - top, x[own] - left] = ink[own]
        near = _widened(dark, top, left, bottom, right, 4 + sizes[index] // 4)[::2, ::2]
        grain = np.sort(near, axis=None, kind="stable")[near.size // 2] / contrast[index]
        marks.append(Mark(top, left, picture, *map(float, (contrast[index], crispness[index], grain))))
    return marks


def _widened(picture: Picture, top: int, left: int, bottom: int, right: int, margin: int) -> Picture:
    return picture[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]


def _noise_floor(dark: Picture, block: int) -> Picture:
    """The darkness that grain reaches, from the paler part of each block, which writing leaves bare."""
    step = max(1, block // 10)
    samples = dark[::step, ::step]
    samples = np.pad(samples, [(0, -side % 10) for side in samples.shape], mode="symmetric")
    blocks = (
        samples.reshape(len(samples) // 10, 10, -1, 10).swapaxes(1, 2).reshape(len(samples) // 10, -1, 100)
    )
    usual = np.sort(blocks, kind="stable")[..., 35]
    floor = np.clip(2.5 * scipy.ndimage.median_filter(usual, 3), FAINTEST, 100).astype(np.uint8)
    return enlarged(floor, 10 * step, dark.shape)


def enlarged(coarse: Picture, factor: int, shape: tuple[int, ...]) -> Picture:
    return coarse.repeat(factor, axis=1)[:, : shape[1]].repeat(factor, axis=0)[: shape[0]]


def weighted_quantile(values: ArrayLike, weights: ArrayLike, share: float = 0.5) -> float:
    return float(np.quantile(np.asarray(values), share, weights=np.add(weights, 1e-9), method="inverted_cdf"))
