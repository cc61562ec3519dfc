import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from melonink import textbook
from melonink.engine.kernels import online
from melonink.engine.network import Network
from melonink.engine.optimizer import OPTIMIZERS, Optimizer
from melonink.engine.trainer import Trainer
from melonink.errors import DivergedError, InputError


def trained(network, x, labels, optimizer, batch_size, rate=0.01, **options):
    trainer = Trainer(network, optimizer, batch_size, **options)
    trainer.run(x, labels, np.arange(len(x)), rate)
    return trainer.network().tensors


def assert_same(one, other):
    for name, tensor in one.items():
        np.testing.assert_array_equal(tensor, other[name], name)


@pytest.mark.parametrize(("batch_size", "bp"), [(1, textbook.standard_bp), (700, textbook.accumulated_bp)])
def test_steps_match_the_textbook(problem, batch_size, bp):
    network, x, labels = problem("dense:5 sigmoid", shape=(13,), count=700, density=0.3, loss="squared")

    def in_symbols(tensors):
        return tensors["0.weight"], -tensors["0.bias"], tensors["2.weight"], -tensors["2.bias"]

    expected = bp(textbook.Weights(*map(np.float64, in_symbols(network.tensors))), x, np.eye(3)[labels], 0.3)
    actual = in_symbols(trained(network, x, labels, Optimizer("sgd"), batch_size, 0.3))
    for ours, symbol in zip(actual, ("v", "gamma", "w", "theta"), strict=True):
        np.testing.assert_allclose(ours, getattr(expected, symbol), atol=2e-5)


def plain_step(optimizer, name, w, g, memory, rate, t):
    m, v = memory.get(name, (0, 0))
    decay = optimizer.weight_decay * w if name.endswith("weight") else 0
    if optimizer.name == "rmsprop":
        v = 0.9 * v + 0.1 * g**2
        step = -rate * (g / (np.sqrt(v) + 1e-8) + decay)
    elif optimizer.name == "adam":
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        step = -rate * (m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8) + decay)
    else:
        keeps_going = optimizer.name == "momentum" and (optimizer.bias_momentum or name.endswith("weight"))
        step = m = keeps_going * optimizer.momentum * m - rate * (g + decay)
    memory[name] = m, v
    return w + step


@pytest.mark.parametrize("batch_size", [1, 5])
@pytest.mark.parametrize("decay", [0, 0.1])
@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("spec", ["dense:70 tanh dense:9 relu", "conv:3:3 tanh conv:5:2 pool tanh"])
def test_optimizers_follow_their_formulas(problem, spec, name, decay, batch_size):
    """Sparse inputs at one example a step leave rows of weights to be caught up later."""
    network, x, labels = problem(spec, count=23, density=0.15)
    optimizer = Optimizer(name, 0.8, decay, layer_rates=(1, 3, 0.5), bias_momentum=bool(decay))
    factors = dict(zip(network.architecture.weighted, optimizer.layer_rates, strict=True))
    starts = range(0, len(x), batch_size)
    rates = np.linspace(0.002, 0.001, len(starts))

    tensors, memory = {key: np.float64(tensor) for key, tensor in network.tensors.items()}, {}
    for t, (start, rate) in enumerate(zip(starts, rates, strict=True), 1):
        probe = Trainer(Network(network.architecture, tensors), Optimizer("sgd"), batch_size)
        probe.run(x, labels, np.arange(len(x))[start : start + batch_size], 0.0)
        for key, g in probe.gradients().items():
            tensors[key] = plain_step(optimizer, key, tensors[key], g, memory, rate * factors[int(key[0])], t)

    for key, tensor in trained(network, x, labels, optimizer, batch_size, rates).items():
        np.testing.assert_allclose(tensor, tensors[key], atol=3e-5, err_msg=key)


@pytest.mark.parametrize("momentum", [0, 0.3, 0.95])
@pytest.mark.parametrize(
    "spec", ["dense:75 tanh", "sigmoid dense:20 relu dense:130", "conv:16:3 pool tanh", "pool dense:5"]
)
def test_rows_that_wait_for_ink_end_where_the_others_do(problem, spec, momentum):
    """Any weight decay makes every row move at every step."""
    network, x, labels = problem(spec, count=3 * online.PERIOD + 9, density=0.02)
    waiting, moving = (
        trained(network, x, labels, Optimizer("momentum", momentum, decay), 1, 0.003) for decay in (0, 1e-20)
    )
    for name, tensor in waiting.items():
        np.testing.assert_allclose(tensor, moving[name], atol=2e-5, err_msg=name)


def test_training_leaves_the_arithmetic_of_its_caller_as_it_was(problem):
    trained(*problem("dense:5 relu"), Optimizer(), 2)
    assert (np.float32(1e-30) * np.float32(1e-10)).view(np.int32) > 0  # a denormal number


@pytest.mark.parametrize("batch_size", [33, 300])
def test_a_seed_gives_the_same_model_at_any_thread_count(problem, batch_size):
    spec = "conv:9:3 batchnorm relu conv:12:3 pool relu dropout:0.3 dense:140 relu"
    network, x, labels = problem(spec, count=700)
    alone = trained(network, x, labels, Optimizer(), batch_size, seed=5, threads=1)
    for threads in (2, 3, 8):
        assert_same(alone, trained(network, x, labels, Optimizer(), batch_size, seed=5, threads=threads))
    trainer = Trainer(network, Optimizer(), batch_size, seed=5, threads=3)
    for trainer.resting, order in zip((1, 5), np.split(np.arange(700), [batch_size]), strict=True):
        trainer.run(x, labels, order, 0.01)
    assert_same(alone, trainer.network().tensors)
    reseeded = trained(network, x, labels, Optimizer(), batch_size, seed=6)
    assert not np.array_equal(alone["0.weight"], reseeded["0.weight"])


