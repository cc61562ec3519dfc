"""The literal arithmetic of the Unity program that melonink descends from, kept as a lesson.

It is `textbook` with momentum, a learning rate for each layer, and two mistakes, marked below.
Nothing but the lessons trains this way.
"""

from typing import NamedTuple

import numpy as np

from melonink import textbook
from melonink.textbook import Array, Weights

ETA_OUTPUT = 0.03
ETA_HIDDEN = 0.01
MOMENTUM = 0.3
KEEP = 0.4


class Step(NamedTuple):
    """The network after one example, the change that led there, and the numbers on the way."""

    net: Weights
    delta: Weights
    b: Array
    y_hat: Array
    g: Array
    e: Array


def dropout(shape: int | tuple[int, int], rng: np.random.Generator) -> Array:
    """What the dropout toggle multiplies each output by: mask_j / 0.4."""
    return (rng.random(shape) < KEEP) / KEEP


def forward(net: Weights, x: Array, drop: Array) -> tuple[Array, Array]:
    """b and ŷ. `drop` is all ones with the toggle off."""
    _, b, _, y_hat = textbook.forward(net, x)
    # Mistake 2: dropout belongs on hidden units, and only in training. Here it silences the answer itself.
    y_hat = y_hat * drop
    # Mistake 1: 5.10 takes ŷ(1 − ŷ) to be the sigmoid's slope. After this line it no longer is.
    y_hat = np.exp(y_hat) / np.exp(y_hat).sum(axis=-1, keepdims=True)
    return b, y_hat


def step(net: Weights, last: Weights | None, x: Array, y: Array, drop: Array) -> Step:
    """Train on one example. `last` is the previous step's change, which momentum carries on."""
    b, y_hat = forward(net, x, drop)
    g, e = textbook.backward(net, b, y_hat, y)
    v, gamma, w, theta = textbook.changes(x, b, ETA_OUTPUT * g, ETA_HIDDEN * e, eta=1)
    if last is not None:
        v, w = v + MOMENTUM * last.v, w + MOMENTUM * last.w
    delta = Weights(v, gamma, w * drop, theta)
    return Step(textbook.update(net, delta), delta, b, y_hat, g, e)
