"""Every lesson in the catalog is run in full, and must show what its text says."""

import re

import numpy as np
import pytest

from melonink import explain, textbook
from melonink.lessons import catalog, plane, race, sets

LESSONS = catalog()


@pytest.mark.parametrize("name", LESSONS)
def test_its_claims_hold(name):
    lesson, final = LESSONS[name], {}
    for standing in race(lesson):
        final |= {key: point.figures for key, point in standing.items()}
    assert {run for claim in lesson.claims for run in (claim.higher, claim.lower)} == set(lesson.runs)
    for claim in lesson.claims:
        assert claim.by > 0
        assert claim.holds(final), (claim, final)


@pytest.mark.parametrize("name", LESSONS)
def test_it_is_written_in_both_languages(name):
    lesson = LESSONS[name]
    for text in (lesson.title, lesson.setup, lesson.why):
        assert re.search(r"[a-z]{3}", text["en"])
        assert re.search(r"[\u4e00-\u9fff]", text["zh"])
    assert all(set(run.name) == {"en", "zh"} for run in lesson.runs.values())


def test_runs_start_from_the_same_weights_and_a_seed_changes_them():
    def first_losses(seed):
        return {
            point.figures["training_loss"] for point in next(race(LESSONS["learning-rate"], seed)).values()
        }

    assert len(first_losses(0)) == 1
    assert first_losses(0) != first_losses(1)


def test_no_held_out_digit_is_trained_on():
    data = sets.load(1000)
    assert not {image.tobytes() for image in data.training.inputs} & {
        image.tobytes() for image in data.held_out.inputs
    }


@pytest.mark.parametrize("name", sets.PLANES)
def test_the_boundary_that_is_drawn_is_where_the_trained_network_is_undecided(name):
    *_, last = race(LESSONS[name])
    net, points = explain.weights_of(last["four"].network), sets.load(name).training
    np.testing.assert_array_equal(textbook.forward(net, points.inputs)[-1].round(), plane.targets(points))

    right, down = plane.boundary(plane.landscape(net, points)).T
    (left, far), (bottom, top) = plane.extent(points)
    *_, y_hat = textbook.forward(net, np.c_[left + right * (far - left), top - down * (top - bottom)])
    assert len(y_hat) > plane.SIDE
    np.testing.assert_allclose(y_hat, 0.5, atol=0.03)
