"""What the lessons learn from: a slice of MNIST, or a few points in a plane."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from melonink.data import mnist
from melonink.ink.form import SIDE
from melonink.training import Examples

HELD_OUT = 1000
MOST_SHIFT = 3

Points = list[tuple[float, float]]

# Points whose target y is 1, then points whose target is 0.
PLANES: dict[str, tuple[Points, Points]] = {
    "xor": ([(0, 1), (1, 0)], [(0, 0), (1, 1)]),
    # The book's watermelon set 3.0α, as (density, sugar): the good melons, then the bad.
    "watermelon": (
        [(0.697, 0.460), (0.774, 0.376), (0.634, 0.264), (0.608, 0.318), (0.556, 0.215), (0.403, 0.237),
         (0.481, 0.149), (0.437, 0.211)],
        [(0.666, 0.091), (0.243, 0.267), (0.245, 0.057), (0.343, 0.099), (0.639, 0.161), (0.657, 0.198),
         (0.360, 0.370), (0.593, 0.042), (0.719, 0.103)],
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Sets:
    training: Examples
    held_out: Examples
    shifted: Examples  # the held-out digits, moved off center


def load(data: str | int) -> Sets:
    """A plane by its name, or a number of digits. A plane has too few points to hold any out."""
    if isinstance(data, int):
        return _digits(data)
    points = _plane(data)
    return Sets(points, points, points)


@cache
def _digits(count: int) -> Sets:
    """The same number of each digit to train on, and others that no run ever trains on."""
    everything = Examples.of(mnist("train"))
    chosen = [np.flatnonzero(everything.labels == digit)[: count // 10] for digit in range(10)]
    held_out = everything.take(np.arange(-HELD_OUT, 0))
    padded = np.pad(held_out.inputs, [(0, 0), (MOST_SHIFT, MOST_SHIFT), (MOST_SHIFT, MOST_SHIFT)])
    corners = np.random.default_rng(0).integers(2 * MOST_SHIFT + 1, size=(HELD_OUT, 2))
    moved = [image[y : y + SIDE, x : x + SIDE] for image, (y, x) in zip(padded, corners, strict=True)]
    shifted = Examples(np.stack(moved), held_out.labels, held_out.classes, held_out.ink)
    return Sets(everything.take(np.sort(np.concatenate(chosen))), held_out, shifted)


def _plane(name: str) -> Examples:
    """There is one class and one output. The label −1, "none of the classes", makes its target 0."""
    ones, zeros = PLANES[name]
    labels = np.array([0] * len(ones) + [-1] * len(zeros), np.int32)
    return Examples(np.array([*ones, *zeros], np.float32), labels, classes=("1",))
