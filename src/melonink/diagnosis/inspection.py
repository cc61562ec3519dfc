"""A look inside any network: what its layers compute, what its first weights look for, and why it answers."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from melonink.engine.network import Network

EVIDENCE_STEPS = 8


class Stage(NamedTuple):
    """A layer with weights and the layers that follow it, and what the last of them makes of one picture."""

    name: str
    values: NDArray[np.float32]  # feature maps (channels, height, width), or units (units,)


def stages(network: Network, image: NDArray[np.uint8], threads: int | None = None) -> list[Stage]:
    """For one prepared picture. The last holds the scores before softmax or sigmoid."""
    layers, found = network.architecture.layers, []
    for first, end in pairwise((0, *network.architecture.weighted[1:], len(layers))):
        values = network.activations(image[None], end - 1, threads)[0]
        found.append(Stage(" → ".join(map(str, layers[first:end])), np.moveaxis(values, -1, 0)))
    return found


def filters(network: Network) -> NDArray[np.float32]:
    """The first weights that a picture meets, as pictures (units, height, width).

    These are a convolution's kernels, or each dense unit's weights laid out like the pixels that they weigh.
    """
    index = network.architecture.weighted[0]
    weights = network.tensors[f"{index}.weight"]
    height, width = (weights.shape if weights.ndim == 4 else network.architecture.input_shapes[index])[:2]
    return weights.reshape(height * width, -1).T.reshape(-1, height, width)


def evidence(network: Network, image: NDArray[np.uint8], answer: int) -> NDArray[np.float32]:
    """How much each pixel speaks for (positive) or against (negative) the class with the index `answer`.

    These are integrated gradients (Sundararajan, Taly and Yan, 2017). The gradient at the finished picture
    says little once units are saturated, so it is averaged while the ink fades in from a blank. The pixels'
    shares then add up to what the ink did to this class's lead over the average class.
    """
    classes = network.architecture.classes
    lead = (np.arange(classes) == answer) - 1 / classes
    ink = image / np.float32(255)
    fading = (np.arange(EVIDENCE_STEPS, dtype=np.float32) + 0.5) / EVIDENCE_STEPS
    gradients = network.input_gradient(fading[:, None, None] * ink, lead.astype(np.float32))
    return np.asarray(ink * gradients.mean(axis=0), np.float32)
