"""Read skeletons.toml, and turn one of its styles into the smooth path of a pen."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from melonink.ink.strokes import Stroke

_CHOICE = re.compile(r"\(([^()]*)\)")


def load() -> dict[int, dict[str, str]]:
    """For each digit, its styles by name."""
    table = tomllib.loads(files(__package__).joinpath("skeletons.toml").read_text(encoding="utf-8"))
    return {int(digit): styles for digit, styles in table.items()}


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
        for (a, slope_a), (b, slope_b) in pairwise(
            zip(piece, 1.15 * np.gradient(piece, axis=0), strict=True)
        ):
            rows.append(a + t * t * (3 - 2 * t) * (b - a) + t * (1 - t) * ((1 - t) * slope_a - t * slope_b))
    return np.vstack([*rows, points[-1]])
