"""The Read view and its route."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from melonink import data

# Shows a picture in place of a camera, which a test machine does not have.
CAMERA = """async (bytes) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  setInterval(() => canvas.getContext("2d").drawImage(image, 0, 0), 50);
  navigator.mediaDevices.getUserMedia = async () => (window.stream = canvas.captureStream());
}"""


@pytest.fixture(scope="module")
def photo():
    """The first six digits of MNIST's test set, in two lines: 721 and 041."""
    rows = data.mnist("test").images[:6].reshape(2, 3, 28, 28)[..., 4:-4]
    ink = np.pad(np.vstack([np.pad(np.hstack(row), 6) for row in rows]), 10)
    file = io.BytesIO()
    Image.fromarray(~ink).resize((4 * ink.shape[1], 4 * ink.shape[0])).save(file, "PNG")
    return file.getvalue()


def choose(page, content):
    page.locator(".drop input").first.set_input_files({"name": "a.png", "mimeType": "", "buffer": content})


def expect_text(page, text):
    expect(page.locator(".read-text:visible")).to_have_js_property("textContent", text)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path().read_text(encoding="utf-8").splitlines()


def test_the_route_refuses_in_one_sentence(client, photo):
    def error(*files):
        response = client.post("read/file?model=bundled:digits", files=[("files", file) for file in files])
        assert response.status_code == 400
        return response.json()["error"]

    assert error(("notes.png", b"words")).startswith("notes.png is not a picture")
    assert "one picture at a time" in error(("a.png", photo), ("b.png", photo))


def test_a_photo_is_corrected_copied_downloaded_and_kept(visit, workspace, photo):
    page = visit("read")
    choose(page, photo)
    expect_text(page, "721\n041")

    page.get_by_role("button", name="Digit 1: 7").click()
    for key in ("ArrowRight", "3", "ArrowRight", "ArrowRight", "Delete"):
        page.keyboard.press(key)
    expect_text(page, "731\n41")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("on the clipboard")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").split() == ["731", "41"]
    assert downloaded(page, "Numbers CSV") == ["731", "41"]
    assert [row[:3] for row in downloaded(page, "Digits CSV")[1:]] == ["1,7", "1,3", "1,1", "2,4", "2,1"]

    page.get_by_role("button", name="The corrected (1)").click()
    expect(page.get_by_role("button", name="All (4)")).to_be_visible()
    assert workspace.drawings.counts() == {"3": 1}
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="All (5)")).to_be_visible()
    assert workspace.drawings.counts() == {}


def test_a_row_of_one_digit_becomes_drawings_in_one_go(visit, workspace, photo):
    page = visit("read")
    choose(page, photo)
    page.get_by_role("button", name="Digit 1: 7").click()
    page.get_by_label("For its whole line").check()
    page.get_by_role("button", name="That is a 9").click()
    page.get_by_role("button", name="All (6)").click()
    expect(page.get_by_text("Added 6")).to_be_visible()
    assert workspace.drawings.counts() == {"0": 1, "1": 1, "4": 1, "9": 3}


def test_a_spreadsheet_gets_no_formula(visit):
    script = """async (labels) => {
      const beside = document.querySelector("link[href$='read.css']").href;
      const { numbersCsv } = await import(new URL("read/text.js", beside));
      return numbersCsv(labels.map((label) => ({ label, before: " " }))).text();
    }"""
    assert visit("read").evaluate(script, ["-5", "-5-3", "=A1", "2,5"]) == "-5,'-5-3,'=A1,\"2,5\"\r\n"


def test_the_wide_pad_reads_a_signed_decimal(visit, draw):
    page = visit("read")
    page.get_by_text("Write a number", exact=True).click()
    minus, point = [(0.1, 0.5), (0.16, 0.5)], [(0.35, 0.74), (0.351, 0.745)]
    seven, one = [(0.2, 0.25), (0.31, 0.25), (0.25, 0.75)], [(0.42, 0.25), (0.41, 0.75)]
    draw(page, [minus, seven, point, one])
    expect_text(page, "-7.1")

    page.get_by_text("A picture", exact=True).click()
    page.keyboard.press("Escape")  # which is not for a pad that is out of sight
    page.get_by_text("Write a number", exact=True).click()
    expect(page.get_by_role("button", name="Clear")).to_be_enabled()


def test_the_camera_takes_a_picture_and_is_released(visit, photo):
    page = visit("read")
    page.evaluate(CAMERA, list(photo))
    page.get_by_role("button", name="Take a photo").click()
    page.get_by_role("button", name="Read this").click()
    expect_text(page, "721\n041")
    assert page.evaluate("stream.active") is False


def test_the_steps_show_on_a_phone_in_chinese(visit, photo, check_accessibility):
    page = visit("read", language="zh", theme="dark", width=360)
    choose(page, photo)
    expect_text(page, "721\n041")
    before = page.locator(".read-stage img").get_attribute("src")
    page.get_by_text("笔迹", exact=True).click()
    assert page.get_by_alt_text("笔迹").get_attribute("src") != before
    check_accessibility(page)
