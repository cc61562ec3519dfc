"""Loss and accuracy along a run, in few enough points to send and to keep however long it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from melonink.model import History
from melonink.training import Progress

CURVE_POINTS = 200


@dataclass(frozen=True)
class Point:
    """The mean of some consecutive steps."""

    step: int
    steps: int
    epoch: float
    loss: float
    accuracy: float

    def joined(self, later: "Point") -> "Point":
        steps = self.steps + later.steps
        loss = (self.loss * self.steps + later.loss * later.steps) / steps
        accuracy = (self.accuracy * self.steps + later.accuracy * later.steps) / steps
        return Point(later.step, steps, later.epoch, loss, accuracy)


def extend(curve: list[Point], progress: Progress, epochs: int) -> None:
    """Add the steps of one event. The curve stays short by joining the neighbours that have the fewest."""
    epoch = progress.epochs - epochs * (1 - progress.step / progress.steps)
    steps = progress.step - (curve[-1].step if curve else 0)
    curve.append(Point(progress.step, steps, epoch, progress.loss, progress.accuracy))
    if progress.finished and len(curve) > 1 and steps < curve[-2].steps / 2:
        at = len(curve) - 2  # the few steps that were left of an epoch would make a spike
    elif len(curve) > CURVE_POINTS:
        at = min(range(len(curve) - 1), key=lambda at: curve[at].steps + curve[at + 1].steps)
    else:
        return
    curve[at : at + 2] = [curve[at].joined(curve[at + 1])]


class Curve(BaseModel):
    epoch: list[float]
    loss: list[float]
    accuracy: list[float]


class Curves(BaseModel):
    training: Curve
    validation: Curve

    @classmethod
    def of(cls, points: Sequence[Point], history: History) -> "Curves":
        """The curves of a continued model begin with the epochs that it had before."""
        stride = len(history) // CURVE_POINTS + 1
        epochs = history[::-stride][::-1]  # counted from the end, so that the last is among them
        since = points[0].epoch if points else 0
        trained: list[tuple[float, float, float]]
        trained = [(e.number, e.loss, e.accuracy) for e in epochs if e.number < since - 1e-9]
        trained += [(point.epoch, point.loss, point.accuracy) for point in points]
        scored = [(e.number, e.validation_loss, e.validation_accuracy) for e in epochs]
        return cls(training=_curve(trained), validation=_curve([row for row in scored if None not in row]))


def _curve(rows: Sequence[tuple[Any, Any, Any]]) -> Curve:
    epoch, loss, accuracy = ([float(f"{row[column]:.6g}") for row in rows] for column in range(3))
    return Curve(epoch=epoch, loss=loss, accuracy=accuracy)
