import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import melonink
from melonink import data
from melonink.model import DEFAULT_MODEL

ONE = [[(0.5, 0.2), (0.5, 0.8)]]


@pytest.fixture
def page(visit):
    return visit("recognize")


def answer(page):
    return expect(page.locator(".recognize-label"))


def test_the_answer_and_the_inside_follow_the_pen(page, draw, check_accessibility):
    box = page.locator(".pad canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"]
    page.mouse.move(x, y + 60)
    page.mouse.down()
    page.mouse.move(x, y + 300)
    answer(page).to_have_text("1")  # with the pen still down
    page.mouse.move(x, y + box["height"] + 40)
    page.mouse.up()  # outside the pad
    page.keyboard.press("Escape")
    answer(page).to_be_empty()

    draw(page)
    answer(page).to_have_text("7")
    expect(page.locator(".bars li")).to_have_count(10)
    expect(page.locator(".recognize-evidence")).to_contain_text("for 7")
    page.get_by_role("heading", name="What each layer").scroll_into_view_if_needed()
    expect(page.get_by_text("feature maps").first).to_be_visible()
    check_accessibility(page)
    page.get_by_role("combobox", name="Model").select_option("bundled:book")
    page.get_by_role("heading", name="What each layer").scroll_into_view_if_needed()
    expect(page.get_by_text("64 units")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Undo").click()
    answer(page).to_have_text("7")


def test_two_digits_are_not_taken_for_one(page, draw):
    draw(page, [[(x, 0.38), (x + 0.2, 0.38), (x + 0.2, 0.385), (x + 0.08, 0.65)] for x in (0.2, 0.6)])
    expect(page.get_by_role("link", name="Several digits")).to_be_visible()


def test_on_the_grid_the_left_button_paints_and_the_right_erases(page, draw):
    page.get_by_label("28×28").check()
    draw(page, ONE)
    answer(page).to_have_text("1")
    draw(page, ONE, button="right")
    expect(page.get_by_text("Not a digit")).to_be_visible()


def test_a_finger_draws_on_a_phone(visit):
    page = visit("recognize", width=360, has_touch=True, is_mobile=True, device_scale_factor=3)
    box = page.locator(".pad canvas").bounding_box()
    screen = page.context.new_cdp_session(page)
    for kind, height in [("touchStart", 0.8), ("touchMove", 0.5), ("touchMove", 0.2)]:
        finger = {"x": box["x"] + 150, "y": box["y"] + height * box["height"]}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".recognize-badge")).to_have_text("1")
    assert page.evaluate("scrollY") == 0


def test_a_close_second_guess_is_named(page, tmp_path):
    images = data.mnist("test").images[:3000]
    doubt = next(
        found
        for found in melonink.load().recognize_prepared(images)
        if found.label and sorted(found.probabilities)[-2] > 0.25 and found.rejection < 0.1
    )
    Image.fromarray(doubt.image).save(tmp_path / "doubt.png")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "doubt.png")
    expect(page.get_by_text(f"or maybe {doubt.runner_up}")).to_be_visible()


def test_a_correction_makes_a_new_model_shows_before_and_after_and_can_be_undone(
    page, draw, workspace, drawings, check_accessibility
):
    bundled = DEFAULT_MODEL.read_bytes()
    draw(page, [[(0.38, 0.27), (0.56, 0.2), (0.56, 0.21), (0.48, 0.8)]])
    expect(page.locator("[aria-busy=false] .recognize-label")).to_have_text(re.compile("[17]"))
    other = "7" if page.locator(".recognize-label").inner_text() == "1" else "1"
    page.get_by_role("button", name=f"That is a {other}").click()
    expect(page.get_by_role("row", name="Your other drawings (30)")).to_be_visible()
    expect(page.get_by_role("combobox", name="Model")).to_have_value("my-handwriting")
    answer(page).to_have_text(other)
    check_accessibility(page)
    assert workspace.drawings.counts()[other] == 4

    page.get_by_role("button", name="Undo teaching").click()
    expect(page.get_by_text("Undone.")).to_be_visible()
    answer(page).not_to_have_text(other)
    assert (workspace.models.list(), len(workspace.drawings.list())) == ([], 30)
    assert DEFAULT_MODEL.read_bytes() == bundled


def test_a_dropped_zip_is_answered_picture_by_picture(page, client, drawings):
    archive = list(client.get("drawings/export", params={"form": "images"}).content)
    page.evaluate(
        """(bytes) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], "mine.zip"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        archive,
    )
    expect(page.locator(".recognize-files li")).to_have_count(30)
    page.locator(".recognize-files li button").last.click()
    answer(page).to_have_text("9")
