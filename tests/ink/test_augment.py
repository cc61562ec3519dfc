import numpy as np
import pytest

from melonink.ink.augment import augment

SEEDS = np.random.default_rng(0).integers(2**64, size=500, dtype=np.uint64)
INDICES = np.arange(500)


def test_a_copy_depends_on_its_own_seed_alone(mnist_test):
    copies = augment(mnist_test.images, INDICES, SEEDS)
    assert np.array_equal(copies[:90:-7], augment(mnist_test.images, INDICES[:90:-7], SEEDS[:90:-7]))
    assert len(np.unique(augment(mnist_test.images, 0 * INDICES, SEEDS), axis=0)) == len(SEEDS)


def test_strength_sets_how_much_changes_and_the_originals_stay(mnist_test):
    images = mnist_test.images[:500].copy()
    changes = [
        abs(augment(images, INDICES, SEEDS, level) - images.astype(int)).mean() for level in (0, 0.3, 1, 3)
    ]
    assert changes[0] == 0
    assert np.all(np.diff(changes) > 0)
    assert np.array_equal(images, mnist_test.images[:500])


def test_strokes_get_both_thinner_and_fatter(mnist_test):
    ink = augment(mnist_test.images, 0 * INDICES, SEEDS).sum(axis=(1, 2)) / mnist_test.images[0].sum()
    assert 0.2 < ink.min() < 0.6
    assert 1.5 < ink.max() < 3


def test_a_copy_is_still_the_same_digit(bundled, mnist_test):
    answers = bundled.network.predict_proba(augment(mnist_test.images, INDICES, SEEDS)).argmax(axis=1)
    assert np.mean(answers == mnist_test.labels[:500]) > 0.97


def test_other_sizes_are_refused_before_the_kernel_runs():
    with pytest.raises(ValueError, match="28×28"):
        augment(np.zeros((1, 8, 8), np.uint8), INDICES[:1], SEEDS[:1])
