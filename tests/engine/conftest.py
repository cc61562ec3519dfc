"""The plain reference that every kernel is checked against: float64 NumPy, forward only."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from melonink.engine.architecture import Architecture
from melonink.engine.layers import Activation, BatchNorm, Conv, Dense, Dropout, Pool, parse_layers
from melonink.engine.network import Network

FUNCTIONS = {"relu": lambda x: np.maximum(x, 0), "sigmoid": lambda x: 1 / (1 + np.exp(-x)), "tanh": np.tanh}


def layer_output(layer, tensor, x, training):
    match layer:
        case Dense():
            return x.reshape(len(x), -1) @ tensor("weight") + tensor("bias")
        case Conv(size=size, same=same):
            margin = ((size - 1) // 2, size // 2) if same else (0, 0)
            patches = sliding_window_view(np.pad(x, ((0, 0), margin, margin, (0, 0))), (size, size), (1, 2))
            return np.tensordot(patches, tensor("weight"), ((4, 5, 3), (0, 1, 2))) + tensor("bias")
        case Pool(size=size):
            return sliding_window_view(x, (size, size), (1, 2))[:, ::size, ::size].max((4, 5))
        case BatchNorm():
            rows = x.reshape(-1, x.shape[-1])
            mean, variance = (rows.mean(0), rows.var(0)) if training else (tensor("mean"), tensor("variance"))
            return (x - mean) / np.sqrt(variance + 1e-5) * tensor("scale") + tensor("shift")
        case Activation(name=name):
            return FUNCTIONS[name](x)
        case Dropout():
            return x


class Reference:
    @staticmethod
    def outputs(architecture, tensors, x, training=False):
        """What comes out of each layer."""
        x, outputs = np.asarray(x, np.float64).reshape(len(x), *architecture.input_shapes[0]), []
        for index, layer in enumerate(architecture.layers):
            x = layer_output(layer, lambda name, i=index: tensors[f"{i}.{name}"], x, training)
            outputs.append(x)
        return outputs

    @staticmethod
    def losses(architecture, tensors, x, labels, training=False):
        z = Reference.outputs(architecture, tensors, x, training)[-1]
        scores, y = z[:, : architecture.classes], np.eye(architecture.classes)[labels]
        if architecture.loss == "squared":
            losses = ((FUNCTIONS["sigmoid"](scores) - y) ** 2).sum(1) / 2
        else:
            losses = np.logaddexp.reduce(scores, 1) - (scores * y).sum(1)
        if architecture.rejects:
            return np.where(labels < 0, np.logaddexp(0, -z[:, -1]), losses + np.logaddexp(0, z[:, -1]))
        return losses


@pytest.fixture
def reference():
    return Reference


@pytest.fixture
def problem():
    """Makes a network in which no tensor has a special value, with examples and labels for it."""

    def make(spec, shape=(9, 11), count=7, classes=3, density=1.0, seed=0, **options):
        rng = np.random.default_rng(seed)
        architecture = Architecture(shape, parse_layers(spec), classes, **options)
        tensors = {
            name: tensor if name.endswith("weight") else tensor + rng.uniform(-0.3, 0.3, tensor.shape)
            for name, tensor in Network.random(architecture, rng).tensors.items()
        }
        x = rng.normal(size=(count, *shape)) * (rng.random((count, *shape)) < density)
        labels = rng.integers(-architecture.rejects, classes, count)
        return Network(architecture, tensors), x.astype(np.float32), labels

    return make


def pytest_collection_modifyitems(items):
    """An index out of bounds, which NUMBA_BOUNDSCHECK finds, cannot be raised out of an operation."""
    for item in items:
        if "engine" in item.path.parts:
            item.add_marker(pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning"))
