import numpy as np
import pytest

import melonink
from melonink.data import Dataset
from melonink.errors import InputError
from melonink.ink.normalize import normalize
from melonink.teaching import teach, teach_and_check


def accuracy(model, digits):
    return np.mean(model.network.predict_proba(digits.images).argmax(axis=1) == digits.labels)


@pytest.fixture(scope="module")
def odd_hand(mnist_test):
    """A writer whose 4 and 7 are mirrored: three of each digit to teach with, and twenty to test on."""
    chosen = np.array([np.flatnonzero(mnist_test.labels == digit)[:23] for digit in range(10)]).T.ravel()
    images, labels = mnist_test.images[chosen], mnist_test.labels[chosen]
    images[np.isin(labels, (4, 7))] = images[np.isin(labels, (4, 7)), :, ::-1]
    drawings = Dataset.from_arrays(images, labels, ink=True)
    return drawings.take(slice(30)), drawings.take(slice(30, None))


@pytest.fixture(scope="module")
def taught(bundled, odd_hand):
    return teach_and_check(bundled, odd_hand[0])


def test_three_drawings_a_digit_remove_half_of_the_errors(bundled, taught, odd_hand):
    before, after = (1 - accuracy(model, odd_hand[1]) for model in (bundled, taught.model))
    assert before > 0.05
    assert after <= before / 2


def test_the_checks_tell_what_changed_on_unseen_pictures(taught, mnist_test):
    drawings, mnist = taught.checks
    assert (drawings.name, drawings.count, mnist.name, mnist.count) == ("drawings", 30, "mnist", 10_000)
    assert drawings.after > drawings.before
    assert mnist.after == round(10_000 * accuracy(taught.model, mnist_test))
    assert mnist.after >= mnist.before - 20


def test_the_first_model_is_untouched_and_teaching_repeats(model, odd_hand):
    before = model.to_bytes()
    first, second = teach(model, odd_hand[0], threads=1), teach_and_check(model, odd_hand[0]).model
    assert first.to_bytes() == second.to_bytes()
    assert model.to_bytes() == before


@pytest.mark.parametrize("drawn", ["a mirrored 7", "a cross"])
def test_one_correction_is_learned_and_harms_nothing_else(bundled, written, mnist_test, drawn):
    bar = written("1")
    picture = {"a mirrored 7": written("7")[:, ::-1], "a cross": np.minimum(bar, bar.T)}[drawn]
    assert bundled.recognize(picture).label != "7"
    result = teach_and_check(bundled, Dataset.from_arrays(normalize(picture)[None], ["7"], ink=True))
    assert result.model.recognize(picture).label == "7"
    [mnist] = result.checks
    assert mnist.after >= mnist.before - 10
    noise = np.random.default_rng(0).integers(256, size=(28, 28))
    assert result.model.recognize(noise).label is None


@pytest.mark.parametrize(
    "layers", ["dense:32 sigmoid", "dense:32 batchnorm relu", "conv:8:5 pool relu dropout:0.2"]
)
def test_any_network_can_be_taught(mnist_test, odd_hand, layers):
    model = melonink.train(mnist_test.take(slice(3000, None)), preset="mlp", layers=layers, epochs=3)
    new = teach(model, odd_hand[0])
    assert accuracy(new, odd_hand[1]) > accuracy(model, odd_hand[1])
    assert accuracy(new, mnist_test) > accuracy(model, mnist_test) - 0.02


def test_drawings_that_cannot_teach_are_refused(bundled, mnist_test):
    images = mnist_test.images[:2]
    for drawings, message in [
        (Dataset.from_arrays(images, ["7", "x"]), "no class x"),
        (Dataset.from_arrays(images), "Labels are missing"),
        (Dataset.from_arrays(images * np.uint8([1, 0])[:, None, None], [7, 2]), "#2 is blank"),
        (Dataset.from_arrays(images, [7, 2], ink=False), "ink=True"),
        (mnist_test.take([]), "no drawing"),
    ]:
        with pytest.raises(InputError, match=message):
            teach(bundled, drawings)
