"""Every number of a network with two inputs and one output, and its answer all over the plane."""

from typing import Any

import numpy as np

from melonink import explain, textbook
from melonink.textbook import Array, Weights
from melonink.training import Examples

SIDE = 64


def extent(points: Examples) -> Array:
    """(low, high) for each axis: the points, and a margin around them."""
    low, high = points.inputs.min(axis=0), points.inputs.max(axis=0)
    return np.column_stack([low - 0.2 * (high - low), high + 0.2 * (high - low)])


def targets(points: Examples) -> Array:
    """y for each point."""
    return np.where(points.labels[:, None] == 0, 1.0, 0.0)


def describe(points: Examples) -> dict[str, Any]:
    return {"extent": extent(points).tolist(), "x": points.inputs.tolist(), "y": targets(points).tolist()}


def landscape(net: Weights, points: Examples) -> Array:
    """ŷ at the centers of SIDE × SIDE cells, as a picture: x₁ grows to the right and x₂ upwards."""
    x1, x2 = (low + (np.arange(SIDE) + 0.5) * (high - low) / SIDE for low, high in extent(points))
    *_, y_hat = textbook.forward(net, np.dstack(np.meshgrid(x1, x2[::-1])))
    return y_hat[..., 0]


def boundary(y_hat: Array) -> Array:
    """Where ŷ passes ½ between neighbouring cells, as shares of the picture's width and height."""

    def along_rows(above: Array) -> Array:
        row, column = np.nonzero((above[:, :-1] > 0) != (above[:, 1:] > 0))
        left, right = above[row, column], above[row, column + 1]
        return np.column_stack([column + left / (left - right), row])

    return (np.vstack([along_rows(y_hat - 0.5), along_rows(y_hat.T - 0.5)[:, ::-1]]) + 0.5) / SIDE


def numbers(net: Weights, points: Examples, eta: float) -> dict[str, Any]:
    """The weights, and for each point the step that it would ask for."""
    steps = [explain.take_step(net, x, y, eta) for x, y in zip(points.inputs, targets(points), strict=True)]
    return {
        "v": net.v.tolist(),
        "w": net.w.tolist(),
        "steps": [
            step.numbers() | {"delta_v": step.delta.v.tolist(), "delta_w": step.delta.w.tolist()}
            for step in steps
        ],
    }
