"""The Diagnose view, and the report that it hands out."""

import pytest
from playwright.sync_api import expect

import melonink
from melonink import Dataset, data
from melonink.diagnosis.report import write_report

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def weak(digits, tmp_path_factory):
    """It makes many mistakes, and its training data is quickly searched for neighbors."""
    data.save(digits, path := tmp_path_factory.mktemp("weak") / "digits.npz")
    return melonink.train(path, preset="mlp", layers="dense:3 relu", epochs=1, epoch_size=300, validation=0)


@pytest.fixture
def diagnosing(visit, workspace, weak):
    def open_view(**settings):
        workspace.models.add("weak", weak.to_bytes())
        page = visit("models", **settings)
        page.locator("[aria-label=weak] a").click()  # Try it, which chooses the model for every view
        page.locator("nav [href='#diagnose']").click()
        return page

    return open_view


def test_a_cell_opens_its_examples_and_neighbors(diagnosing, workspace, drawings, weak, check_accessibility):
    found = melonink.diagnose(weak, workspace.drawings.dataset())
    page = diagnosing(language="zh", theme="dark", width=360)
    expect(page.locator(".diagnose-score strong")).to_have_text(f"{found.evaluation.accuracy:.2%}")

    (label, answer), examples = next(item for item in found.cells.items() if len(set(item[0])) == 2)
    row = page.locator(".diagnose-matrix tbody tr").nth(int(label))
    row.locator("td").nth(int(answer)).get_by_role("button").press("Enter")
    expect(page.locator(".diagnose-misread li")).to_have_count(len(examples))
    expect(page.locator(".diagnose-nearest figure")).to_have_count(5 * len(examples))
    check_accessibility(page)
    page.locator(".diagnose-misread button").press("Enter")
    expect(page.locator(".diagnose-misread li")).to_have_count(len(found.mistakes))


def test_a_mislabelled_drawing_is_mended_or_deleted_with_undo(diagnosing, workspace, digits):
    for image, label in zip(digits.images[[0, 12, 3, 27]], "0419", strict=True):
        workspace.drawings.add("7" if label == "0" else label, image)
    page = diagnosing()
    for action, after in [("Relabel", "0149"), ("Delete", "149")]:
        page.get_by_role("button", name=action).click()
        expect(page.get_by_text("No label is in doubt.")).to_be_visible()
        assert "".join(workspace.drawings.counts()) == after
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("button", name="Undo")).to_have_count(0)
        expect(page.get_by_text("Labelled 7, looks like 0")).to_be_visible()
    assert "".join(workspace.drawings.counts()) == "1479"


def test_other_data_can_be_dropped_and_its_report_downloaded(diagnosing, digits, tmp_path):
    page = diagnosing()
    expect(page.locator(".diagnose-score")).to_contain_text("10,000")
    page.get_by_label("Pictures", exact=False).and_(page.locator("select")).select_option("drawings")
    expect(page.get_by_text("You have no drawings yet.")).to_be_visible()

    data.save(digits.take(slice(27)), tmp_path / "class.csv")
    page.locator(".drop input").first.set_input_files(tmp_path / "class.csv")
    expect(page.locator(".diagnose-score")).to_contain_text("of 27 pictures")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert "class.csv#" in download.value.path().read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "theme", "title"), [("en", "light", "Diagnosis"), ("zh", "dark", "诊断报告")]
)
def test_the_report_stands_alone_and_keeps_text_as_text(
    browser, digits, weak, tmp_path, check_accessibility, language, theme, title
):
    odd = Dataset.from_arrays(digits.images, [MARKUP, *digits.label_names[1:]], name=MARKUP)
    write_report(melonink.diagnose(weak, odd), tmp_path / "report.html")
    with browser.new_page(
        locale=language, color_scheme=theme, viewport={"width": 360, "height": 800}
    ) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert page.locator("h1").inner_text() == title
        expect(page.locator(".cell:visible")).to_have_count(0)
        page.locator("tbody tr").last.get_by_role("link").click()
        expect(page.locator(".cell:visible li")).to_contain_text(f"{MARKUP}#1")
        check_accessibility(page)
    assert [url for url in asked if not url.startswith("data:")] == [(tmp_path / "report.html").as_uri()]
