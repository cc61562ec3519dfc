"""The Explain view and its route."""

import json

import pytest
from playwright.sync_api import expect

import melonink
from melonink import explain
from melonink.data import Dataset, mnist
from melonink.display import data_url
from melonink.limits import MAX_EXPLAIN_STEPS


def ask(client, **settings):
    question = {"model": "bundled:book", "picture": data_url(explain.unsure_digits()["2"])}
    return client.post("explain", json=question | settings)


def result(page):
    """What the worked equation comes to."""
    return page.locator(".explain-equation .aligned > :last-child")


def test_the_route_and_the_command_take_the_same_step(client, cli):
    printed, sent = json.loads(cli("explain", "--json").stdout), ask(client).json()
    assert {key: sent[key] for key in printed} == printed


def test_applied_steps_follow_one_another_from_seeded_random_weights(client):
    first, third = (ask(client, seed=4, applied=applied).json() for applied in ([], [0.1, 2]))
    assert third["losses"][:2] == [first["loss_before"], first["loss_after"]]
    assert third["losses"][2] == third["loss_before"] < first["loss_after"]
    assert ask(client, seed=5).json()["loss_before"] != first["loss_before"]


@pytest.mark.parametrize(
    "settings",
    [{"model": "bundled:digits"}, {"label": "x"}, {"h": 64}, {"j": -1}, {"eta": 0}, {"applied": [1e9]},
     {"applied": [0.1] * (MAX_EXPLAIN_STEPS + 1)}, {"seed": -1}, {"picture": "data:image/png;base64,AAAA"}],
    ids=lambda settings: next(iter(settings)),
)  # fmt: skip
def test_a_bad_question_gets_a_sentence(client, settings):
    response = ask(client, **settings)
    assert response.status_code == 400
    assert response.json()["error"].endswith(".")


def test_the_keyboard_walks_through_the_librarys_numbers(visit, client, check_accessibility):
    page, stages = visit("explain"), ask(client).json()["stages"]
    for stage in stages:
        expect(result(page)).to_have_text(stage["worked"].split(" = ")[-1])
        expect(page.locator(".explain-equation .reference").first).to_contain_text(stage["reference"])
        expect(page.locator("mark")).to_have_text(
            next(line["text"] for line in stage["source"] if line["active"])
        )
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading", name="The chain rule, through every output")).to_be_visible()
    expect(page.locator(".explain-routes li")).to_have_count(10)

    page.get_by_label("Hidden unit h").fill("3")
    expect(result(page)).to_have_text(
        ask(client, h=3).json()["stages"][-2]["worked"].split(" = ")[-1].replace("e", "×10")
    )
    page.get_by_text("to check by hand").click()
    expect(page.locator(".explain-ledger tbody tr")).to_have_count(10 + 64)
    check_accessibility(page)


def test_clicks_in_the_diagram_choose_units_and_open_chain_rules(visit):
    page = visit("explain")
    weights = page.locator(".explain-diagram image").first
    before = weights.get_attribute("href")
    page.locator(".unit.h").nth(9).click()
    expect(page.get_by_label("Hidden unit h")).to_have_value("9")
    assert weights.get_attribute("href") != before

    page.locator(".unit.j").nth(8).click()
    expect(page.get_by_label("Output j", exact=True)).to_have_value("8")
    page.locator(".edge text").last.click()
    expect(page.get_by_role("heading", name="The chain rule (5.7)")).to_be_visible()
    product, measured, _ = page.locator(".explain-chain dd").all_text_contents()
    assert product[:6] == measured[:6]

    side = weights.bounding_box()["width"] / 28
    weights.click(position={"x": 10.5 * side, "y": 12.5 * side})
    expect(page.get_by_label("Input i", exact=True)).to_have_value(str(12 * 28 + 10))
    expect(page.get_by_role("heading", name="through every output")).to_be_visible()


def test_a_drawn_digit_is_learned_on_a_copy(visit, draw):
    page = visit("explain/E_k")
    page.get_by_role("button", name="A 5 from MNIST").click()
    expect(page.get_by_label("The right answer")).to_have_value("5")
    draw(page)
    expect(page.get_by_label("The right answer")).to_have_value("7")

    page.get_by_role("button", name="Start from random weights").click()  # it is sure of so plain a 7
    expect(page.get_by_role("radio", name="Random")).to_be_checked()
    page.get_by_label("The right answer").select_option("1")
    expect(page.locator(".class.wanted")).to_have_text("1")
    start = result(page).text_content()
    page.get_by_label("Learning rate").fill("0.5")
    page.get_by_role("button", name="×10").click()
    expect(page.get_by_text("10 steps have taken")).to_be_visible()
    assert float(result(page).text_content()) < float(start) / 5
    expect(page.locator(".explain-learning .point")).to_have_count(11)
    page.get_by_role("button", name="Reset").click()
    expect(result(page)).to_have_text(start)


def test_a_saved_model_of_another_size_and_its_own_classes(visit, workspace):
    letters = Dataset.from_arrays(mnist("test").images[:60], [f"<b>{k % 12}" for k in range(60)])
    wide = melonink.train(letters, preset="book", layers="dense:200 sigmoid", epochs=1, epoch_size=0)
    name = workspace.models.add("wide", wide.to_bytes()).stem
    workspace.models.add(
        "relu", melonink.train(letters, preset="book", layers="dense:4 relu", epochs=1).to_bytes()
    )
    page = visit("explain/e")
    expect(page.locator(".model-picker option")).to_have_count(2)
    page.locator(".model-picker select").select_option(name)
    expect(page.locator(".explain-routes li")).to_have_count(12)
    page.get_by_label("Hidden unit h").fill("199")
    expect(page.locator(".explain-diagram")).to_contain_text("128 to 199 of 200")
    expect(page.get_by_label("The right answer")).to_contain_text("<b>11")


def test_a_blank_drawing_says_what_to_do_and_a_saved_one_can_be_picked(visit, draw, drawings):
    page = visit("explain")
    draw(page, button="right")
    expect(page.locator(".failed")).to_contain_text("blank")
    tile = page.get_by_role("button", name="Your drawing of").first
    tile.click()
    expect(page.get_by_label("The right answer")).to_have_value(tile.get_attribute("aria-label")[-1])
    expect(page.locator(".explain-diagram")).to_be_visible()
    expect(page.locator(".explain-diagram .ink image")).to_have_attribute(
        "href", tile.locator("img").get_attribute("src")
    )


def test_chinese_on_a_dark_phone(visit, check_accessibility):
    page = visit("explain/delta_theta", language="zh", theme="dark", width=360)
    expect(page.get_by_role("heading", name="更新输出层的阈值")).to_be_visible()
    for stop in page.locator(".explain-phase button").all():
        stop.click()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name="输出层神经元的梯度项").click()
    check_accessibility(page)
