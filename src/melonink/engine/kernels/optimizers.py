"""The optimizers. Each moves the rows `begin:end` of a tensor w by the gradient g that waits in the job.

η is the learning rate and λ the weight decay.
"""

import math
from dataclasses import dataclass

from melonink.engine.jit import LANES
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.plan import Plan, Source, floats
from melonink.engine.kernels.record import Floats
from melonink.engine.kernels.vector import load, sqrt, store

EPSILON = 1e-8
BETA_1, BETA_2 = 0.9, 0.999  # Adam's
RHO = 0.9  # RMSProp's


@dataclass(frozen=True)
class Tensor:
    values: Floats
    gradient: Floats
    first: Floats
    """The last step, or Adam's mean gradient."""
    second: Floats
    """The mean squared gradient."""
    pitch: int
    rate: float
    """A multiplier of the batch's."""
    decay: float
    momentum: float


@Operation
def sgd(tensor: Tensor, batch: Batch, job: Job, begin: int, end: int) -> None:
    """w ← w − η (g + λ w)"""
    rate, start = batch.rate * tensor.rate, begin * tensor.pitch
    for i in range(start, end * tensor.pitch, LANES):
        w, g = load(tensor.values, i), load(job.gradient, i - start)
        store(tensor.values, i, w - rate * (g + tensor.decay * w))


@Operation
def momentum(tensor: Tensor, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Δ ← μ Δ − η (g + λ w);  w ← w + Δ  (Rumelhart, Hinton and Williams, 1986)"""
    rate, start = batch.rate * tensor.rate, begin * tensor.pitch
    for i in range(start, end * tensor.pitch, LANES):
        w, g = load(tensor.values, i), load(job.gradient, i - start)
        step = tensor.momentum * load(tensor.first, i) - rate * (g + tensor.decay * w)
        store(tensor.first, i, step)
        store(tensor.values, i, w + step)


@Operation
def rmsprop(tensor: Tensor, batch: Batch, job: Job, begin: int, end: int) -> None:
    """v ← ρ v + (1 − ρ) g²;  w ← w − η (g / (√v + ε) + λ w)  (Tieleman and Hinton, 2012)"""
    rate, start = batch.rate * tensor.rate, begin * tensor.pitch
    for i in range(start, end * tensor.pitch, LANES):
        w, g = load(tensor.values, i), load(job.gradient, i - start)
        v = RHO * load(tensor.second, i) + (1 - RHO) * g * g
        store(tensor.second, i, v)
        store(tensor.values, i, w - rate * (g / (sqrt(v) + EPSILON) + tensor.decay * w))


@Operation
def adam(tensor: Tensor, batch: Batch, job: Job, begin: int, end: int) -> None:
    """m ← β₁ m + (1 − β₁) g;  v ← β₂ v + (1 − β₂) g²;  w ← w − η (m̂ / (√v̂ + ε) + λ w)  (Kingma and Ba, 2015)

    m and v start at zero, which m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) make up for.
    """
    rate, start = batch.rate * tensor.rate, begin * tensor.pitch
    root = math.sqrt(1 - BETA_2 ** float(batch.age))
    speed = rate * root / (1 - BETA_1 ** float(batch.age))
    for i in range(start, end * tensor.pitch, LANES):
        w, g = load(tensor.values, i), load(job.gradient, i - start)
        m = BETA_1 * load(tensor.first, i) + (1 - BETA_1) * g
        v = BETA_2 * load(tensor.second, i) + (1 - BETA_2) * g * g
        store(tensor.first, i, m)
        store(tensor.second, i, v)
        store(tensor.values, i, w - speed * m / (sqrt(v) + EPSILON * root) - rate * tensor.decay * w)


OPERATIONS = {"sgd": sgd, "momentum": momentum, "rmsprop": rmsprop, "adam": adam}


@Operation
def keep_gradient(tensor: Tensor, batch: Batch, job: Job, begin: int, end: int) -> None:
    """Sum the gradient over the batches of a step, both in the tensor and in the job."""
    start = begin * tensor.pitch
    for i in range(start, end * tensor.pitch, LANES):
        g = load(job.gradient, i - start)
        if not batch.step_begins:
            g += load(tensor.gradient, i)
        store(tensor.gradient, i, g)
        store(job.gradient, i - start, g)


def add_tensor(plan: Plan, source: Source, name: str, pitch: int, learns: bool = True) -> Tensor:
    """Copy a tensor into the plan as rows of `pitch` floats, with room for what the optimizer remembers.

    Weights get one more row, of zeros, for the inputs that only fill up a vector.
    """
    given, optimizer = source.tensors[name], plan.optimizer if learns else None
    size = math.prod(given.shape[:-1]) * pitch
    values = floats(size + pitch * (name == "weight"))
    gradient, first, second = (floats(values.size if optimizer else 0) for _ in range(3))

    def view(flat: Floats) -> Floats:
        return flat[:size].reshape(*given.shape[:-1], pitch)[..., : given.shape[-1]]

    view(values)[...] = given
    plan.tensors[source.prefix + name] = view(values)
    if optimizer is None:
        return Tensor(values, gradient, first, second, pitch, 0, 0, 0)
    plan.gradients[source.prefix + name] = view(gradient)
    plan.moments |= {
        f"{source.prefix}{name}.first": view(first),
        f"{source.prefix}{name}.second": view(second),
    }
    decay = optimizer.weight_decay if name == "weight" else 0
    has_momentum = optimizer.name == "momentum" and (name == "weight" or optimizer.bias_momentum)
    return Tensor(
        values, gradient, first, second, pitch, source.rate, decay, optimizer.momentum * has_momentum
    )


def add_update(plan: Plan, gradient: Call, tensor: Tensor, *afterwards: Call) -> None:
    """Have the optimizer move the rows of `tensor` for which the call `gradient` leaves the gradient."""
    assert plan.optimizer and gradient.rows
    plan.reserve(gradient=len(gradient.rows) * tensor.pitch)
    keep = Call(keep_gradient, tensor, gradient.rows, When.ALWAYS if plan.accumulates else When.JOB_ENDS)
    step = Call(OPERATIONS[plan.optimizer.name], tensor, gradient.rows, When.STEP_ENDS)
    plan.updates.append([gradient, keep, step, *afterwards])
