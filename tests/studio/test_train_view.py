import numpy as np
import pytest
from playwright.sync_api import expect

import melonink
from melonink import data


@pytest.fixture
def page(visit, drawings):
    page = visit("train/drawings")
    expect(page.get_by_text("30 pictures in 10 classes")).to_be_visible()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def figure(page, name):
    return expect(page.locator(".train-stats div", has_text=name).first.locator("dd"))


def test_a_run_is_stepped_survives_a_reload_and_goes_on_for_ten_more_epochs(
    page, workspace, check_accessibility
):
    page.get_by_label("Preset").select_option("book")
    for name, value in {"Hidden size": "12", "Learning rate": "0.5", "Dropout": "0.1", "Epochs": "2"}.items():
        page.get_by_role("spinbutton", name=name, exact=True).fill(value)
    page.get_by_role("spinbutton", name="Momentum").fill("0.3")
    press(page, "Step by step")
    figure(page, "Step").to_have_text("1")
    press(page, "One step")
    figure(page, "Step").to_have_text("2")

    page.reload()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    expect(page.get_by_label("Hidden size")).to_have_value("12")
    expect(page.get_by_role("button", name="Start training")).to_be_disabled()
    expect(page.locator(".train-learning .bars li")).to_contain_text(["dense:12", "dense:10"])
    press(page, "Resume")
    expect(page.get_by_text("Saved as book.")).to_be_visible()
    press(page, "10 more epochs")
    expect(page.get_by_text("Saved as book-2.")).to_be_visible()
    figure(page, "Epoch").to_have_text("12 / 12")
    recipe = melonink.load(workspace.models.path("book-2")).recipe
    assert recipe.layers == "dense:12 sigmoid dropout:0.1"
    assert (recipe.optimizer, recipe.momentum, recipe.learning_rate) == ("momentum", 0.3, 0.5)

    for name in ("book", "book-2"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    differences = page.get_by_role("group", name="Settings that differ")
    expect(differences.locator("tbody th")).to_have_text(["Continued from", "Epochs"])
    expect(page.locator(".card:has(.train-runs) .legendtext")).to_have_text(["book", "book-2"] * 2)
    for fold in page.locator("summary").all():
        fold.click()
    page.set_viewport_size({"width": 360, "height": 800})
    check_accessibility(page)


def test_the_layer_editor_shows_shapes_and_parameters(page):
    page.get_by_label("Preset").select_option("classic")
    page.locator("summary", has_text="Layers").click()
    rows, text = page.locator(".train-layers li"), page.get_by_label("As text")
    press(page, "pool")
    press(page, "conv")
    press(page, "Move up: 2, conv")
    page.get_by_label("channels").fill("6")
    page.get_by_label("pad", exact=True).check()
    expect(text).to_have_value("conv:6:3:same pool:2 dense:64 sigmoid")
    expect(rows.nth(1).locator(".train-figures span")).to_have_text(["28×28×6", "60"])
    expect(page.get_by_text(f"{60 + (14 * 14 * 6 + 1) * 64 + 65 * 10:,} parameters")).to_be_visible()

    press(page, "Move up: 3, dense")
    expect(page.get_by_text("Layer 3, pool, is given 64 values")).to_be_visible()
    press(page, "Remove: 3, pool")
    page.get_by_label("Epochs", exact=True).fill("1")
    press(page, "Start training")  # which the preset's two layer rates would not allow
    expect(page.locator(".train-monitor pre")).to_contain_text("conv:6:3:same dense:64 sigmoid")
    expect(page.get_by_text("Saved as classic.")).to_be_visible()


def test_the_preview_of_augmentation_follows_its_strength(page):
    page.locator("summary", has_text="Augmentation").click()
    pictures = page.locator(".train-distorted img")
    expect(pictures).to_have_count(24)
    sources = pictures.evaluate_all("(images) => images.map((image) => image.src)")
    assert len(set(sources)) == 24
    page.get_by_label("Strength").fill("0")
    expect(pictures.nth(1)).to_have_attribute("src", sources[0])


def test_bad_input_gets_a_sentence(page, tmp_path):
    page.get_by_label("Epochs", exact=True).fill("")
    press(page, "Start training")
    expect(page.locator(".toast")).to_contain_text("epochs must be a whole number")
    page.get_by_label("Files").check()
    page.get_by_label("Path of a file").fill(str(tmp_path / "nothing.csv"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("nothing.csv does not exist")).to_be_visible()


def test_a_folder_dragged_onto_the_page_becomes_the_data(page, digits, tmp_path):
    data.save(digits.take(np.arange(240) % 6), tmp_path / "两类 digits")  # over a hundred files in a folder
    dragged = {"items": [], "files": [str(tmp_path / "两类 digits")], "dragOperationsMask": 1}
    screen = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        screen.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": dragged})
    expect(page.get_by_text("240 pictures in 2 classes")).to_be_visible()
