"""The generated non-digits."""

import numpy as np
import pytest

from melonink.ink import clutter


@pytest.fixture(scope="module")
def marks(mnist_test):
    return clutter.generate(mnist_test.images[:5000], 1000, np.random.default_rng(2))


def test_a_seed_gives_the_same_marks_in_the_number_asked_for(marks, mnist_test):
    assert (marks.shape, marks.dtype) == ((1000, 28, 28), np.uint8)
    assert np.array_equal(marks, clutter.generate(mnist_test.images[:5000], 1000, np.random.default_rng(2)))


def test_the_bundled_model_refuses_marks_that_it_has_not_seen(marks, bundled):
    assert np.mean([answer.label is None for answer in bundled.recognize_prepared(marks)]) > 0.95


def test_marks_are_further_from_unseen_digits_than_digits_are(marks, mnist_test):
    digits = mnist_test.images

    def nearness(images):
        ours, theirs = (x.reshape(len(x), -1).astype(np.float32) for x in (images, digits[6000:]))
        ours, theirs = (x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-6) for x in (ours, theirs))
        return (ours @ theirs.T).max(axis=1)

    marks = marks[marks[:, 10:19, 10:19].min(axis=(1, 2)) < 128]  # a solid blot overlaps any digit
    assert (nearness(marks) > np.median(nearness(digits[5000:6000]))).mean() < 0.01
