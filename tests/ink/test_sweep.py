"""The quick filters, against SciPy's and against lines drawn pixel by pixel."""

import numpy as np
import pytest
from scipy import ndimage

from melonink.ink.rules import SLOPES, find_rules
from melonink.ink.sweep import along, around


@pytest.mark.parametrize("reach", [0, 1, 2, 5, 40])
@pytest.mark.parametrize("shape", [(1, 1), (17, 30), (3, 9, 4)])
def test_squares_and_lines_agree_with_scipy(shape, reach):
    picture, side = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8), 2 * reach + 1
    for pick, plain in ((np.minimum, ndimage.minimum_filter), (np.maximum, ndimage.maximum_filter)):
        assert np.array_equal(around(picture, pick, reach), plain(picture, side, axes=(-2, -1)))
        assert np.array_equal(along(picture, pick, reach), plain(picture, side, axes=(-2,)))


@pytest.mark.parametrize("level", [False, True])
def test_a_hairline_is_found_at_every_slope(level):
    rows = np.arange(200)
    for slope in np.linspace(SLOPES[0], SLOPES[-1], 41):
        dark = np.zeros((200, 160), np.uint8)
        dark[rows, np.rint(80 + slope * (rows - 100)).astype(int)] = 200
        dark = dark.T if level else dark
        assert find_rules(dark, 150, level=level)[dark > 0].mean() > 170
