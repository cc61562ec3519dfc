"""Where a run stands: the event through which it reports, and the state from which it can go on."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from melonink.model import Epoch, History


@dataclass(frozen=True, eq=False)
class Progress:
    """Where a run stands after one call of the engine, which is about a tenth of a second of work."""

    step: int  # steps taken, of `steps` in the whole run
    steps: int
    epoch: int  # the epoch of these steps, from 1, and the run's last; a continued model counts on
    epochs: int
    rate: float
    loss: float  # over the examples of this call
    accuracy: float
    finished: Epoch | None  # the epoch's record, if this call ended one
    losses: NDArray[np.float32] = field(repr=False)  # of each example of this call
    # The last few examples as the network saw them. A label or an answer of -1 is "not a digit".
    inputs: NDArray[Any] = field(repr=False)
    labels: NDArray[np.int32] = field(repr=False)
    answers: NDArray[np.int32] = field(repr=False)


@dataclass
class Position:
    """The counters of a run."""

    step: int = 0
    loss_sum: float = 0.0  # in this epoch so far
    correct: int = 0
    rate_factor: float = 1.0  # moved by the adaptive schedule
    first_loss: float = 0.0  # of the first batch, before anything was learned
    best_epoch: int = 0  # of this run, counted from 0


class State(NamedTuple):
    """With the data and the recipe, enough to go on from here. It can be stored, or sent to a process."""

    arrays: dict[str, NDArray[Any]]  # weights and the optimizer's moments; the best epoch's under "best/"
    position: Position
    epochs: History
