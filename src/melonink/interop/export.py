"""A model as an ONNX graph that computes what `network.predict_proba` does.

The engine keeps pictures as (height, width, channels) and ONNX as (channels, height, width), so kernels are
transposed once here, and feature maps are turned back before a dense layer reads them.
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melonink import files
from melonink.engine.architecture import Architecture
from melonink.engine.layers import Activation, BatchNorm, Conv, Dense, Dropout, Pool
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.interop.extras import extra
from melonink.model import Model

with extra("onnx"):
    import onnx
    from onnx import helper, numpy_helper

OPSET = 13  # old enough for the runtimes on phones and in browsers


def export(model: Model, path: files.PathLike) -> None:
    if Path(path).suffix.lower() != ".onnx":  # or `melonink export mine.safetensors` would destroy a model
        raise InputError(f"{path} is the file to write, so end it in .onnx; name a model with --model.")
    files.write_atomically(path, to_onnx(model).SerializeToString())


def input_form(model: Model) -> str:
    """What the graph must be fed. It goes into the file too, since no graph can check it."""
    shape = ", ".join(map(str, model.network.architecture.input_shape))
    if len(model.network.architecture.input_shape) == 1:
        return f"The input is float32 (batch, {shape}), scaled as in training."
    pictures = "light ink on black, sized and centered as in MNIST" if model.ink else "whole gray pictures"
    return f"The input is float32 (batch, {shape}) in 0..1: {pictures}, as `model.prepare(picture) / 255`."


def to_onnx(model: Model) -> onnx.ModelProto:
    """The output "probabilities" comes first; a model with a "not a digit" score also gives "rejection"."""
    network, graph = model.network, _Graph()
    architecture = network.architecture
    x = "input"
    if len(architecture.input_shape) == 2:
        x = graph.add("Unsqueeze", x, np.array([1], np.int64))
    for index in range(len(architecture.layers)):
        x = _add_layer(graph, network, index, x)
    outputs = _add_outputs(graph, architecture, x)

    opsets = [helper.make_opsetid("", OPSET)]
    inputs = [_batch_of("input", *architecture.input_shape)]
    exported = helper.make_model(
        helper.make_graph(graph.nodes, "melonink", inputs, outputs, graph.constants),
        opset_imports=opsets,
        ir_version=helper.find_min_ir_version_for(opsets),
        producer_name="melonink",
        producer_version=version("melonink"),
        doc_string=input_form(model),
    )
    helper.set_model_props(
        exported, {"classes": json.dumps(model.classes), "ink": json.dumps(model.ink), "layers": model.layers}
    )
    return exported


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], output: str = "", **attributes: Any) -> str:
        """Apply an operator to named values and to arrays, and give the name of its result."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = output or f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _add_layer(graph: _Graph, network: Network, index: int, x: str) -> str:
    def tensor(name: str) -> NDArray[np.float32]:
        return network.tensors[f"{index}.{name}"]

    match layer := network.architecture.layers[index]:
        case Dense():
            if len(network.architecture.input_shapes[index]) == 3:
                x = graph.add("Flatten", graph.add("Transpose", x, perm=[0, 2, 3, 1]))
            return graph.add("Gemm", x, tensor("weight"), tensor("bias"))
        case Conv(size=size, same=same):
            before, after = ((size - 1) // 2, size // 2) if same else (0, 0)
            kernels = tensor("weight").transpose(3, 2, 0, 1)
            pads = [before, before, after, after]
            return graph.add("Conv", x, kernels, tensor("bias"), kernel_shape=[size, size], pads=pads)
        case Pool(size=size):
            return graph.add("MaxPool", x, kernel_shape=[size, size], strides=[size, size])
        case BatchNorm():
            statistics = map(tensor, ("scale", "shift", "mean", "variance"))
            return graph.add("BatchNormalization", x, *statistics, epsilon=BatchNorm.EPSILON)
        case Activation(name=name):
            return graph.add(name.capitalize(), x)
        case Dropout():
            return x
    raise NotImplementedError(f"The layer {layer} has no ONNX form.")


def _add_outputs(graph: _Graph, architecture: Architecture, z: str) -> list[onnx.ValueInfoProto]:
    classes = architecture.classes
    outputs = [_batch_of("probabilities", classes)]
    if architecture.rejects:
        none = graph.add("Gather", z, np.array(classes, np.int64), axis=1)
        outputs.append(_batch_of(graph.add("Sigmoid", none, output="rejection")))
        z = graph.add("Gather", z, np.arange(classes, dtype=np.int64), axis=1)
    if architecture.loss == "squared":
        # ŷ / Σŷ is softmax(ln ŷ), and ln sigmoid(z) is −softplus(−z). This form holds when every ŷ is near 0.
        z = graph.add("Neg", graph.add("Softplus", graph.add("Neg", z)))
    graph.add("Softmax", z, output="probabilities")
    return outputs


def _batch_of(name: str, *shape: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", *shape])
