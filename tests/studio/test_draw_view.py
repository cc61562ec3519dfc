import zipfile

import numpy as np
from playwright.sync_api import expect

from melonink import data

PATHS = {
    "0": "50,20 33,35 32,65 50,80 68,65 67,35 50,20",
    "1": "52,20 50,50 48,80",
    "2": "33,32 50,18 68,34 32,80 32,80 70,80",
    "3": "34,24 64,22 64,44 46,50 68,56 64,80 33,77",
    "4": "40,20 30,58 30,58 72,58/60,25 58,82",
    "5": "66,20 38,20 38,20 35,48 35,48 66,48 66,78 33,78",
    "6": "62,20 38,38 33,72 55,82 68,60 48,50 35,62",
    "7": "30,22 70,22 70,22 45,80",
    "8": "62,24 42,18 35,36 66,62 58,82 36,78 36,60 64,36 62,24",
    "9": "65,26 42,18 32,42 55,50 65,28 65,28 60,82",
}


def written(digit, rng):
    """The digit's strokes, a little different every time."""
    strokes = [
        np.array([point.split(",") for point in path.split()], float) for path in PATHS[digit].split("/")
    ]
    return [((stroke + rng.normal(0, 1.2, stroke.shape)) / 100).tolist() for stroke in strokes]


def test_draw_thirty_digits_save_them_train_on_them_and_recognize_a_new_one(visit, draw, workspace):
    rng = np.random.default_rng(0)
    page = visit("draw")
    for digit in "0123456789" * 3:
        expect(page.locator(".draw-prompt strong")).to_have_text(digit)
        draw(page, written(digit, rng))
        page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="All 30")).to_be_visible()
    assert data.load(workspace.drawings.folder).counts == dict.fromkeys("0123456789", 3)

    page.get_by_role("link", name="Train on my drawings").click()
    expect(page.get_by_label("Preset")).to_have_value("small")
    page.get_by_label("Epochs", exact=True).fill("1")
    page.get_by_role("button", name="Start training").click()
    page.get_by_role("link", name="Try it on the pad").click()

    expect(page.get_by_role("combobox", name="Model")).to_have_value("small")
    for digit in "528":
        draw(page, written(digit, rng))
        expect(page.locator(".recognize-label")).to_have_text(digit)
        page.keyboard.press("Escape")


def test_relabel_and_delete_can_be_undone(visit, workspace, drawings, check_accessibility):
    page = visit("draw")
    tiles, before = page.locator(".tiles button"), workspace.drawings.list()

    def undo(message):
        page.locator(".toast", has_text=message).get_by_role("button", name="Undo").press("Enter")
        expect(page.get_by_role("button", name="9 3")).to_be_visible()
        assert workspace.drawings.list() == before

    tiles.nth(0).press("Space")
    tiles.nth(3).press("Space")
    page.get_by_label("New label").fill("瓜")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="瓜 2")).to_be_visible()
    check_accessibility(page)
    undo("Relabelled 2")

    tiles.nth(0).click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".draw-prompt strong")).to_have_text("9")
    undo("Deleted 1")


def test_two_tabs_see_each_others_drawings(visit, draw):
    tabs = [visit("draw"), visit("draw")]
    for tab, digit in zip(tabs, "17", strict=True):
        draw(tab, written(digit, np.random.default_rng(0)))
        tab.keyboard.press(digit)
    for tab in tabs:
        expect(tab.locator(".tiles li")).to_have_text(["7", "1"])


def test_a_folder_comes_in_and_the_originals_files_go_out(visit, digits, tmp_path):
    data.save(digits, tmp_path / "我的 数字")
    page = visit("draw")
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "我的 数字")
    expect(page.get_by_role("button", name="All 30")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export 3_04 files").click()
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert sorted(name[:2] for name in names) == [f"{digit}_" for digit in range(10) for _ in range(3)]
