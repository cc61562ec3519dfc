"""Whether a finished run has learned anything.

A rate that is far too high seldom reaches infinity. More often it flattens every sigmoid or shuts every ReLU,
and the loss then rests at an ordinary value.
"""

import logging

import numpy as np

from melonink.engine.network import Network
from melonink.errors import DivergedError
from melonink.training.examples import Examples
from melonink.training.run import Run

_SAMPLE = 512
_THROWN = 2  # times their size at the start. Weights that only had too few steps have moved far less


def judge(run: Run) -> None:
    """Refuse a network that its steps have wrecked, and warn of one that has yet to learn."""
    network = run.model().network
    if not _guesses(network, run.examples, run.threads):
        return
    if _thrown_far(run.first, network):
        raise DivergedError("Training diverged, and the network only guesses: lower the learning rate.")
    logging.getLogger("melonink").warning(
        "The model is hardly better than guessing; try more epochs, another learning rate or other layers."
    )


def _guesses(network: Network, examples: Examples, threads: int | None) -> bool:
    """Each class counts the same, or always naming the commonest one could pass for skill."""
    count = len(examples.labels)
    sample = examples.take(np.random.default_rng(0).choice(count, min(count, _SAMPLE), replace=False))
    right = network.evaluate(sample.inputs, sample.labels, threads).answers == sample.labels
    shares = [right[sample.labels == label].mean() for label in np.unique(sample.labels)]
    chance = 1 / len(examples.classes)
    return bool(np.mean(shares) < min(chance + (1 - chance) / 6, 3 * chance))


def _thrown_far(first: Network, last: Network) -> bool:
    for index in first.architecture.weighted:
        before, after = (network.tensors[f"{index}.weight"].astype(np.float64) for network in (first, last))
        if 0 < _THROWN * np.linalg.norm(before) < np.linalg.norm(after - before):
            return True
    return False
