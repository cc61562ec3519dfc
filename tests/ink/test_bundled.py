"""What the bundled model and the `small` preset promise, as far as the package's own data can show it."""

import numpy as np

import melonink
from melonink import data, presets
from melonink.ink import clutter
from melonink.model import DEFAULT_MODEL


def test_the_model_is_what_the_best_preset_makes(bundled):
    assert bundled.recipe == presets.preset("best")
    assert (bundled.data, len(bundled.history)) == (("mnist",), bundled.recipe.epochs)
    assert DEFAULT_MODEL.stat().st_size < 5_000_000


def test_it_labels_mnist_and_knows_how_sure_it_is(bundled, mnist_test):
    probabilities, rejection = bundled.network.score(mnist_test.images)
    right = probabilities.argmax(axis=1) == mnist_test.labels
    assert right.mean() > 0.996
    assert np.mean(rejection < 0.5) > 0.995
    assert abs(probabilities.max(axis=1).mean() - right.mean()) < 0.005


def test_it_refuses_clutter_that_it_has_not_seen(bundled, mnist_test):
    answers = bundled.recognize_prepared(clutter.generate(mnist_test.images, 600, np.random.default_rng(5)))
    assert np.mean([answer.label is None for answer in answers]) > 0.95


def test_thirty_drawings_go_far_with_no_options(mnist_test):
    digits = data.mnist("train")
    thirty = digits.take(np.concatenate([np.flatnonzero(digits.labels == digit)[:3] for digit in range(10)]))
    answers = melonink.train(thirty).network.predict_proba(mnist_test.images).argmax(axis=1)
    assert np.mean(answers == mnist_test.labels) > 0.85
