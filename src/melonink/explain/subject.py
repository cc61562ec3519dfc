"""What a step is taken on: a model's weights in the book's form, and a digit worth looking at."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from melonink import textbook
from melonink.data import mnist
from melonink.engine.layers import Activation, Dense, Dropout
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.model import BUNDLED, Model, load
from melonink.textbook import Array, Weights


def book_model() -> Model:
    """The bundled result of `melonink train --preset book`."""
    return load(BUNDLED / "book.safetensors")


def fits(network: Network) -> bool:
    """Whether it has the book's shape. Dropout does not count, since it is off once training is over."""
    hidden = [layer for layer in network.architecture.hidden if not isinstance(layer, Dropout)]
    return len(hidden) == 2 and isinstance(hidden[0], Dense) and hidden[1] == Activation("sigmoid")


def weights_of(network: Network) -> Weights:
    """The engine adds biases where the book subtracts thresholds. A "not a digit" output is left out."""
    if not fits(network):
        raise InputError(
            "The book's equations describe one hidden layer of sigmoid units, which this model does not "
            "have; train one with `melonink train --preset book`."
        )
    v, hidden_bias, w, output_bias = (
        network.tensors[f"{index}.{name}"].astype(np.float64)
        for index in network.architecture.weighted
        for name in ("weight", "bias")
    )
    classes = network.architecture.classes
    return Weights(v, -hidden_bias, w[:, :classes], -output_bias[:classes])


def inputs_of(images: NDArray[np.uint8]) -> Array:
    """Each picture row by row, from 0 for paper to 1 for ink."""
    return images.reshape(*images.shape[:-2], -1) / 255


def example(model: Model, image: NDArray[np.uint8], label: str | None = None) -> tuple[Array, Array]:
    """x and y for a prepared picture. Without a label, the target is the model's own answer."""
    if model.network.architecture.input_shape != image.shape:
        raise InputError("This is a model of tables, not of pictures; choose another.")
    if image.min() == image.max():
        raise InputError("The picture is blank; give one that shows a digit.")
    x = inputs_of(image)
    if label is None:
        *_, y_hat = textbook.forward(weights_of(model.network), x)
        label = model.classes[y_hat.argmax()]
    elif label not in model.classes:
        raise InputError(f"The model has no class {label!r}; choose one of {', '.join(model.classes)}.")
    return x, np.array([float(name == label) for name in model.classes])


@cache
def unsure_digits() -> dict[str, NDArray[np.uint8]]:
    """For each digit, the most ordinary one in MNIST's test set that the book model is not quite sure of.

    On a digit that it is sure of, every g and e is all but zero and there is nothing to see.
    """
    digits, net = mnist("test"), weights_of(book_model().network)
    chosen = {}
    for label, name in enumerate(digits.classes):
        images = digits.images[digits.labels == label]
        y_hat = textbook.forward(net, inputs_of(images))[-1][:, label]
        unsure = images[(y_hat > 0.6) & (y_hat < 0.85)]
        chosen[name] = unsure[np.square(unsure - images.mean(axis=0)).sum(axis=(1, 2)).argmin()]
    return chosen
