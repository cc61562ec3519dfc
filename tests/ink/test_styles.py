import numpy as np
import pytest

from melonink.ink import skeletons, styles
from melonink.ink.normalize import normalize
from melonink.ink.strokes import draw


def test_a_path_passes_through_its_points_and_turns_at_a_corner():
    (curve,), (bent,) = (
        skeletons.trace(style, np.random.default_rng(0), 0) for style in ("0,0 50,0 50,50", "0,0 50,0! 50,50")
    )
    assert curve[::5].tolist() == bent[::5].tolist() == [[0, 0], [50, 0], [50, 50]]
    assert curve[:, 0].max() > 51
    assert bent[:, 0].max() == pytest.approx(50)


def test_every_choice_is_made_and_a_slash_lifts_the_pen():
    rng = np.random.default_rng(0)
    assert {len(skeletons.trace("0,0 9,9 (/ 0,9 9,0|)", rng, 0)) for _ in range(20)} == {1, 2}


def test_a_stroke_is_as_wide_as_its_pen_and_strokes_are_not_joined():
    picture = draw([np.array([[0, 0], [0, 1]]), np.array([[1, 0], [1, 1]])], width=0.15, side=48)
    assert picture[24].sum() / 255 == pytest.approx(2 * 6, abs=0.1)
    assert not picture[:, 10:38].any()


@pytest.mark.parametrize("digit", range(10))
def test_every_style_reads_as_its_digit(bundled, digit):
    rng = np.random.default_rng(0)
    for name, style in skeletons.load("skeletons.toml")[str(digit)].items():
        pictures = [
            normalize(draw([stroke * (0.7, 1) for stroke in skeletons.trace(style, rng, 0)], 0.07))
            for _ in range(12)
        ]
        labels = [answer.label for answer in bundled.recognize_prepared(np.stack(pictures))]
        assert labels.count(str(digit)) >= 10, name


def test_generated_digits_are_seeded_balanced_and_legible(bundled):
    images, labels = styles.generate(650, np.random.default_rng(1))
    assert np.array_equal(images, styles.generate(650, np.random.default_rng(1))[0])
    assert np.bincount(labels).tolist() == 10 * [65]
    assert np.mean(bundled.network.predict_proba(images).argmax(axis=1) == labels) > 0.97
