"""The losses. Each turns the last layer's values z into probabilities, a loss and the deltas ∂loss/∂z."""

import math
from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.activation import exp, logistic
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, floats
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.shuffles import lanes, total
from melonink.engine.kernels.vector import at, load, put, store, where, zeros


@dataclass(frozen=True)
class Output:
    z: Floats
    deltas: Floats
    stride: int
    classes: int
    labels: Ints  # -1 is "none of the classes"
    probabilities: Floats  # laid out as z is
    rejections: Floats
    losses: Floats
    answers: Ints


@Operation
def cross_entropy(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    """ŷ = softmax(z),   E = −ln ŷ[label],   ∂E/∂z = ŷ − y"""
    for n in range(begin, end):
        row, label = n * out.stride, at(out.labels, n)
        top = at(out.z, row + _choose(out, n))
        for j in range(0, out.classes, LANES):
            store(out.probabilities, row + j, exp(load(out.z, row + j) - top))
        put(out.losses, n, math.log(_normalize(out, row)) + top - at(out.z, row + max(label, 0)))
        for j in range(0, out.classes, LANES):
            y_hat, y = load(out.probabilities, row + j), lanes() + j == label
            store(out.deltas, row + j, (y_hat - y) * batch.share)


@Operation
def squared(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    """ŷ = sigmoid(z) (5.3),   E = ½ Σ (ŷ − y)² (5.4),   ∂E/∂z = ŷ (1 − ŷ)(ŷ − y), which is −g (5.10)

    The probabilities are ŷ / Σ ŷ: a softmax over ten sigmoids could never exceed 0.23.
    """
    for n in range(begin, end):
        row, squares = n * out.stride, zeros()
        lift = max(-15 - at(out.z, row + _choose(out, n)), 0)  # keeps the shares of outputs all but zero
        for j in range(0, out.classes, LANES):
            z, y = load(out.z, row + j), lanes() + j == at(out.labels, n)
            y_hat = logistic(z)
            error = where(lanes() + j < out.classes, y_hat - y, 0)
            squares += error * error
            store(out.deltas, row + j, y_hat * (1 - y_hat) * error * batch.share)
            store(out.probabilities, row + j, logistic(z + lift) if lift else y_hat)
        put(out.losses, n, total(squares) / 2)
        _normalize(out, row)


OPERATIONS = {"cross-entropy": cross_entropy, "squared": squared}


@Operation
def reject(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    """One more output, r = sigmoid(z), says "none of the classes".

    Its loss is −ln r for such an example, which teaches the classes nothing, and −ln(1 − r) for any other.
    """
    for n in range(begin, end):
        z, none = at(out.z, n * out.stride + out.classes), at(out.labels, n) < 0
        if none:
            put(out.losses, n, 0)
            for j in range(out.classes):
                put(out.deltas, n * out.stride + j, 0)
        against = -z if none else z
        put(out.losses, n, at(out.losses, n) + max(against, 0) + math.log1p(math.exp(-abs(against))))
        put(out.rejections, n, 1 / (1 + math.exp(min(-z, 40))))
        put(out.deltas, n * out.stride + out.classes, (at(out.rejections, n) - none) * batch.share)
        if z > 0:
            put(out.answers, n, -1)


@inner
def _choose(out: Output, n: int) -> int:
    """Note the class with the largest z as the answer."""
    best, top = 0, at(out.z, n * out.stride)
    for j in range(1, out.classes):
        z = at(out.z, n * out.stride + j)
        best, top = j if z > top else best, max(top, z)
    put(out.answers, n, best)
    return best


@inner
def _normalize(out: Output, row: int) -> float:
    """Divide a row of probabilities by its sum, which is returned."""
    sums = zeros()
    for j in range(0, out.classes, LANES):
        sums += where(lanes() + j < out.classes, load(out.probabilities, row + j), 0)
    for j in range(0, out.classes, LANES):
        shares = load(out.probabilities, row + j) / total(sums)
        store(out.probabilities, row + j, where(lanes() + j < out.classes, shares, 0))
    return float(total(sums))


def add_loss(plan: Plan, loss: str, classes: int, z: Signal) -> Output:
    out = Output(
        z=z.values,
        deltas=z.deltas if z.wants_deltas else floats(z.values.size),
        stride=z.stride,
        classes=classes,
        labels=np.zeros(plan.capacity, np.int32),
        probabilities=floats(plan.capacity * z.stride),
        rejections=floats(plan.capacity),
        losses=floats(plan.capacity),
        answers=np.zeros(plan.capacity, np.int32),
    )
    plan.forward.append(Call(OPERATIONS[loss], out))
    if z.shape[0] > classes:
        plan.forward.append(Call(reject, out))
    return out
