import json

import numpy as np
import onnx
import onnxruntime
import pytest

import melonink
from melonink.engine.architecture import Architecture
from melonink.engine.layers import _WORDS, parse_layers
from melonink.engine.network import Network
from melonink.interop.export import to_onnx

SPECS = [
    "",
    "dense:17 sigmoid dropout:0.5 dense:9 batchnorm tanh",
    "conv:5:5 pool relu conv:7:3 pool:3 relu dense:11 relu",
    "conv:3:3:same batchnorm relu conv:4:4:same sigmoid dropout:0.1",
    "pool:5 batchnorm conv:2:1",
    "dropout:0.2 tanh conv:3:28",
]


def random_model(layers, shape=(28, 28), **output):
    """No tensor keeps a neutral starting value, so that leaving one out would show."""
    rng = np.random.default_rng(0)
    architecture = Architecture(shape, parse_layers(layers), 3, **output)
    tensors = Network.random(architecture, rng).tensors
    moved = {name: t + rng.uniform(0, 0.3, t.shape) * (t.ndim == 1) for name, t in tensors.items()}
    return melonink.Model(Network(architecture, moved), ("a", "瓜", '"'))


def run(exported, x):
    onnx.checker.check_model(exported, full_check=True)
    return onnxruntime.InferenceSession(exported.SerializeToString()).run(None, {"input": x})


def test_the_specs_cover_every_kind_of_layer():
    assert {word.split(":")[0] for spec in SPECS for word in spec.split()} == set(_WORDS)


@pytest.mark.parametrize("layers", SPECS)
@pytest.mark.parametrize("loss", ["cross-entropy", "squared"])
@pytest.mark.parametrize("rejects", [False, True])
def test_onnx_runtime_agrees_with_the_engine(digits, layers, loss, rejects):
    model, x = random_model(layers, loss=loss, rejects=rejects), digits.images[:20] / np.float32(255)
    outputs = run(to_onnx(model), x)
    assert len(outputs) == 1 + rejects
    for theirs, ours in zip(outputs, model.network.score(x), strict=False):
        np.testing.assert_allclose(theirs, ours, atol=1e-5, rtol=0)


def test_a_model_of_table_rows():
    model = random_model("batchnorm dense:8 relu", shape=(5,))
    x = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32)
    np.testing.assert_allclose(run(to_onnx(model), x)[0], model.network.predict_proba(x), atol=1e-5, rtol=0)


def test_the_command_exports_the_bundled_model(cli, digits, tmp_path):
    result = cli("export", tmp_path / "西瓜.onnx")
    assert result.returncode == 0
    assert "light ink on black" in result.stderr
    exported, x = onnx.load(tmp_path / "西瓜.onnx"), digits.images[:200] / np.float32(255)
    shape = [side.dim_param or side.dim_value for side in exported.graph.input[0].type.tensor_type.shape.dim]
    assert shape == ["batch", 28, 28]
    metadata = {entry.key: entry.value for entry in exported.metadata_props}
    assert json.loads(metadata["classes"]) == list("0123456789")
    np.testing.assert_allclose(
        run(exported, x)[0], melonink.load().network.predict_proba(x), atol=1e-5, rtol=0
    )


def test_a_model_named_as_the_output_is_not_overwritten(cli, model_path):
    before = model_path.read_bytes()
    result = cli("export", model_path)
    assert (result.returncode, model_path.read_bytes()) == (1, before)
    assert "--model" in result.stderr
