"""One harness for every layer and loss: values against a reference, gradients against differences."""

import numpy as np
import pytest

from melonink.engine.architecture import LOSSES, Architecture
from melonink.engine.kernels import winograd
from melonink.engine.kernels.plan import Plan
from melonink.engine.layers import parse_layers
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.engine.wiring import ADD, wire
from melonink.errors import InputError

SPECS = [
    "",
    "dense:5 sigmoid",
    "dense:128 tanh dense:37 relu dense:70 relu",
    "relu tanh dense:9 sigmoid tanh dropout:0",
    "dense:19 batchnorm relu dense:3 batchnorm",
    "batchnorm pool conv:3:2 tanh",
    "conv:6:3 relu conv:20:3:same tanh conv:5:1",
    "conv:6:4:same pool relu conv:20:3 relu pool dense:11 relu",
    "conv:17:3 batchnorm relu pool:3 conv:4:5:same sigmoid",
    "conv:33:2 pool:3 batchnorm tanh pool",
]
WORDS = [
    "relu",
    "tanh",
    "sigmoid",
    "pool",
    "batchnorm",
    "conv:{n}:{k}",
    "conv:{n}:{k}:same",
    "conv:{n}:{k} pool",
]


def random_spec(seed):
    rng = np.random.default_rng(seed)
    while True:
        words = [*rng.choice(WORDS, rng.integers(1, 5)), *["dense:{n}0 relu"] * rng.integers(3)]
        spec = " ".join(word.format(n=rng.integers(1, 26), k=rng.integers(1, 6)) for word in words)
        try:
            Architecture((9, 11), parse_layers(spec), 3)
        except InputError:
            continue
        return spec


def slope(function, point, direction, step=1e-7):
    return (function(point + step * direction) - function(point - step * direction)) / (2 * step)


def check_gradients(reference, network, x, labels):
    trainer = Trainer(network, Optimizer("sgd"), len(x))
    losses = trainer.run(x, labels, np.arange(len(x)), 0.0).losses
    tensors = {name: tensor.astype(np.float64) for name, tensor in network.tensors.items()}
    expected = reference.losses(network.architecture, tensors, x, labels, training=True)
    np.testing.assert_allclose(losses, expected, rtol=2e-4, atol=1e-5)
    rng = np.random.default_rng(1)
    for name, gradient in trainer.gradients().items():

        def loss(tensor, name=name):
            return reference.losses(network.architecture, tensors | {name: tensor}, x, labels, True).mean()

        for direction in rng.normal(size=(2, *gradient.shape)):  # an error in any one element shows in these
            tolerance = 2e-4 * float(np.linalg.norm(gradient)) + 2e-5
            assert (gradient * direction).sum() == pytest.approx(
                slope(loss, tensors[name], direction), abs=tolerance
            ), name


def test_the_harness_covers_every_kind_of_layer():
    assert {type(layer) for spec in SPECS for layer in parse_layers(spec)} == set(ADD)


@pytest.mark.parametrize("spec", SPECS + [random_spec(seed) for seed in range(30)])
def test_layers(reference, problem, spec):
    network, x, labels = problem(spec, count=3 + len(spec) % 17)
    for layer, expected in enumerate(reference.outputs(network.architecture, network.tensors, x)):
        np.testing.assert_allclose(network.activations(x, layer), expected, rtol=1e-4, atol=2e-5)
    check_gradients(reference, network, x, labels)

    direction, nudge = np.array([1.0, -2.0, 0.5]), np.random.default_rng(2).normal(size=x.shape)
    expected = slope(
        lambda x: reference.outputs(network.architecture, network.tensors, x)[-1] @ direction, x, nudge
    )
    actual = (network.input_gradient(x, direction) * nudge).sum((1, 2))
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("rejects", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_losses(reference, problem, loss, rejects):
    network, x, labels = problem(
        "dense:6 tanh", shape=(13,), count=40, classes=17, loss=loss, rejects=rejects
    )
    check_gradients(reference, network, x, labels)
    expected = reference.losses(network.architecture, network.tensors, x, labels)
    np.testing.assert_allclose(network.evaluate(x, labels).losses, expected, rtol=1e-5)


@pytest.mark.parametrize("density", [0.0, 0.15, 1.0])
@pytest.mark.parametrize("count", [1, 2, 17, 130, 601])
@pytest.mark.parametrize(
    "spec", ["dense:175 relu dense:50 tanh", "conv:5:3 pool tanh conv:9:2 tanh", "conv:21:3 relu dense:60"]
)
def test_sparse_and_dense_inputs_in_batches_of_any_size(reference, problem, spec, count, density):
    check_gradients(reference, *problem(spec, count=count, density=density))


@pytest.mark.parametrize("first", ["conv:20:5 pool", "conv:3:4:same", "conv:9:2:same pool:3"])
def test_a_few_specks_of_ink_anywhere_on_the_picture(reference, problem, first):
    check_gradients(reference, *problem(f"{first} tanh", shape=(19, 23), count=30, density=0.01))


@pytest.mark.parametrize(("size", "height"), [(2, 8), (3, 4), (3, 11), (4, 7), (5, 4), (5, 14)])
def test_winograd_bands_of_every_height(reference, problem, size, height):
    network, x, labels = problem(
        f"conv:19:1 tanh conv:21:{size} tanh", shape=(height + size - 1, 9), count=11
    )
    plan = Plan(1, 1)
    wire(plan, network.architecture, network.tensors)
    assert winograd.forward in [call.operation for call in plan.forward]
    expected = reference.outputs(network.architecture, network.tensors, x)[2]
    np.testing.assert_allclose(network.activations(x, 2), expected, atol=1e-5)
    check_gradients(reference, network, x, labels)


def test_more_inputs_than_one_block_of_the_product(reference, problem):
    check_gradients(reference, *problem("conv:24:5:same tanh conv:7:5 tanh dense:600 tanh", shape=(12, 12)))


def test_batch_norm_keeps_its_digits_far_from_zero(reference, problem):
    network, x, labels = problem("batchnorm dense:4 tanh", shape=(5,), count=100)
    check_gradients(reference, network, x + 300, labels)
