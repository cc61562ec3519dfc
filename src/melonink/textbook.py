"""Error backpropagation as Zhou Zhihua's *Machine Learning* has it in Fig. 5.8, with its equation numbers.

d inputs x_i feed q hidden units b_h, which feed l outputs ŷ_j. The thresholds γ_h and θ_j are subtracted.
Explain shows these very lines and their numbers, and the engine is tested against them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Weights(NamedTuple):
    """Everything that a network learns, or a change Δ to all of it."""

    v: Array  # [d][q]  input i to hidden unit h
    gamma: Array  # [q]
    w: Array  # [q][l]  hidden unit h to output j
    theta: Array  # [l]


def start(d: int, q: int, l: int, rng: np.random.Generator, low: float = 0, high: float = 1) -> Weights:
    """Line 1 of Fig. 5.8. Its range (0, 1) suits a few inputs; 784 of them need a small, centered one."""
    return Weights(*(rng.uniform(low, high, shape) for shape in [(d, q), (q,), (q, l), (l,)]))


def f(z: Array) -> Array:
    """The sigmoid. Its derivative is f (1 − f), by 5.9."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-z)))


def forward(net: Weights, x: Array) -> tuple[Array, Array, Array, Array]:
    alpha = x @ net.v  # Fig. 5.7
    b = f(alpha - net.gamma)  # Fig. 5.7
    beta = b @ net.w  # Fig. 5.7
    y_hat = f(beta - net.theta)  # 5.3
    return alpha, b, beta, y_hat


def error(y_hat: Array, y: Array) -> float:
    E_k = np.sum((y_hat - y) ** 2) / 2  # 5.4
    return float(E_k)


def backward(net: Weights, b: Array, y_hat: Array, y: Array) -> tuple[Array, Array]:
    g = y_hat * (1 - y_hat) * (y - y_hat)  # 5.10
    e = b * (1 - b) * (net.w @ g)  # 5.15
    return g, e


def changes(x: Array, b: Array, g: Array, e: Array, eta: float) -> Weights:
    delta_w = eta * np.outer(b, g)  # 5.11
    delta_theta = -eta * g  # 5.12
    delta_v = eta * np.outer(x, e)  # 5.13
    delta_gamma = -eta * e  # 5.14
    return Weights(delta_v, delta_gamma, delta_w, delta_theta)


def update(net: Weights, delta: Weights) -> Weights:
    return Weights(*(old + change for old, change in zip(net, delta, strict=True)))  # 5.5


def bp(net: Weights, x: Array, y: Array, eta: float) -> Weights:
    """The change that one example asks for: lines 4 to 7 of Fig. 5.8."""
    _, b, _, y_hat = forward(net, x)
    g, e = backward(net, b, y_hat, y)
    return changes(x, b, g, e, eta)


def standard_bp(net: Weights, xs: Array, ys: Array, eta: float) -> Weights:
    """One pass that updates after every example (标准BP)."""
    for x, y in zip(xs, ys, strict=True):
        net = update(net, bp(net, x, y, eta))
    return net


def accumulated_bp(net: Weights, xs: Array, ys: Array, eta: float) -> Weights:
    """One pass that updates once, on the mean error 5.16 (累积BP): every example sees the old weights."""
    new = net
    for x, y in zip(xs, ys, strict=True):
        new = update(new, bp(net, x, y, eta / len(xs)))
    return new
