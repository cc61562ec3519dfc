"""Whatever is done to a picture that leaves its digit the same must leave its normal form much the same."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from melonink.ink.normalize import normalize, normalize_all

quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
digits = st.sampled_from("0123456789")
shares = st.floats(0, 1)
colors = st.tuples(*3 * [st.integers(0, 255)])
seeds = st.integers(0, 1000)


def assert_alike(picture, plain, least=0.93):
    forms = [ndimage.gaussian_filter(normalize(one).astype(float), 1).ravel() for one in (picture, plain)]
    assert forms[0].any()
    assert np.corrcoef(forms)[0, 1] > least


@quick
@given(digits, st.integers(16, 400), st.floats(1.1, 4), st.floats(1.1, 4), shares, shares)
def test_size_and_place_do_not_matter(written, digit, height, wider, taller, x, y):
    sheet = (int(height * wider), int(height * taller))
    assert_alike(written(digit, height, sheet=sheet, place=(x, y)), written(digit))


@quick
@given(digits, st.floats(0.005, 0.2))
def test_any_pen_gives_strokes_like_mnists(written, digit, pen):
    picture = written(digit, 200, pen)
    assert_alike(picture, written(digit), least=0.88)
    assert 0.6 < normalize(picture).sum() / normalize(written(digit)).sum() < 1.7


@quick
@given(digits, colors, colors)
def test_colors_do_not_matter(written, digit, ink, paper):
    assume(np.abs(np.subtract(ink, paper)).max() >= 30)
    assert_alike(written(digit, ink=ink, paper=paper), written(digit), least=0.99)


@quick
@given(digits, st.floats(0.02, 0.2), shares, shares)
def test_a_negative_gives_the_same(written, digit, pen, x, y):
    picture = written(digit, 60, pen, place=(x, y))
    assert np.array_equal(normalize(picture), normalize(255 - picture))


@quick
@given(digits, st.floats(0, 6.3), st.floats(0, 0.5), st.floats(1, 30), st.floats(0, 6), st.integers(0, 130))
def test_shadows_and_grain_do_not_matter(written, digit, angle, depth, sharpness, grain, ink):
    y, x = np.mgrid[-1:1:160j, -1:1:160j]
    light = 1 - depth / (1 + np.exp(sharpness * (x * np.cos(angle) + y * np.sin(angle))))
    photo = np.random.default_rng(0).normal(written(digit, pen=0.05, ink=ink, paper=200) * light, grain)
    assert_alike(photo.clip(0, 255).astype(np.uint8), written(digit))


@quick
@given(
    digits, st.floats(-1, 1), st.floats(-1, 1), st.floats(0.3, 1), st.floats(0.2, 0.6), st.integers(0, 120)
)
def test_a_round_shadow_is_no_ink_however_dark(written, digit, left, top, radius, depth, ink):
    y, x = np.mgrid[-1:1:160j, -1:1:160j]
    light = 1 - depth / (1 + np.exp(15 * (np.hypot(x - left, y - top) - radius)))
    assert_alike(np.uint8(written(digit, pen=0.04, ink=ink, paper=200) * light), written(digit))


@quick
@given(digits, st.lists(st.tuples(st.sampled_from([8, 25, 215, 232]), st.integers(5, 235)), max_size=3))
def test_stray_dots_are_dropped(written, digit, dots):
    picture = Image.fromarray(written(digit, sheet=(240, 240)))
    for dot in dots:
        ImageDraw.Draw(picture).circle(dot, 4, 0)
    assert_alike(np.asarray(picture), written(digit), least=0.99)


@quick
@given(digits, st.integers(0, 15), st.integers(1, 8), st.sampled_from([0, 120]), st.sampled_from([0, 3, -5]))
def test_a_frame_is_dropped(written, digit, inset, width, tone, tilt):
    frame = Image.new("L", (200, 200), 255)
    inset += 3 * abs(tilt)
    ImageDraw.Draw(frame).rectangle((inset, inset, 199 - inset, 199 - inset), outline=tone, width=width)
    picture = np.minimum(frame.rotate(tilt, fillcolor=255), written(digit, 90, sheet=(200, 200)))
    assert_alike(picture, written(digit))


@quick
@given(digits, st.booleans(), st.integers(25, 70), st.integers(0, 24), st.integers(40, 220), st.floats(-8, 8))
def test_rules_do_not_matter_even_as_dark_as_the_ink(written, digit, squared, spacing, start, tone, turn):
    paper = np.full((300, 300), 245, np.uint8)
    paper[start::spacing] = tone
    if squared:
        paper[:, start::spacing] = tone
    paper = Image.fromarray(paper).rotate(turn).crop((50, 50, 250, 250))
    assert_alike(np.minimum(paper, written(digit, pen=0.06, sheet=(200, 200), ink=40)), written(digit))


@pytest.mark.parametrize("digit", "0358")
def test_pale_rules_on_a_thumbnail_do_not_matter(written, digit):
    paper = np.full((60, 60), 255, np.uint8)
    paper[10::20] = 170
    assert_alike(np.minimum(paper, written(digit, 36, sheet=(60, 60))), written(digit))


@quick
@given(digits, st.floats(0.1, 0.28), st.floats(1.3, 2.5), st.booleans(), st.floats(0, 5))
def test_a_fat_and_blurred_digit_is_no_shadow(written, digit, pen, room, chalk, grain):
    small = written(digit, 20, pen, sheet=(int(20 * room), int(20 * room)), ink=30, paper=210)
    enlarged = Image.fromarray(~small if chalk else small).resize((240, 240))
    assert_alike(np.random.default_rng(0).normal(enlarged, grain).clip(0, 255).astype(np.uint8), small)


@pytest.mark.parametrize("digit", "279")
def test_a_small_digit_is_found_on_a_large_photo_of_a_desk(written, digit):
    sheet = written(digit, 40, 0.07, (900, 600), (0.3, 0.6), ink=110, paper=220)
    desk = np.pad(sheet, ((200, 0), (150, 250)), constant_values=60) * np.linspace(0.6, 1, 1300)
    assert_alike(np.uint8(np.random.default_rng(0).normal(desk, 2)), written(digit))


@quick
@given(digits, st.floats(0.02, 0.2))
def test_a_digit_may_be_cropped_to_its_ink(written, digit, pen):
    picture = written(digit, pen=pen)
    cropped = picture[np.ix_(picture.min(axis=1) < 255, picture.min(axis=0) < 255)]
    assert_alike(cropped, picture)


@pytest.mark.parametrize("digit", "0147")
@pytest.mark.parametrize("desk", [20, 110])
def test_the_desk_around_a_sheet_is_not_ink(written, digit, desk):
    sheet = written(digit, pen=0.04, sheet=(170, 200), ink=40, paper=220)
    assert_alike(np.pad(sheet, ((40, 70), (90, 60)), constant_values=desk), written(digit))


@pytest.mark.parametrize("digit", "04689")
def test_a_fat_digit_is_not_taken_for_a_sheet(written, digit):
    chalk = Image.fromarray(written(digit, pen=0.3, ink=255, paper=0)).resize((110, 160))
    assert_alike(np.asarray(chalk), np.asarray(chalk.reduce(3)))


def test_a_detached_stroke_is_kept(written):
    five = written("5")
    broken = five.copy()
    broken[38:46] = 255  # the neck, which parts the roof from the belly
    assert ndimage.label(broken < 128)[1] == 2
    assert_alike(broken, five)


def test_the_form_is_mnists(written):
    for digit in "0123456789":
        form = normalize(written(digit, 57, place=(0.1, 0.9)))
        assert (form.shape, form.dtype, form.max()) == ((28, 28), np.uint8, 255)
        assert 19 <= (form.max(axis=1) > 64).sum() <= 21
        assert ndimage.center_of_mass(form) == pytest.approx((14, 14), abs=0.5)


def test_mnist_passes_unchanged_in_either_polarity(mnist_test):
    assert np.array_equal(normalize_all(mnist_test.images), mnist_test.images)
    assert np.array_equal(normalize_all(255 - mnist_test.images), mnist_test.images)


@quick
@given(digits, st.integers(16, 120), st.floats(0.01, 0.2))
def test_normalizing_twice_is_normalizing_once(written, digit, height, pen):
    once = normalize(written(digit, height, pen))
    assert np.array_equal(normalize(once), once)


def test_a_picture_is_normalized_alike_alone_and_in_a_set(written):
    pictures = [written(d, 18, sheet=(28, 28), place=(0, 1), ink=9 * int(d), paper=200) for d in "0123456789"]
    pictures += [255 - pictures[0], np.zeros((28, 28), np.uint8), normalize(pictures[3])]
    assert np.array_equal(normalize_all(np.stack(pictures)), [normalize(picture) for picture in pictures])


@quick
@given(
    st.integers(1, 300), st.integers(1, 300), st.integers(0, 255), st.floats(-40, 40), st.floats(0, 6), seeds
)
def test_bare_paper_is_blank(height, width, tone, slope, grain, seed):
    slope, grain = np.multiply((slope, grain), min(height, width) >= max(28, height / 2, width / 2))
    light = tone + slope * np.linspace(-1, 1, width)
    paper = np.random.default_rng(seed).normal(light, grain, (height, width)).clip(0, 255)
    assert not normalize(paper.astype(np.uint8)).any()


@quick
@given(st.integers(1, 600), st.integers(1, 40), st.booleans(), shares, seeds)
def test_any_pixels_at_all_give_a_picture(long, short, upright, density, seed):
    picture = np.uint8(255) * (np.random.default_rng(seed).random((short, long)) < density)
    with np.errstate(all="raise", under="ignore"):
        assert normalize(picture.T if upright else picture).shape == (28, 28)
