"""Fig. 5.8 against a step worked by hand and against central differences."""

import numpy as np
import pytest

from melonink import textbook
from melonink.textbook import Weights

XOR_X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
XOR_Y = np.array([[0.0], [1], [1], [0]])


def mean_error(net, xs, ys):
    return textbook.error(textbook.forward(net, xs)[-1], ys) / len(xs)


def test_a_step_worked_by_hand():
    # Each threshold cancels its input, so b = ŷ = ½, g = ½·½·½ = 1/8 and e = ½·½·4·g = 1/8.
    net = Weights(np.array([[1.5]]), np.array([3.0]), np.array([[4.0]]), np.array([2.0]))
    new = textbook.standard_bp(net, np.array([[2.0]]), np.array([[1.0]]), eta=0.8)
    assert [part.item() for part in new] == pytest.approx([1.7, 2.9, 4.05, 1.9])


@pytest.mark.parametrize(("train", "count"), [(textbook.standard_bp, 1), (textbook.accumulated_bp, 6)])
def test_the_change_is_minus_eta_times_the_gradient(train, count):
    rng = np.random.default_rng(0)
    net = textbook.start(5, 4, 3, rng, -1, 1)
    xs, ys = rng.random((count, 5)), np.eye(3)[rng.integers(3, size=count)]
    new = train(net, xs, ys, 0.3)
    for before, after in zip(net, new, strict=True):
        for index in np.ndindex(before.shape):
            value, errors = before[index], []
            for nudge in [1e-5, -1e-5]:
                before[index] = value + nudge
                errors.append(mean_error(net, xs, ys))
            before[index] = value
            assert after[index] - value == pytest.approx(-0.3 * (errors[0] - errors[1]) / 2e-5, abs=1e-10)


def test_standard_bp_learns_xor_from_the_books_start():
    net = textbook.start(2, 4, 1, np.random.default_rng(0))
    for _ in range(1000):
        net = textbook.standard_bp(net, XOR_X, XOR_Y, eta=3)
    np.testing.assert_allclose(textbook.forward(net, XOR_X)[-1], XOR_Y, atol=0.1)


@pytest.mark.filterwarnings("error")
def test_the_sigmoid_saturates_quietly():
    assert textbook.f(np.array([-1e4, 1e4])).tolist() == [0, 1]
