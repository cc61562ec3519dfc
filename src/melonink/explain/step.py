"""One pass through the loop of Fig. 5.8, with nothing thrown away."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from melonink import textbook
from melonink.errors import InputError
from melonink.limits import MAX_EXPLAIN_RATE
from melonink.textbook import Array, Weights


class Path(NamedTuple):
    """A way through the network: input i, hidden unit h, output j, each counted from 0."""

    i: int
    h: int
    j: int


@dataclass(frozen=True)
class Step:
    """What `textbook` computed for one example, in the book's symbols."""

    net: Weights
    eta: float
    x: Array
    y: Array
    alpha: Array
    b: Array
    beta: Array
    y_hat: Array
    loss_before: float
    g: Array
    e: Array
    delta: Weights
    net_after: Weights
    b_after: Array
    beta_after: Array
    y_hat_after: Array
    loss_after: float

    def path(self, i: int | None = None, h: int | None = None, j: int | None = None) -> Path:
        """The path asked for. What is left open goes to where this step changes the most."""
        for name, index, layer in [("input", i, self.x), ("hidden unit", h, self.b), ("output", j, self.y)]:
            if index is not None and not 0 <= index < len(layer):
                raise InputError(f"There is no {name} {index}; choose one from 0 to {len(layer) - 1}.")
        return Path(
            self._central_ink() if i is None else i,
            int(np.abs(self.e).argmax()) if h is None else h,
            int(self.y.argmax()) if j is None else j,
        )

    def _central_ink(self) -> int:
        """A well inked input from the middle of the picture's ink, rather than from its top edge."""
        inked = np.flatnonzero(self.x >= 0.9 * self.x.max())
        return int(inked[len(inked) // 2])

    def pictures(self, h: int) -> dict[str, Array]:
        """What hidden unit h has for each input: its weight, the term of α_h, and the weight's change."""
        return {"v": self.net.v[:, h], "terms": self.net.v[:, h] * self.x, "delta_v": self.delta.v[:, h]}

    def numbers(self) -> dict[str, float | list[float]]:
        """The value at every unit, and the error before and after, ready for JSON."""
        names = ["x", "y", "alpha", "b", "beta", "y_hat", "g", "e", "b_after", "y_hat_after"]
        layers = {name: getattr(self, name) for name in names}
        layers |= {"theta": self.net.theta, "delta_theta": self.delta.theta}
        layers |= {"gamma": self.net.gamma, "delta_gamma": self.delta.gamma}
        single = {"eta": self.eta, "loss_before": self.loss_before, "loss_after": self.loss_after}
        return {name: values.tolist() for name, values in layers.items()} | single


def take_step(net: Weights, x: Array, y: Array, eta: float) -> Step:
    """Train a copy of `net` on one example; `net` itself stays as it is."""
    _check(eta)
    alpha, b, beta, y_hat = textbook.forward(net, x)
    g, e = textbook.backward(net, b, y_hat, y)
    delta = textbook.changes(x, b, g, e, eta)
    net_after = textbook.update(net, delta)
    _, b_after, beta_after, y_hat_after = textbook.forward(net_after, x)
    return Step(
        net, eta, x, y,
        alpha, b, beta, y_hat, textbook.error(y_hat, y),
        g, e, delta,
        net_after, b_after, beta_after, y_hat_after, textbook.error(y_hat_after, y),
    )  # fmt: skip


def repeat(net: Weights, x: Array, y: Array, etas: Iterable[float]) -> tuple[Weights, list[float]]:
    """A copy of `net` after a step on the same example at each of `etas`, and the error before each step."""
    losses = []
    for eta in etas:
        _check(eta)
        losses.append(textbook.error(textbook.forward(net, x)[-1], y))
        net = textbook.update(net, textbook.bp(net, x, y, eta))
    return net, losses


def _check(eta: float) -> None:
    if not 0 < eta <= MAX_EXPLAIN_RATE:
        raise InputError(
            f"A learning rate of {eta:g} cannot be used; choose one above 0, up to {MAX_EXPLAIN_RATE}."
        )
