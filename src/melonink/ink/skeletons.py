"""The notation of skeletons.toml: from a line of points and choices to the smooth path of a pen."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from melonink.ink.strokes import Stroke

_CHOICE = re.compile(r"\(([^()]*)\)")


@cache
def load(name: str) -> dict[str, dict[str, str]]:
    """The tables of a file beside this one, each with its styles by name."""
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def trace(style: str, rng: np.random.Generator, wobble: float, steps: int = 5) -> list[Stroke]:
    """Make the style's choices, move each point by about `wobble`, and join points by `steps` segments."""

    def choose(match: re.Match[str]) -> str:
        options = match[1].split("|")
        return options[rng.integers(len(options))]

    strokes = []
    for stroke in _CHOICE.sub(choose, style).split("/"):
        words = stroke.split()
        points = np.array([word.rstrip("!").split(",") for word in words], float)
        corners = tuple(word.endswith("!") for word in words)
        strokes.append(_spline(corners, steps) @ (points + rng.normal(0, wobble, points.shape)))
    return strokes


@cache
def _spline(corners: tuple[bool, ...], steps: int) -> NDArray[np.float64]:
    """The matrix that takes points to a Catmull-Rom curve through them, broken at each corner."""
    points = np.eye(len(corners))
    t = np.arange(steps)[:, None] / steps
    breaks = sorted({0, *np.flatnonzero(corners), len(corners) - 1})
    rows = []
    for start, stop in pairwise(breaks):
        piece = points[start : stop + 1]
        slopes = 1.15 * np.gradient(piece, axis=0)  # a little more than Catmull-Rom's, for rounder bows
        for a, b, slope_a, slope_b in zip(piece, piece[1:], slopes, slopes[1:], strict=False):
            rows.append(a + t * t * (3 - 2 * t) * (b - a) + t * (1 - t) * ((1 - t) * slope_a - t * slope_b))
    return np.vstack([*rows, points[-1]])
