"""What a lesson's TOML file holds."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from melonink.recipe import Recipe

Text = Mapping[str, str]
"""The same words in each language, under "en" and "zh"."""


@dataclass(frozen=True)
class Contender:
    """One of a lesson's runs. In the file it gives only the settings in which it leaves the shared recipe."""

    name: Text
    learner: str  # a key of `learners.LEARNERS`
    recipe: Recipe
    settings: str  # those that it changes, as they would stand in a recipe's file


@dataclass(frozen=True)
class Claim:
    """At the end, the run `higher` is above the run `lower` in `measure`, by at least `by`."""

    measure: str
    higher: str
    lower: str
    by: float

    def holds(self, final: Mapping[str, Mapping[str, float]]) -> bool:
        """`final` has each run's last figures."""
        return final[self.higher][self.measure] - final[self.lower][self.measure] >= self.by


@dataclass(frozen=True)
class Lesson:
    topic: str
    title: Text
    setup: Text
    why: Text
    data: str | int  # a key of `sets.PLANES`, or a number of MNIST digits
    measures: tuple[str, ...]  # keys of `race.MEASURES`, a chart each
    runs: Mapping[str, Contender]
    claims: tuple[Claim, ...]


def catalog() -> dict[str, Lesson]:
    """Every lesson by name. The number that begins a file's name only sets the order."""
    paths = sorted(Path(__file__).with_name("catalog").glob("*.toml"))
    return {path.stem.partition("-")[2]: _read(path) for path in paths}


def _read(path: Path) -> Lesson:
    file = tomllib.loads(path.read_text(encoding="utf-8"))
    shared, learner = Recipe.from_dict(file.pop("recipe")), file.pop("learner", "engine")
    runs = {key: _contender(shared, **{"learner": learner} | run) for key, run in file.pop("runs").items()}
    claims = tuple(Claim(**claim) for claim in file.pop("claims"))
    return Lesson(measures=tuple(file.pop("measures")), runs=runs, claims=claims, **file)


def _contender(shared: Recipe, name: Text, learner: str, **changes: Any) -> Contender:
    settings = ", ".join(f"{setting} = {json.dumps(value)}" for setting, value in changes.items())
    return Contender(name, learner, shared.changed(**changes), settings)
