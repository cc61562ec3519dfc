"""Turns a list of layers into a plan: which kernels run, on which buffers."""

import math
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

from melonink.engine.architecture import Architecture
from melonink.engine.kernels import conv_ink, online
from melonink.engine.kernels.activation import add_activation
from melonink.engine.kernels.batchnorm import add_batchnorm
from melonink.engine.kernels.conv import add_conv
from melonink.engine.kernels.conv_pool import add_conv_pool
from melonink.engine.kernels.dense import add_dense
from melonink.engine.kernels.dropout import add_dropout
from melonink.engine.kernels.plan import Plan, Signal, Source, whole_vectors
from melonink.engine.kernels.pool import add_pool
from melonink.engine.kernels.record import Floats
from melonink.engine.kernels.spread import add_widening
from melonink.engine.layers import Activation, BatchNorm, Conv, Dense, Dropout, Layer, Pool

ADD: dict[type[Layer], Callable[[Plan, Any, Source, Signal], Signal]] = {
    Dense: add_dense,
    Conv: add_conv,
    Pool: add_pool,
    BatchNorm: add_batchnorm,
    Dropout: add_dropout,
    Activation: add_activation,
}


def wire(
    plan: Plan,
    architecture: Architecture,
    tensors: Mapping[str, Floats],
    depth: int | None = None,
    input_deltas: bool = False,
) -> tuple[Signal, Signal]:
    """Add the first `depth` layers, or all, and return what goes into them and what comes out."""
    shape = architecture.input_shapes[0]
    first = x = plan.signal(shape, 1 if len(shape) == 3 else whole_vectors(shape[0]), input_deltas)
    waiting = list(zip(architecture.layers, _sources(plan, architecture, tensors), strict=True))[:depth]
    while waiting:
        layer, source = waiting.pop(0)
        if isinstance(layer, Pool | BatchNorm) and x.pitch == 1:  # these work on vectors of channels
            x = add_widening(plan, x)
        # Every activation rises with its input, so pooling before it gives the same as pooling after it.
        between = len(list(takewhile(lambda entry: isinstance(entry[0], Activation), waiting)))
        following = waiting[between][0] if between < len(waiting) else None
        if isinstance(layer, Conv) and isinstance(following, Pool):
            del waiting[between]
            add = conv_ink.add_conv_ink if conv_ink.applies(x) else add_conv_pool
            x = add(plan, layer, following, source, x)
        elif isinstance(layer, Conv) and conv_ink.applies(x):
            x = conv_ink.add_conv_ink(plan, layer, Pool(1), source, x)
        elif isinstance(layer, Activation) and isinstance(following, Pool):
            waiting[: between + 1] = [waiting[between], (layer, source), *waiting[:between]]
        elif isinstance(layer, Dense) and online.applies(plan, x):
            x = online.add_online(plan, layer, source, x)
        else:
            x = ADD[type(layer)](plan, layer, source, x)
    return first, x


def floats_an_example(architecture: Architecture) -> int:
    """About how much room one example takes in a plan's buffers."""
    shapes = (architecture.input_shape, *architecture.shapes)
    return sum(math.prod(shape[:-1]) * whole_vectors(shape[-1]) for shape in shapes)


def _sources(plan: Plan, architecture: Architecture, tensors: Mapping[str, Floats]) -> list[Source]:
    """A layer with no rate of its own, such as batch norm, shares that of the weights before it."""
    rates = dict(
        zip(architecture.weighted, plan.optimizer.layer_rates if plan.optimizer else (), strict=False)
    )
    sources, rate = [], 1.0
    for index in range(len(architecture.layers)):
        prefix, rate = f"{index}.", rates.get(index, rate)
        mine = {
            name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)
        }
        sources.append(Source(prefix, mine, rate))
    return sources
