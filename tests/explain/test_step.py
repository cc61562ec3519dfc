"""An explained step against the engine, central differences, and a reader with a calculator."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import melonink
from melonink import explain, textbook
from melonink.data import mnist
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.explain import chain
from melonink.explain.notation import figure
from melonink.explain.stages import other_losses, stages


def random_step(seed, d=7, q=5, l=4):
    rng = np.random.default_rng(seed)
    net = textbook.start(d, q, l, rng, -1, 1)
    step = explain.take_step(net, rng.integers(256, size=d) / 255, np.eye(l)[rng.integers(l)], 0.3)
    return step, explain.Path(*map(int, rng.integers([d, q, l])))


def network(layers, rejects=False):
    architecture = Architecture((28, 28), parse_layers(layers), 10, "squared", rejects)
    return Network.random(architecture, np.random.default_rng(0), (-0.2, 0.2))


def by_hand(text):
    for sign, python in {"−": "-", "×": "*", "²": "**2", "½ ": "0.5*", "[": "(", "]": ")"}.items():
        text = text.replace(sign, python)
    return eval(text, {"f": lambda z: 1 / (1 + np.exp(-z))})


def test_it_is_the_step_that_the_engine_takes(digits):
    model = explain.book_model()
    x, y = explain.example(model, digits.images[0], "3")
    step = explain.take_step(explain.weights_of(model.network), x, y, 0.5)
    trainer = Trainer(model.network, Optimizer("sgd"), batch_size=1)
    losses, _ = trainer.run(digits.images[:1], [3], [0], 0.5)
    assert losses[0] == pytest.approx(step.loss_before, rel=1e-4)
    assert np.abs(step.delta.w).max() > 1e-4
    for engines, ours in zip(explain.weights_of(trainer.network()), step.net_after, strict=True):
        np.testing.assert_allclose(engines, ours, atol=1e-6)


@pytest.mark.parametrize(
    "layers", ["dense:3 sigmoid", "dense:130 sigmoid dropout:0.5", "dropout:0.2 dense:9 sigmoid"]
)
@pytest.mark.parametrize("rejects", [False, True])
def test_any_network_of_the_books_shape_gives_the_engines_outputs(digits, layers, rejects):
    engine, images = network(layers, rejects), digits.images[:3]
    *_, y_hat = textbook.forward(explain.weights_of(engine), explain.inputs_of(images))
    np.testing.assert_allclose(y_hat / y_hat.sum(1, keepdims=True), engine.predict_proba(images), atol=1e-5)


@pytest.mark.parametrize(
    "layers", ["", "dense:8 relu", "dense:8 sigmoid dense:8 sigmoid", "conv:2:3 sigmoid"]
)
def test_other_networks_are_refused(layers):
    with pytest.raises(melonink.InputError, match="one hidden layer of sigmoid units"):
        explain.weights_of(network(layers))


@pytest.mark.parametrize("seed", range(10))
def test_each_chain_is_the_measured_gradient_and_the_change_goes_against_it(seed):
    step, path = random_step(seed)
    i, h, j = path
    changes = {chain.through_w: step.delta.w[h, j], chain.through_v: step.delta.v[i, h]}
    for through, change in changes.items():
        links = through(step, path)
        assert links.product == pytest.approx(links.measured, abs=1e-9)
        assert change == pytest.approx(-step.eta * links.product)


def test_the_finite_difference_holds_for_the_tiny_gradients_of_a_trained_network():
    model = explain.book_model()
    x, y = explain.example(model, explain.unsure_digits()["2"])
    step = explain.take_step(explain.weights_of(model.network), x, y, 0.1)
    chains = [chain.through_w(step, step.path(j=j)) for j in range(10)]
    assert min(abs(links.product) for links in chains) < 1e-9
    for links in chains:
        assert links.measured == pytest.approx(links.product, rel=1e-6, abs=0)


@pytest.mark.parametrize("seed", range(10))
def test_every_worked_equation_comes_out_on_a_calculator(seed):
    step, path = random_step(seed, d=3, q=3, l=3)  # so that no sum is cut short
    lines = [line for stage in stages(step, path) for line in (stage.worked, stage.update) if line]
    assert len(lines) == 13 + 4
    for line in lines:
        _, sum_, result = line.split(" = ")
        assert by_hand(sum_) == pytest.approx(by_hand(result), rel=0.01, abs=1e-4), line


@pytest.mark.parametrize("gap", [0.02, 0.004, 3e-5, 7e-11])
def test_a_value_near_one_keeps_the_digits_that_one_minus_it_needs(gap):
    assert 1 - by_hand(figure(1 - gap)) == pytest.approx(gap, rel=0.01)


def test_a_long_sum_begins_with_the_chosen_path():
    step, path = random_step(0)
    beta = stages(step, path)[3].worked
    assert beta.count(" + ") == 3
    assert " + … = " in beta
    first = beta.split(" = ")[1].split(" + ")[0]
    assert by_hand(first) == pytest.approx(step.net.w[path.h, path.j] * step.b[path.h], rel=0.01)


def test_the_marked_line_is_in_the_source_and_carries_the_equations_number():
    source = inspect.getsource(textbook).splitlines()
    for stage in stages(*random_step(0)):
        (line,) = (line for line in stage.source if line.active)
        assert source[line.number - 1] == line.text
        assert line.text.startswith("def ") or line.text.endswith(f"# {stage.reference}")


def test_cross_entropys_g_is_its_gradient():
    step, (_, _, j) = random_step(1)

    def loss(nudge):
        y_hat = textbook.f(step.beta[j] + nudge - step.net.theta[j])
        return -np.log(y_hat if step.y[j] else 1 - y_hat)

    g = by_hand(other_losses(step, j)["cross_entropy"][1].split(" = ")[-1])
    assert g == pytest.approx(-(loss(1e-6) - loss(-1e-6)) / 2e-6, rel=1e-3)


def test_repeating_is_standard_bp_on_a_copy():
    step, _ = random_step(2)
    before = step.net.v.copy()
    net, losses = explain.repeat(step.net, step.x, step.y, [0.3] * 5)
    expected = textbook.standard_bp(step.net, [step.x] * 5, [step.y] * 5, 0.3)
    np.testing.assert_array_equal(net.v, expected.v)
    np.testing.assert_array_equal(step.net.v, before)
    assert losses[:2] == [step.loss_before, step.loss_after]
    assert losses == sorted(losses, reverse=True)


def test_the_bundled_book_network_is_the_book_preset_on_mnist():
    model, test = explain.book_model(), mnist("test")
    assert (model.recipe, model.data) == (melonink.preset("book"), ("mnist",))
    assert np.mean(model.network.predict_proba(test.images).argmax(axis=1) == test.labels) >= 0.968


def test_the_offered_digits_leave_something_to_learn():
    model = explain.book_model()
    assert tuple(explain.unsure_digits()) == model.classes
    for label, image in explain.unsure_digits().items():
        step = explain.take_step(
            explain.weights_of(model.network), *explain.example(model, image, label), 0.1
        )
        assert step.loss_after < step.loss_before > 0.01


@pytest.mark.parametrize("guide", ["guide.md", "guide.zh-CN.md"])
def test_the_guide_agrees_with_the_program(guide, cli, capsys):
    text = (Path(__file__).parents[2] / "docs" / guide).read_text(encoding="utf-8")
    printed = " ".join(cli("explain").stdout.split())
    for line in re.findall(r"```text\n(.*?)```", text, re.DOTALL)[0].splitlines():
        assert " ".join(line.split()) in printed
    for code in re.findall(r"\| `(\w+ = [^`]+)` \|", text):
        assert code in inspect.getsource(textbook)
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0], {})
    standard, accumulated = (float(line.split()[-1]) for line in capsys.readouterr().out.splitlines())
    assert standard < accumulated / 2
