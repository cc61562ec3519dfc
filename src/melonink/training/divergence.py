"""How to tell that a learning rate was too high, short of the infinities that the engine itself refuses.

The loss may explode and stay finite, as it does under Adam. More often the steps flatten every sigmoid or
shut every ReLU, and the loss then rests at an ordinary value, so the finished network has to be examined.
"""

import numpy as np
from numpy.typing import NDArray

from melonink.engine.network import Network
from melonink.errors import DivergedError
from melonink.training.examples import Examples

_EXPLODED = 100  # times the first loss
_SAMPLE = 512
_WILD = 5  # times the cross-entropy of guessing
_THROWN = 2  # times their size at the start. Weights that only had too few steps have moved far less


def check_loss(loss: float, first_loss: float) -> None:
    if loss > _EXPLODED * max(first_loss, 1):
        raise DivergedError("Training diverged: lower the learning rate.")


def check_network(first: Network, last: Network, examples: Examples, threads: int | None) -> str | None:
    """Refuse a network that its steps have wrecked, and give a warning for one that has yet to learn."""
    count = len(examples.labels)
    sample = examples.take(np.random.default_rng(0).choice(count, min(count, _SAMPLE), replace=False))
    losses, answers = last.evaluate(sample.inputs, sample.labels, threads)
    guesses = _is_guesswork(answers, sample)
    loss = losses.mean(dtype=np.float64)
    dead = guesses and loss >= _blind_loss(sample, last.architecture.loss)
    wild = not loss < _WILD * np.log(len(sample.classes))  # or NaN
    if (dead or wild) and _thrown_far(first, last):
        raise DivergedError("Training diverged and left a useless network: lower the learning rate.")
    if guesses:
        return "The model is hardly better than guessing; try more epochs, or another rate or network."
    return None


def _is_guesswork(answers: NDArray[np.int32], sample: Examples) -> bool:
    """Each class counts the same, or always naming the commonest one could pass for skill."""
    shares = [np.mean(answers[sample.labels == label] == label) for label in np.unique(sample.labels)]
    chance = 1 / len(sample.classes)
    return bool(np.mean(shares) < min(chance + (1 - chance) / 6, 3 * chance))


def _blind_loss(sample: Examples, loss: str) -> float:
    """The loss of knowing only how common each class is. Slow sigmoids linger a little above it."""
    shares = np.unique(sample.labels, return_counts=True)[1] / len(sample.labels)
    return float(1.05 * (1 - shares @ shares) / 2 if loss == "squared" else -shares @ np.log(shares))


def _thrown_far(first: Network, last: Network) -> bool:
    for index in first.architecture.weighted:
        before, after = (network.tensors[f"{index}.weight"].astype(np.float64) for network in (first, last))
        size = max(np.linalg.norm(before), np.sqrt(before.shape[-1]))  # a small start has to grow
        if np.linalg.norm(after - before) > _THROWN * size:
            return True
    return False
