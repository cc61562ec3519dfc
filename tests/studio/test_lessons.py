"""The Lessons view and its route."""

import json

from playwright.sync_api import expect

from melonink.lessons import catalog, race


def test_the_stream_is_the_librarys_race(client):
    lines = client.get("lessons/run", params={"name": "loss", "seed": 3}).text.split("\n\n")[:-1]
    *frames, end = (json.loads(line.removeprefix("data: ")) for line in lines)
    assert end == {}
    assert [frame["squared"]["figures"] for frame in frames] == [
        standing["squared"].figures for standing in race(catalog()["loss"], 3)
    ]


def test_an_unknown_lesson_is_refused(client):
    assert "no lesson 'none'" in client.get("lessons/run", params={"name": "none"}).json()["error"]


def test_one_click_runs_a_lesson(visit, check_accessibility):
    page = visit("lessons/loss")
    expect(page.locator(".lessons-layout nav button")).to_have_count(len(catalog()))
    page.get_by_role("button", name="Standard or accumulated BP").click()
    expect(page.get_by_text("Finished")).to_be_visible()
    expect(page.locator(".chart .scatterlayer .trace")).to_have_count(2 * 3)
    standard, _, accumulated = page.locator(".lessons-stage td:last-child").all_text_contents()
    assert float(standard.rstrip("%")) > float(accumulated.rstrip("%")) + 20
    check_accessibility(page)

    page.get_by_role("button", name="another seed").click()
    expect(page.get_by_text("Finished")).to_be_visible()
    expect(page.locator(".lessons-stage td:last-child").last).not_to_have_text(accumulated)


def test_the_boundary_moves_and_every_number_shows_on_a_chinese_phone(visit, check_accessibility):
    page = visit("lessons", language="zh", theme="dark", width=360, motion="no-preference")
    expect(page.get_by_text("已完成")).to_be_visible()
    boundary = page.locator(".boundary").first
    trained = boundary.get_attribute("d")
    expect(page.locator(".lessons-network .weight")).to_have_count(2 * 4 + 4)
    for point, target in enumerate([1, 1, 0, 0]):
        page.locator(".lessons-stage select").select_option(str(point))
        assert abs(float(page.locator(".lessons-network .value").last.text_content()) - target) < 0.2
    check_accessibility(page)

    page.get_by_role("slider").press("Home")
    expect(page.get_by_text("0 轮之后", exact=True)).to_be_visible()
    assert boundary.get_attribute("d") != trained


def test_a_run_that_breaks_off_can_be_tried_again(visit):
    page = visit("lessons/loss")
    page.route(
        "**/api/lessons/run*", lambda route: route.fulfill(content_type="text/event-stream", body=""), times=1
    )
    page.get_by_role("button", name="The learning rate").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("Finished")).to_be_visible()
