"""The shape of a network, checked before anything is allocated."""

import math
from dataclasses import dataclass
from functools import cached_property

from melonink.engine.layers import Conv, Dense, Layer, Shape
from melonink.errors import InputError
from melonink.limits import MAX_ACTIVATIONS, MAX_LAYERS, MAX_PARAMETERS

LOSSES = ("cross-entropy", "squared")


@dataclass(frozen=True)
class Architecture:
    input_shape: Shape
    """(height, width) for pictures, (features,) for rows of a table."""
    hidden: tuple[Layer, ...]
    classes: int
    loss: str = "cross-entropy"
    """On softmax outputs; "squared" is the book's 5.4, on sigmoid outputs."""
    rejects: bool = False
    """Whether one more output scores "none of the classes"."""

    def __post_init__(self) -> None:
        if self.loss not in LOSSES:
            raise InputError(f"The loss {self.loss!r} is unknown: use {' or '.join(LOSSES)}.")
        if len(self.input_shape) not in (1, 2) or min(*self.input_shape, self.classes) < 1:
            raise InputError(f"No network maps inputs of shape {self.input_shape} to {self.classes} classes.")
        _within(len(self.hidden), MAX_LAYERS, "layers")
        _within(sum(self.parameter_counts), MAX_PARAMETERS, "parameters")
        _within(sum(map(_activations, self.layers, self.input_shapes)), MAX_ACTIVATIONS, "values an example")

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        return (*self.hidden, Dense(self.classes + self.rejects))

    @cached_property
    def input_shapes(self) -> tuple[Shape, ...]:
        """The shape that each layer is given."""
        shapes = [(*self.input_shape, 1) if len(self.input_shape) == 2 else self.input_shape]
        for number, layer in enumerate(self.hidden, 1):
            try:
                shapes.append(layer.output_shape(shapes[-1]))
            except InputError as reason:
                given = "×".join(map(str, shapes[-1]))
                raise InputError(f"Layer {number}, {layer}, is given {given} values, but {reason}.") from None
        return tuple(shapes)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """The shape of each layer's output."""
        return (*self.input_shapes[1:], (self.classes + self.rejects,))

    @property
    def tensor_shapes(self) -> dict[str, Shape]:
        """Every tensor by its name, such as "0.weight", which starts with its layer's index."""
        return {
            f"{index}.{name}": shape
            for index, tensors in enumerate(self._layer_tensors)
            for name, shape in tensors.items()
        }

    @property
    def parameter_counts(self) -> tuple[int, ...]:
        """The numbers that each layer stores."""
        return tuple(sum(map(math.prod, tensors.values())) for tensors in self._layer_tensors)

    @property
    def weighted(self) -> tuple[int, ...]:
        """The indices of the dense and convolutional layers."""
        return tuple(index for index, tensors in enumerate(self._layer_tensors) if "weight" in tensors)

    @property
    def multiply_adds(self) -> int:
        """The work of one example's forward pass."""
        return sum(math.prod(self.shapes[i][:-1]) * self.parameter_counts[i] for i in self.weighted)

    @cached_property
    def _layer_tensors(self) -> list[dict[str, Shape]]:
        return [
            layer.tensor_shapes(shape) for layer, shape in zip(self.layers, self.input_shapes, strict=True)
        ]


def _activations(layer: Layer, shape: Shape) -> int:
    margin = layer.size - 1 if isinstance(layer, Conv) and layer.same else 0
    return math.prod(side + margin for side in shape[:-1]) * shape[-1]


def _within(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"The network has {count:,} {things} and the limit is {limit:,}: make it smaller.")
