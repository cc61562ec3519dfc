"""What all views share: the two languages and themes, small screens, and a server that goes away."""

import re

import pytest
from playwright.sync_api import expect

from melonink.display import png_url
from melonink.model import DEFAULT_MODEL

SEVEN = [[(0.3, 0.25), (0.7, 0.25), (0.7, 0.26), (0.45, 0.8)]]


@pytest.mark.parametrize(("language", "theme", "width"), [("en", "light", 1920), ("zh-CN", "dark", 360)])
def test_every_view_opens_by_keyboard_and_is_accessible(visit, check_accessibility, language, theme, width):
    page = visit("models", language=language, theme=theme, width=width)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    assert page.locator("html").get_attribute("lang") == language
    for link in page.get_by_role("navigation").get_by_role("link").all():
        link.press("Enter")
        page.locator(f"[data-ready={link.get_attribute('href')[1:]}]").wait_for()
        assert bool(re.search("[一-鿿]", page.locator("h1").inner_text())) == (language != "en")
        check_accessibility(page)
    assert {url.split("/")[2] for url in fetched if url.startswith("http")} == {page.url.split("/")[2]}


def test_the_switches_outlast_a_reload_and_keep_the_drawing(visit, draw):
    page = visit("recognize")
    draw(page, SEVEN)
    page.get_by_role("button", name="Switch between light and dark").click()
    page.get_by_role("button", name="中文").click()
    expect(page.locator("h1")).to_have_text("写一个数字")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".recognize-label")).to_have_text("7")


def test_the_page_outlasts_its_server(visit, draw, start_server, tmp_path):
    with start_server(tmp_path) as first:
        page = visit("draw", at=first)
        draw(page, SEVEN)
    expect(page.locator(".offline")).to_contain_text("Your drawing is kept")
    page.keyboard.press("7")
    expect(page.get_by_text("The server did not answer")).to_be_visible()
    with start_server(tmp_path, first.access.port) as second:
        expect(page.locator(".offline")).to_be_empty()
        page.keyboard.press("7")
        expect(page.get_by_text("Saved as 7.")).to_be_visible()
        assert second.studio.workspace.drawings.counts() == {"7": 1}
        page.close()
    page.errors[:] = [error for error in page.errors if "net::ERR_" not in error]


def test_labels_and_names_stay_text(visit, client, watch, workspace, digits):
    markup = "<img src=x><b>瓜"
    for label, image in zip([markup, "1"], digits.images[::3], strict=False):
        workspace.drawings.add(label, image)
    workspace.models.add("a&amp;b", DEFAULT_MODEL.read_bytes())
    client.post("train/start", json={"data": ["drawings"], "recipe": {"epochs": 1}})
    watch()
    page = visit("draw")
    for view, text in [("draw", markup), ("train", markup), ("models", "a&amp;b"), ("recognize", markup)]:
        page.locator(f"nav [href='#{view}']").click()
        if view == "recognize":
            page.get_by_role("combobox", name="Model").select_option("model")
        expect(page.locator(f"[data-ready={view}]")).to_contain_text(text)
        assert page.locator("img[src=x]").count() == 0


def test_the_chinese_of_the_servers_sentences_matches_what_it_says(
    visit, client, watch, workspace, digits, tmp_path
):
    def refusal(route, **body):
        return client.post(route, json=body).json()["error"]

    def run(**recipe):
        client.post("train/start", json={"data": ["drawings"], "recipe": recipe})
        return watch()

    (unlabelled := tmp_path / "rows.csv").write_text((",".join(["0", "255"] * 392) + "\n") * 3)
    blank = png_url(0 * digits.images[0])
    said = [
        refusal("setup/data", data=[source])
        for source in ("drawings", "", str(tmp_path / "no"), str(unlabelled))
    ]
    said += [refusal("drawings", label="1", picture=blank)]
    specs = ("dense:9 pool", "pool:30", "swish", "dense:", "dense:999999")
    said += [refusal("setup/layers", layers=layers, classes=10) for layers in specs]
    recipes = ({"epochs": 0}, {"momentum": 2}, {"learning_rate": 0})
    said += [refusal("train/start", data=["mnist"], recipe=recipe) for recipe in recipes]
    workspace.drawings.add_all(digits.take([0, 1]))
    said += [run()["error"]]
    workspace.drawings.add_all(digits.take([3]))
    said += [*run(validation=0.1)["notes"], run(validation=0.5)["notes"][1]]
    said += [run(optimizer="sgd", learning_rate=1e20)["error"]]
    said += [refusal("models/rename", id="model", name=name) for name in ("model-2", "a/b")]
    said += [client.post("models/import", files={"files": ("a", b"b")}).json()["error"]]
    client.post("train/start", json={"data": ["drawings"], "recipe": {}, "paused": True})
    watch(lambda frame: frame["state"] == "paused")
    said += [refusal("train/start", data=["mnist"], recipe={})]

    page = visit("models", language="zh")
    chinese = page.evaluate("async (said) => said.map((await import('./language.js')).inOwnWords)", said)
    assert set(chinese) & set(said) == set()
