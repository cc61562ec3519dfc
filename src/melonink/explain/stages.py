"""A step written out as the book's equations, first in symbols and then with one path's numbers put in."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from melonink import textbook
from melonink.explain import chain
from melonink.explain.notation import dot, figure, long_sum, operand
from melonink.explain.step import Path, Step

# Each stage's number in the book, its equation, and the function of `textbook` that computes it.
EQUATIONS: dict[str, tuple[str, str, Callable[..., object]]] = {
    "x": ("Fig. 5.7", "x_i = pixel_i / 255", textbook.forward),
    "alpha": ("Fig. 5.7", "α_h = Σ_i v_ih x_i", textbook.forward),
    "b": ("Fig. 5.7", "b_h = f(α_h − γ_h)", textbook.forward),
    "beta": ("Fig. 5.7", "β_j = Σ_h w_hj b_h", textbook.forward),
    "y_hat": ("5.3", "ŷ_j = f(β_j − θ_j)", textbook.forward),
    "E_k": ("5.4", "E_k = ½ Σ_j (ŷ_j − y_j)²", textbook.error),
    "g": ("5.10", "g_j = ŷ_j (1 − ŷ_j)(y_j − ŷ_j)", textbook.backward),
    "e": ("5.15", "e_h = b_h (1 − b_h) Σ_j w_hj g_j", textbook.backward),
    "delta_theta": ("5.12", "Δθ_j = −η g_j", textbook.changes),
    "delta_w": ("5.11", "Δw_hj = η g_j b_h", textbook.changes),
    "delta_gamma": ("5.14", "Δγ_h = −η e_h", textbook.changes),
    "delta_v": ("5.13", "Δv_ih = η e_h x_i", textbook.changes),
    "y_hat_after": ("5.3", "ŷ′_j = f(β′_j − θ′_j)", textbook.update),
}


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    active: bool


@dataclass(frozen=True)
class Stage:
    name: str
    reference: str
    equation: str
    worked: str
    update: str | None  # for a change Δ, the weight that comes of it by 5.5
    source: tuple[Line, ...]


def account(step: Step, path: Path) -> dict[str, Any]:
    """All that can be said about one path, ready for JSON."""
    (_, h, j), net = path, step.net
    return {
        "path": path._asdict(),
        "w": net.w[:, j].tolist(),
        "delta_w": step.delta.w[:, j].tolist(),
        "net_input": {"b": step.alpha[h] - net.gamma[h], "y_hat": step.beta[j] - net.theta[j]},
        "stages": [asdict(stage) for stage in stages(step, path)],
        "chain_w": asdict(chain.through_w(step, path)),
        "chain_v": asdict(chain.through_v(step, path)),
        "routes": [asdict(route) for route in chain.routes(step, h)],
        "other_losses": other_losses(step, j),
    }


def stages(step: Step, path: Path) -> list[Stage]:
    """Everything from x to the new ŷ, in the order in which it is computed."""
    worked, updates = _worked(step, path), _updates(step, path)
    return [
        Stage(name, reference, equation, worked[name], updates.get(name), _source(function, name))
        for name, (reference, equation, function) in EQUATIONS.items()
    ]


def other_losses(step: Step, j: int) -> dict[str, tuple[str, str]]:
    """The factor ∂E_k/∂ŷ_j, and the g_j that follows from it, under the book's loss and under another.

    Cross-entropy on a sigmoid output divides by the very slope that 5.10 multiplies by.
    """
    miss = figure(step.y[j] - step.y_hat[j])
    return {
        "squared": ("∂E_k/∂ŷ_j = ŷ_j − y_j", f"g_j = {figure(step.g[j])}"),
        "cross_entropy": ("∂E_k/∂ŷ_j = [ŷ_j − y_j]/[ŷ_j (1 − ŷ_j)]", f"g_j = y_j − ŷ_j = {miss}"),
    }


def _worked(step: Step, path: Path) -> dict[str, str]:
    """`EQUATIONS` with numbers for symbols."""
    (i, h, j), net, delta = path, step.net, step.delta
    x, b, y, y_hat, eta = map(figure, (step.x[i], step.b[h], step.y[j], step.y_hat[j], step.eta))
    alpha, beta, g, e = figure(step.alpha[h]), figure(step.beta[j]), operand(step.g[j]), operand(step.e[h])
    squares = long_sum(
        (step.y_hat - step.y) ** 2, j, lambda k: f"({figure(step.y_hat[k])} − {figure(step.y[k])})²"
    )
    beta_after, theta_after = figure(step.beta_after[j]), operand(step.net_after.theta[j])
    return {
        "x": f"x_{i} = {figure(step.x[i] * 255)} / 255 = {x}",
        "alpha": f"α_{h} = {dot(net.v[:, h], step.x, i)} = {alpha}",
        "b": f"b_{h} = f({alpha} − {operand(net.gamma[h])}) = {b}",
        "beta": f"β_{j} = {dot(net.w[:, j], step.b, h)} = {beta}",
        "y_hat": f"ŷ_{j} = f({beta} − {operand(net.theta[j])}) = {y_hat}",
        "E_k": f"E_k = ½ [{squares}] = {figure(step.loss_before)}",
        "g": f"g_{j} = {y_hat} × (1 − {y_hat}) × ({y} − {y_hat}) = {figure(step.g[j])}",
        "e": f"e_{h} = {b} × (1 − {b}) × [{dot(net.w[h], step.g, j)}] = {figure(step.e[h])}",
        "delta_theta": f"Δθ_{j} = −{eta} × {g} = {figure(delta.theta[j])}",
        "delta_w": f"Δw_{h},{j} = {eta} × {g} × {b} = {figure(delta.w[h, j])}",
        "delta_gamma": f"Δγ_{h} = −{eta} × {e} = {figure(delta.gamma[h])}",
        "delta_v": f"Δv_{i},{h} = {eta} × {e} × {x} = {figure(delta.v[i, h])}",
        "y_hat_after": f"ŷ′_{j} = f({beta_after} − {theta_after}) = {figure(step.y_hat_after[j])}",
    }


def _updates(step: Step, path: Path) -> dict[str, str]:
    """A change is small beside its weight, so these sums have more digits."""
    i, h, j = path
    updates = {}
    places = {"theta": ("θ", j), "w": ("w", h, j), "gamma": ("γ", h), "v": ("v", i, h)}
    for name, (symbol, *index) in places.items():
        old, change, new = (getattr(part, name)[*index] for part in (step.net, step.delta, step.net_after))
        place = ",".join(map(str, index))
        updates[f"delta_{name}"] = (
            f"{symbol}′_{place} = {figure(old, 6)} + {operand(change)} = {figure(new, 6)}"
        )
    return updates


@cache
def _source(function: Callable[..., object], name: str) -> tuple[Line, ...]:
    """The function as it stands in textbook.py. The line that sets `name` is marked, or else the first."""
    lines, first = inspect.getsourcelines(function)
    marked = next((line for line in lines if line.lstrip().startswith(f"{name} =")), lines[0])
    return tuple(Line(number, line.rstrip(), line == marked) for number, line in enumerate(lines, first))
