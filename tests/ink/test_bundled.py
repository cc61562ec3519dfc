"""What the bundled model promises, as far as the package's own data can show it."""

import numpy as np

from melonink import presets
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
