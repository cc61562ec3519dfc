"""What every test shares."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def _no_real_workspace(tmp_path_factory):
    """Covers fixtures of a wider scope too, which are set up before those of a single test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MELONINK_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        yield


@pytest.fixture(autouse=True)
def _own_workspace(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MELONINK_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
