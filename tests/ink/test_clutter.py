"""The generated non-digits."""

import numpy as np
import pytest

from melonink import data
from melonink.ink import clutter


@pytest.fixture(scope="module")
def digits():
    return data.mnist("test").images


def test_a_seed_gives_the_same_marks_in_the_number_asked_for(digits):
    first, second = (clutter.generate(digits[:300], 250, np.random.default_rng(1)) for _ in range(2))
    assert first.shape == (250, 28, 28)
    assert first.dtype == np.uint8
    assert np.array_equal(first, second)


def test_marks_are_further_from_unseen_digits_than_digits_are(digits):
    def nearness(images):
        ours, theirs = (x.reshape(len(x), -1).astype(np.float32) for x in (images, digits[6000:]))
        ours, theirs = (x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-6) for x in (ours, theirs))
        return (ours @ theirs.T).max(axis=1)

    marks = clutter.generate(digits[:5000], 1000, np.random.default_rng(2))
    marks = marks[marks[:, 10:19, 10:19].min(axis=(1, 2)) < 128]  # a solid blot overlaps any digit
    assert (nearness(marks) > np.median(nearness(digits[5000:6000]))).mean() < 0.01
