"""The training examples that a network finds most like a picture.

The output layer sees only the last hidden layer, so what is alike there gets a like answer. The nearest
examples therefore tell why a picture was misread: it looks like another class, or like nothing that was seen.
"""

from collections.abc import Sequence
from pathlib import PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from melonink import data
from melonink.data import Dataset
from melonink.diagnosis.evaluation import FLOATS_AT_ONCE
from melonink.engine.network import Network
from melonink.model import Model

NEIGHBORS = 5
_MOST_MULTIPLY_ADDS = 10**11  # in one search; MNIST through `cnn` takes about two thirds of this

Images = NDArray[np.uint8]


def training_data(model: Model) -> Dataset | None:
    """What the model was last trained on, if that is still where it was.

    Anyone may have written these paths into the model. So none leads to another computer, and pictures of
    other classes than the model's are not taken for its own.
    """
    if any(PureWindowsPath(path).drive.startswith("\\") for path in model.data):
        return None
    try:
        dataset = data.load(*model.data, ink=model.ink)
    except ValueError:  # an InputError, or a path that no system allows
        return None
    return dataset if dataset.classes and set(dataset.classes) <= set(model.classes) else None


def nearest(
    network: Network, images: Sequence[Images], training: Dataset, threads: int | None = None
) -> list[Dataset]:
    """For each image, the examples at the smallest angle to it, nearest first. It is not its own neighbor.

    A large network searches only a sample of a large set. The examples go through in pieces, because their
    activations can be many times the size of their pixels.
    """
    if not len(images):
        return []
    most = max(1000, _MOST_MULTIPLY_ADDS // network.architecture.multiply_adds)
    if len(training) > most:
        training = training.take(np.random.default_rng(0).choice(len(training), most, replace=False))
    wanted = _directions(network, np.stack(images), threads)
    best, likeness = np.empty((len(images), 0), np.intp), np.empty((len(images), 0), np.float32)
    piece = max(1, FLOATS_AT_ONCE // max(wanted.shape))
    for start in range(0, len(training), piece):
        cosines = wanted @ _directions(network, training.images[start : start + piece], threads).T
        top = np.argpartition(-cosines, min(NEIGHBORS, cosines.shape[1] - 1))[:, : NEIGHBORS + 1]
        likeness = np.hstack([likeness, np.take_along_axis(cosines, top, axis=1)])
        best = np.hstack([best, start + top])
    rows = np.take_along_axis(best, np.argsort(-likeness)[:, : NEIGHBORS + 1], axis=1)
    itself = [np.array_equal(training.images[row[0]], image) for row, image in zip(rows, images, strict=True)]
    return [
        training.take(row[1:] if skip else row[:NEIGHBORS]) for row, skip in zip(rows, itself, strict=True)
    ]


def _directions(network: Network, images: Images, threads: int | None) -> NDArray[np.float32]:
    values = network.activations(images, -2, threads) if network.architecture.hidden else images
    rows = values.reshape(len(images), -1).astype(np.float32)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return rows
