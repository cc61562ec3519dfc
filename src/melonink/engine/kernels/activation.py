"""The activation functions. Each derivative is written in terms of the output y, as the book's 5.9 is."""

import math
from dataclasses import dataclass, replace

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, Source
from melonink.engine.kernels.record import Floats
from melonink.engine.kernels.vector import Vector, floor, load, power_of_two, store, where
from melonink.engine.layers import Activation


@dataclass(frozen=True)
class Elementwise:
    x: Floats
    x_deltas: Floats
    y: Floats
    deltas: Floats
    stride: int


@Operation
def relu(layer: Elementwise, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        x = load(layer.x, i)
        store(layer.y, i, where(x < 0, 0, x))


@Operation
def relu_backward(layer: Elementwise, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        store(layer.x_deltas, i, where(load(layer.y, i) > 0, load(layer.deltas, i), 0))


@Operation
def sigmoid(layer: Elementwise, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        store(layer.y, i, logistic(load(layer.x, i)))


@Operation
def sigmoid_backward(layer: Elementwise, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        y = load(layer.y, i)
        store(layer.x_deltas, i, y * (1 - y) * load(layer.deltas, i))


@Operation
def tanh(layer: Elementwise, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        store(layer.y, i, 1 - 2 / (1 + exp(2 * load(layer.x, i))))


@Operation
def tanh_backward(layer: Elementwise, batch: Batch, job: Job, begin: int, end: int) -> None:
    for i in range(begin * layer.stride, end * layer.stride, LANES):
        y = load(layer.y, i)
        store(layer.x_deltas, i, (1 - y * y) * load(layer.deltas, i))


OPERATIONS = {
    "relu": (relu, relu_backward),
    "sigmoid": (sigmoid, sigmoid_backward),
    "tanh": (tanh, tanh_backward),
}


@inner
def logistic(x: Vector) -> Vector:
    return 1 / (1 + exp(0 - x))


@inner
def exp(x: Vector) -> Vector:
    """eˣ = 2ᵏ eʳ, where k keeps r small and Taylor's series short. Beyond ±30, a unit is saturated."""
    x = where(x > 30, 30, where(x < -30, -30, x))
    k = floor(x * (1 / math.log(2)) + 0.5)
    r = x - k * math.log(2)
    return power_of_two(k) * (
        1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r / 720)))))
    )


def output_like(plan: Plan, x: Signal) -> Signal:
    """Where an elementwise layer writes: over its input if it may, which is still in the cache."""
    return x if x.disposable else plan.signal(x.shape, x.pitch, x.wants_deltas)


def add_activation(plan: Plan, layer: Activation, source: Source, x: Signal) -> Signal:
    y = replace(output_like(plan, x), disposable=False)
    buffers = Elementwise(x.values, x.deltas, y.values, y.deltas, x.stride)
    forward, backward = OPERATIONS[layer.name]
    plan.forward.append(Call(forward, buffers))
    if x.wants_deltas:
        plan.add_backward(Call(backward, buffers))
    return y
