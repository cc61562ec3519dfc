"""What all views share: the two languages and themes, small screens, and a server that goes away."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from melonink.display import data_url, encoded
from melonink.model import DEFAULT_MODEL


@pytest.mark.parametrize(("language", "theme", "width"), [("en", "light", 1920), ("zh", "dark", 360)])
def test_every_view_opens_by_keyboard_and_is_accessible(
    visit, drawings, check_accessibility, language, theme, width
):
    page = visit("models", language=language, theme=theme, width=width)
    assert page.locator("html").get_attribute("lang").startswith(language)
    for link in page.get_by_role("navigation").get_by_role("link").all():
        link.press("Enter")
        page.locator(f"[data-ready={link.get_attribute('href')[1:]}]").wait_for()
        assert bool(re.search("[一-鿿]", page.locator("h1").inner_text())) == (language != "en")
        check_accessibility(page)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => new URL(name).host)")
    assert set(fetched) == {page.url.split("/")[2]}


def test_the_switches_outlast_a_reload_and_keep_the_drawing(visit, draw):
    page = visit("recognize")
    draw(page)
    page.get_by_role("button", name="Switch between light and dark").click()
    page.get_by_role("button", name="中文").click()
    expect(page.locator("h1")).to_have_text("写一个数字")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".recognize-label")).to_have_text("7")


def test_the_page_outlasts_its_server(visit, draw, start_server, tmp_path):
    with start_server(tmp_path) as first:
        page = visit("draw", at=first)
        draw(page)
    expect(page.locator(".offline")).to_contain_text("Your drawing is kept")
    page.keyboard.press("7")
    expect(page.get_by_text("The server did not answer")).to_be_visible()
    with start_server(tmp_path, first.access.port) as second:
        expect(page.locator(".offline")).to_be_empty()
        page.keyboard.press("7")
        expect(page.get_by_text("Saved as 7.")).to_be_visible()
        assert second.studio.workspace.drawings.counts() == {"7": 1}
    page.errors[:] = [error for error in page.errors if "net::ERR_" not in error]


def test_labels_and_names_stay_text(visit, start, watch, workspace, digits):
    markup = "<img src=x><b>瓜"
    for label, image in zip([markup, "1"], digits.images[::3], strict=False):
        workspace.drawings.add(label, image)
    workspace.models.add("a&amp;b", DEFAULT_MODEL.read_bytes())
    start(epochs=1)
    watch()
    page = visit("draw")
    for view, text in [("draw", markup), ("train", markup), ("models", "a&amp;b"), ("recognize", markup)]:
        page.locator(f"nav [href='#{view}']").click()
        if view == "recognize":
            page.get_by_role("combobox", name="Model").select_option("model")
        expect(page.locator(f"[data-ready={view}]")).to_contain_text(text)
        assert page.locator("img[src=x]").count() == 0


def test_the_troubles_of_ordinary_use_are_told_in_chinese(visit, client, start, watch, workspace, digits):
    """Each real trouble must find the row of strings/sentences.js that has these words."""

    def refusal(route, **body):
        return client.post(route, json=body).json()["error"]

    def dropped(name, content, route="setup/files"):
        return client.post(
            route, params={"model": "bundled:digits"}, files={"files": (name, content)}
        ).json()["error"]

    def run(**recipe):
        start(**recipe)
        return watch()

    row, png = b",".join([b"0", b"255"] * 392) + b"\n", encoded(digits.images[0])
    table = b"label" + b"".join(b",p%d" % at for at in range(784)) + b"\n1," + row
    said = [
        ("还没有样本", refusal("setup/data", sources=["drawings"])),
        ("请输入数据的路径", refusal("setup/data", sources=[""])),
        ("找不到这个文件", refusal("setup/data", sources=[str(workspace.root / "no")])),
        ("空白", refusal("drawings", drawings=[{"label": "1", "picture": data_url(0 * digits.images[0])}])),
        ("缺少标记", dropped("a.csv", row * 3)),
        ("第 3 行", dropped("a.csv", table + b"3,0,0\n")),
        ("第 3 行", dropped("a.csv", table + b"2,0,x" + row[5:])),
        ("哪一列是标记", dropped("a.csv", b"1," + row + b"2," + row)),
        ("是空的", dropped("a.csv", b"")),
        ("读成图片", dropped("a.csv", b"label,a,b,c\n1,0,2,3\n2,5,6,7\n")),
        ("网页", dropped("a.gz", b"<html>404</html>")),
        ("不完整", dropped("a.csv.gz", gzip.compress((b"1," + row) * 9)[:-20])),
        ("不完整", dropped("a.png", png[:100], "read/file")),
        ("不是能读取的图片", dropped("a.png", b"words", "read/file")),
        ("不能用作模型", dropped("a.safetensors", b"words", "models/import")),
        ("第 2 层需要图像", refusal("setup/layers", layers="dense:9 pool", classes=10)),
        ("图像太小", refusal("setup/layers", layers="pool:30", classes=10)),
        ("写法有误", refusal("setup/layers", layers="swish", classes=10)),
        ("上限", refusal("setup/layers", layers="dense:999999", classes=10)),
        ("之间的整数", refusal("train/start", data=["mnist"], recipe={"epochs": 0})),
        ("范围", refusal("train/start", data=["mnist"], recipe={"momentum": 2})),
        ("找不到它了", refusal("models/delete", id="none")),
    ]
    workspace.drawings.add_all(digits.take([0, 1]))
    said += [("两个类别", run()["error"])]
    workspace.drawings.add_all(digits.take([3]))
    said += zip(["的样本；请补上", "不留验证集"], run(validation=0.1)["notes"], strict=False)
    said += [
        ("不计入验证", run(validation=0.5)["notes"][1]),
        ("发散", run(optimizer="sgd", learning_rate=1e20)["error"]),
        ("同名", refusal("models/rename", id="model", name="model-2")),
        ("名称不能使用", refusal("models/rename", id="model", name="a/b")),
    ]

    translate = "async (sentence) => (await import('./language.js')).inOwnWords(sentence)"
    page = visit("models", language="zh")
    for words, english in said:
        assert words in page.evaluate(translate, english)
