"""A look inside any network: what its layers compute, what its first weights look for, and why it answers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from melonink.engine.network import Network

EVIDENCE_STEPS = 8


@dataclass(frozen=True, eq=False)
class LayerOutput:
    """One layer's answer to one picture: feature maps (channels, height, width) or units (units,)."""

    name: str
    values: NDArray[np.float32]


def activations(network: Network, image: NDArray[np.uint8], threads: int | None = None) -> list[LayerOutput]:
    """Every layer's output for one prepared picture. The last holds the scores before softmax or sigmoid."""
    outputs = []
    for index, layer in enumerate(network.architecture.layers):
        values = network.activations(image[None], index, threads)[0]
        outputs.append(LayerOutput(str(layer), np.moveaxis(values, -1, 0)))
    return outputs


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
