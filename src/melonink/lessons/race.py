"""A lesson's runs side by side, an epoch of each in turn, so that their curves grow together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from melonink.engine.network import Network
from melonink.lessons import sets
from melonink.lessons.learners import LEARNERS, Moment
from melonink.lessons.lesson import Lesson


@dataclass(frozen=True)
class Point:
    """Where one run stands. `figures` has each of the lesson's measures."""

    passes: int
    figures: dict[str, float]
    network: Network | None


def race(lesson: Lesson, seed: int = 0) -> Iterator[dict[str, Point]]:
    """After every epoch, the runs that are still going. They share the seed, and so their luck."""
    data = sets.load(lesson.data)
    runs = [LEARNERS[run.learner](run.recipe.changed(seed=seed), data) for run in lesson.runs.values()]
    for moments in zip_longest(*runs):
        yield {
            key: Point(now.passes, {name: MEASURES[name](now, data) for name in lesson.measures}, now.network)
            for key, now in zip(lesson.runs, moments, strict=True)
            if now
        }


MEASURES: dict[str, Callable[[Moment, sets.Sets], float]] = {
    "training_loss": lambda now, data: now.judge(data.training).loss,
    "held_out_loss": lambda now, data: now.judge(data.held_out).loss,
    "training_accuracy": lambda now, data: now.judge(data.training).accuracy,
    "held_out_accuracy": lambda now, data: now.judge(data.held_out).accuracy,
    "shifted_accuracy": lambda now, data: now.judge(data.shifted).accuracy,
    "learning_rate": lambda now, data: now.rate,
}