@pytest.mark.parametrize(
    ("spec", "name", "batch_size"),
    [("conv:4:3 batchnorm relu conv:4:3 dropout:0.5", "adam", 8), ("dense:9 sigmoid", "momentum", 1)],
)
def test_a_restored_trainer_goes_on_exactly(problem, spec, name, batch_size):
    network, x, labels = problem(spec, count=40, density=0.2)
    unbroken, resumed = (Trainer(network, Optimizer(name), batch_size) for _ in range(2))
    unbroken.run(x, labels, np.arange(40), 0.01)
    resumed.restore(unbroken.state())
    for trainer in (unbroken, resumed):
        trainer.run(x, labels, np.arange(40), 0.01)
    assert_same(unbroken.network().tensors, resumed.network().tensors)


def test_dropout_keeps_the_mean_sends_gradients_through_its_mask_and_is_off_at_recognition(problem):
    network, _, _ = problem("dropout:0.25", shape=(4000,), classes=2)
    x = np.ones((1, 4000))
    trainer = Trainer(network, Optimizer("adam"), 1)
    masks = []
    for _ in range(2):
        trainer.run(x, [0], [0], 0.0)
        gradients = trainer.gradients()
        masks.append(gradients["1.weight"][:, 0] / gradients["1.bias"][0])
    np.testing.assert_allclose(np.unique(masks[0].round(3)), [0, 4 / 3], atol=1e-3)
    assert masks[0].mean() == pytest.approx(1, abs=0.04)
    assert abs(np.corrcoef(masks)[0, 1]) < 0.06
    np.testing.assert_array_equal(network.activations(x, 0), x)

    network, x, _ = problem("dense:200 dropout:0.5", shape=(3,), count=1)
    trainer = Trainer(network, Optimizer("adam"), 1)
    trainer.run(x, [0], [0], 0.0)
    gradients = trainer.gradients()
    mask = 2 * gradients["2.weight"].any(axis=1)
    np.testing.assert_allclose(
        gradients["0.bias"], mask * (network.tensors["2.weight"] @ gradients["2.bias"]), atol=1e-6
    )


def test_batch_norm_remembers_the_mean_and_variance(problem):
    network, x, labels = problem("batchnorm", shape=(5,), count=100)
    trainer = Trainer(network, Optimizer(), 100)
    trainer.run(3 * x + 2, labels, np.tile(np.arange(100), 150), 0.0)
    np.testing.assert_allclose(trainer.network().tensors["0.mean"], 3 * x.mean(0) + 2, rtol=1e-4)
    np.testing.assert_allclose(trainer.network().tensors["0.variance"], 9 * x.var(0, ddof=1), rtol=1e-4)


def test_bytes_stand_for_fractions_of_255(problem):
    network, _, labels = problem("dense:5 relu")
    pixels = np.random.default_rng(0).integers(256, size=(7, 9, 11), dtype=np.uint8)
    np.testing.assert_allclose(network.predict_proba(pixels), network.predict_proba(pixels / 255), atol=1e-6)
    outcome = Trainer(network, Optimizer(), 7).run(pixels, labels, np.arange(7)[::-1], 0.0)
    np.testing.assert_allclose(outcome.losses[::-1], network.evaluate(pixels, labels).losses, rtol=1e-5)


@pytest.mark.parametrize("loss", ["cross-entropy", "squared"])
def test_probabilities_from_many_threads_at_once(reference, problem, loss):
    network, x, _ = problem("conv:4:3 pool relu", count=500, loss=loss, rejects=True)
    z = reference.outputs(network.architecture, network.tensors, x)[-1]
    sigmoids = 1 / (1 + np.exp(-z))
    shares = (sigmoids if loss == "squared" else np.exp(z))[:, :3]
    with ThreadPoolExecutor(6) as pool:
        for scores in pool.map(pickle.loads(pickle.dumps(network)).score, [x] * 12):
            np.testing.assert_allclose(scores.probabilities, shares / shares.sum(1, keepdims=True), atol=1e-5)
            np.testing.assert_allclose(scores.rejection, sigmoids[:, 3], atol=1e-5)
    assert network.predict_proba(x[:0]).shape == (0, 3)
    np.testing.assert_allclose(network.predict_proba(x * 1e6).sum(1), 1, rtol=1e-5)


def test_divergence_is_reported(problem):
    with pytest.raises(DivergedError, match="lower the learning rate"):
        trained(*problem("dense:30 dense:30", count=400), Optimizer("sgd"), 4, rate=1e4)


def test_nothing_out_of_range_reaches_a_kernel(problem):
    network, x, labels = problem("dense:4 batchnorm")
    trainer = Trainer(network, Optimizer(), 2)
    with pytest.raises(InputError, match=r"\(n, 9, 11\)"):
        network.predict_proba(x[:, :8])
    for wrong in (labels + 3, labels - 3, labels[1:]):
        with pytest.raises(InputError, match="label from 0 to 2"):
            trainer.run(x, wrong, [0], 0.1)
    with pytest.raises(IndexError):
        trainer.run(x, labels, [7], 0.1)
    with pytest.raises(InputError, match="batch size of 2"):
        Trainer(network, Optimizer(), 1)
    for change in (
        {"0.bias": np.zeros(5)},
        {"0.bias": np.full(4, np.nan)},
        {"1.variance": -np.ones(4)},
        {"9.x": 0},
    ):
        with pytest.raises(InputError, match=next(iter(change))):
            Network(network.architecture, network.tensors | change)
