"""A network: an architecture with its numbers, ready to recognize."""

import math
from collections import defaultdict
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from melonink.engine.architecture import Architecture
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.layers import Activation, Conv, Dense
from melonink.engine.passes import Backward, Forward
from melonink.engine.wiring import floats_an_example
from melonink.errors import InputError
from melonink.threads import in_parallel


class Scores(NamedTuple):
    probabilities: Floats
    rejection: Floats
    """The probability of "none of the classes"; zero if the network has no such output."""


class Outcome(NamedTuple):
    losses: Floats
    answers: Ints
    """The likeliest class, or -1 for "none of the classes"."""


class Network:
    """It never changes, and any number of threads may use it at once.

    Inputs are (n, *input_shape): floats as they are, or bytes, which stand for 0..1.
    """

    def __init__(self, architecture: Architecture, tensors: Mapping[str, ArrayLike]) -> None:
        self.architecture = architecture
        self.tensors: Mapping[str, Floats] = MappingProxyType(_checked(architecture, tensors))
        self._capacity = int(np.clip(2**19 // floats_an_example(architecture) // 12 * 12, 4, 192))
        self._idle: defaultdict[int | None, list[Forward]] = defaultdict(list)
        self._idle_backward: list[Backward] = []

    @classmethod
    def random(
        cls, architecture: Architecture, rng: np.random.Generator, uniform: tuple[float, float] | None = None
    ) -> Self:
        """Weights and biases from `uniform`; or else weights that keep the signal's size, and no biases."""
        tensors: dict[str, ArrayLike] = {}
        for name, shape in architecture.tensor_shapes.items():
            index, kind = name.split(".")
            if uniform and kind in ("weight", "bias"):
                tensors[name] = rng.uniform(*uniform, shape)
            elif kind == "weight":
                limit = _start_limit(architecture, int(index))
                tensors[name] = (rng.random(shape, np.float32) * 2 - 1) * limit
            else:
                tensors[name] = np.full(shape, float(kind in ("scale", "variance")))
        return cls(architecture, tensors)

    def predict_proba(self, x: ArrayLike, threads: int | None = None) -> Floats:
        """The probability of each class, (n, classes)."""
        return self._forward(x, threads, ("probabilities",))[0]

    def score(self, x: ArrayLike, threads: int | None = None) -> Scores:
        return Scores(*self._forward(x, threads, ("probabilities", "rejections")))

    def evaluate(self, x: ArrayLike, labels: ArrayLike, threads: int | None = None) -> Outcome:
        known = as_labels(self.architecture, labels, len(np.asarray(x)))
        return Outcome(*self._forward(x, threads, ("losses", "answers"), labels=known))

    def activations(self, x: ArrayLike, layer: int, threads: int | None = None) -> Floats:
        """What comes out of `architecture.layers[layer]`. The last layer gives the logits."""
        depth = range(len(self.architecture.layers))[layer] + 1
        return self._forward(x, threads, ("y",), depth)[0]

    def input_gradient(self, x: ArrayLike, direction: ArrayLike) -> Floats:
        """How `logits @ direction` changes with each input."""
        examples = as_examples(self.architecture, x)
        gradients = np.empty(examples.shape, np.float32)
        try:
            backward = self._idle_backward.pop()
        except IndexError:
            backward = Backward(self.architecture, self.tensors)
        for example, gradient in zip(examples, gradients, strict=True):
            gradient[...] = backward.gradient(example, direction)
        self._idle_backward.append(backward)
        return gradients

    def _forward(
        self,
        x: ArrayLike,
        threads: int | None,
        wanted: tuple[str, ...],
        depth: int | None = None,
        labels: Ints | None = None,
    ) -> list[NDArray[Any]]:
        """Run `x` through buffers that no other thread is using, as many examples at a time as they hold."""
        examples = as_examples(self.architecture, x)
        count, idle = len(examples), self._idle[depth]
        if count > self._capacity:
            return self._forward_in_pieces(examples, threads, wanted, depth, labels)
        try:
            forward = idle.pop()
        except IndexError:
            forward = Forward(self.architecture, self.tensors, self._capacity, depth)
        if labels is not None:
            forward.buffers["labels"][:count] = labels
        forward.run(examples)
        results = [forward.buffers[name][:count].copy() for name in wanted]
        idle.append(forward)
        return results

    def _forward_in_pieces(
        self,
        examples: NDArray[Any],
        threads: int | None,
        wanted: tuple[str, ...],
        depth: int | None,
        labels: Ints | None,
    ) -> list[NDArray[Any]]:
        samples = self._forward(examples[:0], 1, wanted, depth)
        results = [np.empty((len(examples), *sample.shape[1:]), sample.dtype) for sample in samples]

        def fill(span: slice) -> None:
            parts = self._forward(examples[span], 1, wanted, depth, None if labels is None else labels[span])
            for result, part in zip(results, parts, strict=True):
                result[span] = part

        in_parallel(fill, len(examples), threads, self._capacity)
        return results

    def __reduce__(self) -> tuple[type[Self], tuple[Architecture, dict[str, Floats]]]:
        return type(self), (self.architecture, dict(self.tensors))

    def __repr__(self) -> str:
        layers = " ".join(map(str, self.architecture.layers))
        return f"<Network {layers}, {sum(self.architecture.parameter_counts):,} parameters>"


def as_examples(architecture: Architecture, x: ArrayLike) -> NDArray[Any]:
    examples = np.asarray(x)
    if examples.shape[1:] != architecture.input_shape or examples.dtype.kind not in "fiub":
        wanted = ", ".join(map(str, ("n", *architecture.input_shape)))
        raise InputError(
            f"The network takes numbers of shape ({wanted}), not {examples.dtype} {examples.shape}."
        )
    return examples


def as_labels(architecture: Architecture, labels: ArrayLike, count: int) -> Ints:
    """Kernels do not check their indices, so this does."""
    yes_or_no = (architecture.classes, architecture.loss) == (1, "squared")  # whose target for -1 is 0
    known, lowest = np.asarray(labels), -(architecture.rejects or yes_or_no)
    if known.shape != (count,) or (count and not lowest <= known.min() <= known.max() < architecture.classes):
        raise InputError(
            f"Each of the {count} examples needs a label from {lowest} to {architecture.classes - 1}."
        )
    return np.ascontiguousarray(known, np.int32)


def _checked(architecture: Architecture, tensors: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    shapes = architecture.tensor_shapes
    if odd := sorted(shapes.keys() ^ tensors.keys()):
        raise InputError(f"The tensor {odd[0]!r} is {'missing' if odd[0] in shapes else 'not in any layer'}.")
    copies = {name: np.array(tensors[name], np.float32, order="C") for name in shapes}
    for name, tensor in copies.items():
        if tensor.shape != shapes[name]:
            raise InputError(
                f"The tensor {name!r} has the shape {tensor.shape}, but its layer needs {shapes[name]}."
            )
        if not np.isfinite(tensor).all() or (name.endswith("variance") and tensor.min() < 0):
            raise InputError(f"The tensor {name!r} holds impossible numbers.")
        tensor.flags.writeable = False
    return copies


def _start_limit(architecture: Architecture, index: int) -> float:
    """The bound of a uniform start: He's before a ReLU, which halves the variance, and otherwise Glorot's."""
    shape = architecture.tensor_shapes[f"{index}.weight"]
    inputs, outputs = math.prod(shape[:-1]), math.prod(shape[:-2]) * shape[-1]
    later = (
        layer for layer in architecture.layers[index + 1 :] if isinstance(layer, Activation | Conv | Dense)
    )
    return math.sqrt(6 / (inputs if next(later, None) == Activation("relu") else inputs + outputs))
