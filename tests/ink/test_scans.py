import numpy as np

from melonink.ink import scans


def test_rescanned_digits_are_seeded_changed_and_legible(bundled, mnist_test):
    digits, labels = mnist_test.images[:500], mnist_test.labels[:500]
    copies = scans.rescan(digits, np.random.default_rng(0))
    assert np.array_equal(copies, scans.rescan(digits, np.random.default_rng(0)))
    ink = copies.sum(axis=(1, 2)) / digits.sum(axis=(1, 2))
    assert ink.min() < 0.8
    assert ink.max() > 1.6
    assert np.mean(bundled.network.predict_proba(copies).argmax(axis=1) == labels) > 0.97


def test_a_blank_stays_blank():
    assert not scans.rescan(np.zeros((3, 28, 28), np.uint8), np.random.default_rng(0)).any()
