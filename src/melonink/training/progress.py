"""The event through which training reports. Training itself never prints."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink.model import Epoch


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
