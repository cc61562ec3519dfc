"""Whether a finished run has learned anything.

A rate that is far too high seldom reaches infinity. More often it flattens every sigmoid or shuts every ReLU,
and the loss then rests at an ordinary value.
"""

import logging

import numpy as np
from numpy.typing import NDArray

from melonink.engine.network import Network
from melonink.errors import DivergedError
from melonink.training.examples import Examples
from melonink.training.run import Run

_SAMPLE = 512
_WILD = 5  # times the cross-entropy of guessing
_THROWN = 2  # times their size at the start. Weights that only had too few steps have moved far less


def judge(run: Run) -> None:
    """Refuse a network that its steps have wrecked, and warn of one that has yet to learn."""
    network, count = run.model().network, len(run.examples.labels)
    sample = run.examples.take(np.random.default_rng(0).choice(count, min(count, _SAMPLE), replace=False))
    losses, answers = network.evaluate(sample.inputs, sample.labels, run.threads)
    guesses = _is_guesswork(answers, sample)
    loss = losses.mean(dtype=np.float64)
    dead = guesses and loss >= _blind_loss(sample, run.recipe.loss)
    wild = not loss < _WILD * np.log(len(sample.classes))  # or NaN
    if (dead or wild) and _thrown_far(run.first, network):
        raise DivergedError("Training diverged and left a useless network: lower the learning rate.")
    if guesses:
        logging.getLogger("melonink").warning(
            "The model is hardly better than guessing; try more epochs, or another rate or network."
        )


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
