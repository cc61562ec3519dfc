"""Bring a table's columns to about unit size, which the starting weights and the learning rate assume."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_SAMPLE_ROWS = 2000
_FEWEST_PIXELS = 64


@dataclass(frozen=True, eq=False)
class Scaling:
    """(table − offset) / divisor, with a value of each for every column."""

    offset: NDArray[np.float64]
    divisor: NDArray[np.float64]

    @classmethod
    def of(cls, table: NDArray[Any]) -> Self:
        """Measurements are standardized. Counts and flags are only divided: the engine skips their zeros."""
        sample = table[:: len(table) // _SAMPLE_ROWS + 1]
        if _holds_pixels(sample):
            return cls.shared(sample)
        measured = np.mean(sample != 0, axis=0) > 0.9
        offset = np.where(measured, table.mean(axis=0, dtype=np.float64), 0)
        centered = cls(offset, np.ones(len(offset)))(table)
        deviation = np.sqrt(np.einsum("ij,ij->j", centered, centered, dtype=np.float64) / len(table))
        size = np.where(measured, deviation, np.maximum(centered.max(axis=0), -centered.min(axis=0)))
        return cls(offset, np.where(size > 1e-12 * np.abs(offset), size, 1))  # a constant column has no size

    @classmethod
    def shared(cls, table: NDArray[Any]) -> Self:
        """One divisor for all columns, or a pixel that these rows hardly ink would later be a huge input."""
        largest = max(1.0, float(table.max()), -float(table.min()))
        return cls(np.zeros(table.shape[1]), np.full(table.shape[1], largest))

    def __call__(self, table: NDArray[Any]) -> NDArray[np.float32]:
        if not self.offset.any() and (self.divisor == 1).all():
            return np.ascontiguousarray(table, np.float32)  # pixels in 0..1 need no copy
        scaled = np.empty(table.shape, np.float32)
        if self.offset.any():
            table = np.subtract(table, self.offset, out=scaled)
        np.divide(table, self.divisor.astype(np.float32), out=scaled)
        return scaled


def _holds_pixels(sample: NDArray[Any]) -> bool:
    """Many columns that start at zero, most of which come near one common maximum."""
    highest = sample.max(axis=0)
    common = np.median(highest) > 0.9 * highest.max() >= 0.9
    return bool(len(highest) >= _FEWEST_PIXELS and common and sample.min() == 0)
