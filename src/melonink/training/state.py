"""What changes while a run trains. With its data and recipe, this is enough to go on from anywhere."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from melonink.model import History


@dataclass
class Position:
    step: int = 0
    loss_sum: float = 0.0  # in this epoch so far
    correct: int = 0
    rate_factor: float = 1.0  # moved by the adaptive schedule
    first_loss: float = 0.0  # of the first batch, before anything was learned
    best_epoch: int = 0  # of this run, counted from 0


class State(NamedTuple):
    """A copy that can be stored, or sent to another process."""

    arrays: dict[str, NDArray[Any]]  # weights and the optimizer's moments; the best epoch's under "best/"
    position: Position
    epochs: History
