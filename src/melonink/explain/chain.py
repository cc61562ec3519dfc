"""A single weight's gradient, factor by factor, and the same gradient measured without any calculus."""

from dataclasses import dataclass
from math import prod

from melonink import textbook
from melonink.explain.step import Path, Step

NUDGE = 1e-4


@dataclass(frozen=True)
class Factor:
    derivative: str
    formula: str
    value: float


@dataclass(frozen=True)
class Chain:
    """`product` of the `factors` is ∂E_k/∂weight, and `measured` is its central difference."""

    weight: str
    factors: tuple[Factor, ...]
    product: float
    measured: float
    gap: float
    nudge: float = NUDGE


@dataclass(frozen=True)
class Route:
    """One of the l ways from a hidden unit to the error: `share` = ∂E_k/∂β_j · w_hj."""

    w: float
    share: float


def through_w(step: Step, path: Path) -> Chain:
    """Equation 5.7: w_hj moves β_j, which moves ŷ_j, which moves the error."""
    _, h, j = path
    y_hat = step.y_hat[j]
    factors = (
        Factor("∂E_k/∂ŷ_j", "ŷ_j − y_j", y_hat - step.y[j]),
        Factor("∂ŷ_j/∂β_j", "ŷ_j (1 − ŷ_j)", y_hat * (1 - y_hat)),
        Factor("∂β_j/∂w_hj", "b_h", step.b[h]),
    )
    return _chain("w_hj", factors, _measure(step, "w", (h, j)))


def through_v(step: Step, path: Path) -> Chain:
    """v_ih moves α_h, which moves b_h, which moves the error by way of every output."""
    i, h, _ = path
    factors = (
        Factor("∂E_k/∂b_h", "Σ_j ∂E_k/∂β_j w_hj", sum(route.share for route in routes(step, h))),
        Factor("∂b_h/∂α_h", "b_h (1 − b_h)", step.b[h] * (1 - step.b[h])),
        Factor("∂α_h/∂v_ih", "x_i", step.x[i]),
    )
    return _chain("v_ih", factors, _measure(step, "v", (i, h)))


def routes(step: Step, h: int) -> list[Route]:
    """The terms of the sum in 5.15. By its definition in 5.10, g_j is −∂E_k/∂β_j."""
    return [Route(w, -g * w) for g, w in zip(step.g, step.net.w[h], strict=True)]


def _chain(weight: str, factors: tuple[Factor, ...], measured: float) -> Chain:
    product = prod(factor.value for factor in factors)
    return Chain(weight, factors, product, measured, gap=abs(product - measured))


def _measure(step: Step, name: str, index: tuple[int, int]) -> float:
    """Move one weight a little each way, run the network forward, and see how the error moves."""

    def outputs_with(nudge: float) -> textbook.Array:
        weights = getattr(step.net, name).copy()
        weights[index] += nudge
        return textbook.forward(step.net._replace(**{name: weights}), step.x)[-1]

    # Output by output, or a tiny difference at one would be rounded away beside a large error at another.
    outputs = zip(outputs_with(NUDGE), outputs_with(-NUDGE), step.y, strict=True)
    return sum(textbook.error(up, y) - textbook.error(down, y) for up, down, y in outputs) / (2 * NUDGE)
