"""The learning rate of every step."""

import numpy as np
from numpy.typing import NDArray

from melonink.recipe import Recipe


def rates(recipe: Recipe, steps: NDArray[np.int64], total: int) -> NDArray[np.float64]:
    """The rates of `steps` (from 0) in a run of `total`: up in a line during warm-up, then the decay."""
    warm = int(recipe.warmup * total)
    rise = (steps + 1) / (warm + 1)
    done = np.maximum(steps - warm, 0) / max(total - warm, 1)
    match recipe.schedule:
        case "linear":
            decay = 1 - done
        case "cosine":
            decay = (1 + np.cos(np.pi * done)) / 2
        case _:
            decay = np.ones(len(steps))
    return np.asarray(recipe.learning_rate * np.minimum(rise, decay))


def adapted(factor: float, loss_before: float, loss: float) -> float:
    """The "bold driver" of exercise 5.6: speed up while each epoch lowers the loss, else brake hard."""
    return min(factor * 1.1, 1000) if loss < loss_before else factor * 0.5
