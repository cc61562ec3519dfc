"""The losses. Each turns the output layer's values z into probabilities, a loss and the first deltas, ∂loss/∂z."""

import math
from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation
from melonink.engine.kernels.plan import Plan, Signal, floats
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import at, put


@dataclass(frozen=True)
class Output:
    z: Floats
    deltas: Floats
    stride: int
    classes: int
    labels: Ints  # -1 is "none of the classes"
    probabilities: Floats  # [example][class]
    rejections: Floats
    losses: Floats
    answers: Ints


@Operation
def cross_entropy(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    """ŷ = softmax(z),   E = −ln ŷ[label],   ∂E/∂z = ŷ − y"""
    for n in range(begin, end):
        z, y_hat, label = out.z[n * out.stride :], out.probabilities[n * out.classes :], at(out.labels, n)
        top, total = at(z, _choose(out, n)), np.float32(0)
        for j in range(out.classes):
            put(y_hat, j, math.exp(max(at(z, j) - top, np.float32(-40))))  # any less would end up denormal
            total += at(y_hat, j)
        for j in range(out.classes):
            put(y_hat, j, at(y_hat, j) / total)
            put(out.deltas, n * out.stride + j, (at(y_hat, j) - (j == label)) * batch.share)
        put(out.losses, n, math.log(total) + top - at(z, max(label, 0)))


@Operation
def squared(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    """ŷ = sigmoid(z) (5.3),   E = ½ Σ (ŷ − y)² (5.4),   ∂E/∂z = ŷ (1 − ŷ)(ŷ − y), which is −g (5.10)

    The probabilities are ŷ / Σ ŷ: a softmax over ten sigmoids could never exceed 0.23.
    """
    for n in range(begin, end):
        z, shares, label = out.z[n * out.stride :], out.probabilities[n * out.classes :], at(out.labels, n)
        lift = max(-20 - at(z, _choose(out, n)), 0)  # keeps the shares of outputs that are all but zero
        loss = total = 0.0
        for j in range(out.classes):
            y_hat = _sigmoid(at(z, j))
            error = y_hat - (j == label)
            loss += error * error / 2
            put(out.deltas, n * out.stride + j, y_hat * (1 - y_hat) * error * batch.share)
            put(shares, j, _sigmoid(np.float32(at(z, j) + lift)) if lift else y_hat)
            total += at(shares, j)
        for j in range(out.classes):
            put(shares, j, at(shares, j) / total)
        put(out.losses, n, loss)


OPERATIONS = {"cross-entropy": cross_entropy, "squared": squared}


@Operation
def reject(out: Output, batch: Batch, job: Job, begin: int, end: int) -> None:
    """One more output, r = sigmoid(z), says "none of the classes". Its loss is −ln r for those, else −ln(1 − r).

    Such an example teaches the classes nothing.
    """
    for n in range(begin, end):
        z, none = at(out.z, n * out.stride + out.classes), at(out.labels, n) < 0
        if none:
            put(out.losses, n, 0)
            for j in range(out.classes):
                put(out.deltas, n * out.stride + j, 0)
        against = -z if none else z
        put(out.losses, n, at(out.losses, n) + max(against, 0) + math.log1p(math.exp(-abs(against))))
        put(out.rejections, n, _sigmoid(z))
        put(out.deltas, n * out.stride + out.classes, (at(out.rejections, n) - none) * batch.share)
        if z > 0:
            put(out.answers, n, -1)


@inner
def _choose(out: Output, n: int) -> int:
    """Note the class with the largest z as the answer."""
    best = 0
    for j in range(out.classes):
        if at(out.z, n * out.stride + j) > at(out.z, n * out.stride + best):
            best = j
    put(out.answers, n, best)
    return best


@inner
def _sigmoid(z: np.float32) -> float:
    return 1 / (1 + math.exp(min(-z, np.float32(40))))


def add_loss(plan: Plan, loss: str, classes: int, z: Signal) -> Output:
    out = Output(
        z=z.values,
        deltas=z.deltas if z.wants_deltas else floats(z.values.size),
        stride=z.stride,
        classes=classes,
        labels=np.zeros(plan.capacity, np.int32),
        probabilities=floats(plan.capacity * classes),
        rejections=floats(plan.capacity),
        losses=floats(plan.capacity),
        answers=np.zeros(plan.capacity, np.int32),
    )
    plan.forward.append(Call(OPERATIONS[loss], out))
    if z.shape[0] > classes:
        plan.forward.append(Call(reject, out))
    return out
