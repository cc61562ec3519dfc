from playwright.sync_api import expect

from melonink.model import BUNDLED
from melonink.studio import guard


def test_import_rename_download_and_delete_with_undo(visit, workspace, check_accessibility):
    source = BUNDLED / "book.safetensors"
    page = visit("models")
    page.locator("input[type=file]").set_input_files(source)
    page.get_by_role("button", name="Rename").click()
    page.keyboard.type("我的 模型")
    page.keyboard.press("Enter")
    actions = page.get_by_role("group", name="我的 模型")
    with page.expect_download() as download:
        actions.get_by_role("button", name="Download").click()
    assert download.value.path().read_bytes() == source.read_bytes()
    check_accessibility(page)

    actions.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("You have no models of your own yet.")).to_be_visible()
    page.locator(".toast", has_text="Deleted").get_by_role("button", name="Undo").click()
    actions.get_by_role("link", name="Try it").click()
    expect(page.get_by_role("combobox", name="Model")).to_have_value("我的 模型")
    assert workspace.models.path("我的 模型").read_bytes() == source.read_bytes()


def test_a_file_past_the_limit_gets_its_sentence(visit, monkeypatch, tmp_path):
    monkeypatch.setattr(guard, "MAX_REQUEST_BYTES", 1000)
    (huge := tmp_path / "huge.safetensors").write_bytes(bytes(20_000_000))
    page = visit("models")
    page.locator("input[type=file]").set_input_files(huge)
    expect(page.locator(".toast")).to_contain_text("give its path instead")
