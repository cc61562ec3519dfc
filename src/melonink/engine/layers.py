"""The kinds of layer, and the words that name them in a spec such as `conv:16:5 pool relu dense:128 relu`.

A layer here says what it is: the shape of its output and of its tensors. `kernels` says how it is computed.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import final

from melonink.errors import InputError

Shape = tuple[int, ...]
"""(height, width, channels) for pictures and feature maps, (units,) for anything else."""


class Layer(ABC):
    @abstractmethod
    def __str__(self) -> str:
        """The layer's word in a spec."""

    def output_shape(self, shape: Shape) -> Shape:
        """Raises InputError, with the reason alone, if the layer cannot take this shape."""
        return shape

    def tensor_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {}


@final
@dataclass(frozen=True)
class Dense(Layer):
    units: int

    def __str__(self) -> str:
        return f"dense:{self.units}"

    def output_shape(self, shape: Shape) -> Shape:
        return (self.units,)

    def tensor_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weight": (math.prod(shape), self.units), "bias": (self.units,)}


@final
@dataclass(frozen=True)
class Conv(Layer):
    channels: int
    size: int
    same: bool = False
    """Pad with zeros so that the output is as large as the input. An odd margin goes below and right."""

    def __str__(self) -> str:
        return f"conv:{self.channels}:{self.size}" + (":same" if self.same else "")

    def output_shape(self, shape: Shape) -> Shape:
        lost = 0 if self.same else self.size - 1
        height, width, _ = _picture(shape, at_least=lost + 1)
        return (height - lost, width - lost, self.channels)

    def tensor_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weight": (self.size, self.size, shape[-1], self.channels), "bias": (self.channels,)}


@final
@dataclass(frozen=True)
class Pool(Layer):
    """The maximum of each window. An edge too narrow for a window is dropped."""

    size: int = 2

    def __str__(self) -> str:
        return "pool" if self.size == 2 else f"pool:{self.size}"

    def output_shape(self, shape: Shape) -> Shape:
        height, width, channels = _picture(shape, at_least=self.size)
        return (height // self.size, width // self.size, channels)


@final
@dataclass(frozen=True)
class BatchNorm(Layer):
    EPSILON = 1e-5

    def __str__(self) -> str:
        return "batchnorm"

    def tensor_shapes(self, shape: Shape) -> dict[str, Shape]:
        return dict.fromkeys(("scale", "shift", "mean", "variance"), shape[-1:])


@final
@dataclass(frozen=True)
class Dropout(Layer):
    rate: float

    def __str__(self) -> str:
        return f"dropout:{self.rate}"

    def output_shape(self, shape: Shape) -> Shape:
        if not 0 <= self.rate < 1:
            raise InputError("it would drop every unit, so use a rate below 1")
        return shape


@final
@dataclass(frozen=True)
class Activation(Layer):
    name: str

    def __str__(self) -> str:
        return self.name


def _picture(shape: Shape, at_least: int) -> Shape:
    if len(shape) != 3:
        raise InputError("it needs a picture, so it must come before any dense layer")
    if min(shape[:2]) < at_least:
        raise InputError(f"it needs at least {at_least}×{at_least}, so use a smaller window or less pooling")
    return shape


_COUNT = "([1-9][0-9]{0,17})"
_NUMBER = r"([0-9]{0,9}\.?[0-9]{1,30}(?:e-[0-9]+)?)"
_WORDS: dict[str, tuple[str, Callable[..., Layer], str]] = {
    # name: the pattern of what follows it, what makes the layer of the matched groups, the form in words
    "dense": (f":{_COUNT}", lambda units: Dense(int(units)), "dense:UNITS, such as dense:64"),
    "conv": (
        f":{_COUNT}:{_COUNT}(?::(same|valid))?",
        lambda channels, size, padding: Conv(int(channels), int(size), padding == "same"),
        "conv:CHANNELS:SIZE, such as conv:16:5 or conv:32:3:same",
    ),
    "pool": (f"(?::{_COUNT})?", lambda size: Pool(int(size or 2)), "pool or pool:SIZE, such as pool:3"),
    "batchnorm": ("", BatchNorm, "batchnorm alone"),
    "dropout": (f":{_NUMBER}", lambda rate: Dropout(float(rate)), "dropout:RATE, such as dropout:0.2"),
    "relu": ("", lambda: Activation("relu"), "relu alone"),
    "sigmoid": ("", lambda: Activation("sigmoid"), "sigmoid alone"),
    "tanh": ("", lambda: Activation("tanh"), "tanh alone"),
}


def parse_layers(spec: str) -> tuple[Layer, ...]:
    """The layers that a spec names. Spaces or commas part its words, as either keyboard types them."""
    words = re.findall(r"[^\s,，]+", spec.lower().replace("：", ":"))
    return tuple(_parse_word(word, number) for number, word in enumerate(words, 1))


def format_layers(layers: Iterable[Layer]) -> str:
    return " ".join(map(str, layers))


def _parse_word(word: str, number: int) -> Layer:
    name = word.partition(":")[0]
    if name not in _WORDS:
        raise InputError(f"Layer {number}, {word[:40]!r}, is unknown: use {', '.join(_WORDS)}.")
    pattern, make, form = _WORDS[name]
    if not (match := re.fullmatch(name + pattern, word)):
        raise InputError(f"Layer {number}, {word[:40]!r}, cannot be read: write {form}.")
    return make(*match.groups())
