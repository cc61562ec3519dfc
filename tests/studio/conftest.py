"""One real server and one real Chromium, shared by every test of the studio."""

import contextlib
import json
import os
import shutil
import threading
from pathlib import Path

import httpx
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from melonink import data
from melonink.studio.server import StudioServer
from melonink.workspace import Workspace

# Generous, since the first answer may wait for the kernels to compile. No test measures time.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@contextlib.contextmanager
def running(root, port=0):
    server = StudioServer("127.0.0.1", port, Workspace(root))
    thread = threading.Thread(target=server.run, args=[[server.listener]])
    thread.start()
    try:
        yield server
    finally:
        server.studio.closing.set()
        server.should_exit = True
        thread.join()


@contextlib.contextmanager
def signed_in(server):
    base = f"http://127.0.0.1:{server.access.port}/api/"
    with httpx.Client(base_url=base, timeout=PATIENCE_MS / 1000, trust_env=False) as client:
        client.get(server.url)
        yield client


@pytest.fixture(scope="session")
def start_server():
    """`with start_server(folder, port=0) as server`, for a test that needs a studio of its own."""
    return running


@pytest.fixture(scope="session")
def sign_in():
    """`with sign_in(server) as client`."""
    return signed_in


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("studio") / "西瓜 work space") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """The shared server, whose workspace is emptied after each test."""
    yield shared_server
    shared_server.studio.close()
    for folder in shared_server.studio.workspace.root.glob("*/"):
        shutil.rmtree(folder)


@pytest.fixture
def workspace(server):
    return server.studio.workspace


@pytest.fixture
def client(server):
    """An HTTP client that has the cookie. Paths are relative to /api/."""
    with signed_in(server) as client:
        yield client


@pytest.fixture(scope="session")
def digits():
    """Thirty of MNIST's digits, three of each."""
    test = data.mnist("test")
    return test.take(np.concatenate([np.flatnonzero(test.labels == label)[:3] for label in range(10)]))


@pytest.fixture
def drawings(workspace, digits):
    """The thirty digits, saved as the user's drawings."""
    return workspace.drawings.add_all(digits)


@pytest.fixture
def watch(client):
    """`watch(until)` is the first frame of the run for which `until` is true; by default, its last."""

    def first_frame(until=lambda frame: frame["state"] in ("finished", "stopped", "failed")):
        with client.stream("GET", "train/events") as events:
            frames = (json.loads(line.removeprefix("data: ")) for line in events.iter_lines() if line)
            return next(filter(until, frames))

    return first_frame


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(found).exists():
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(
                "No browser for the page's tests: install Chromium, or run `playwright install chromium`."
            )
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, server):
    """`visit("draw")` opens a view in a new tab. Any error in the console fails the test."""
    contexts, errors = [], []

    def note(message):
        refused = "Failed to load resource" in message.text and "status of 400" in message.text
        if message.type == "error" and not refused:  # a refusal of bad input is an answer, not a fault
            errors.append(f"{message.text} {message.location['url']}")

    def open_view(view, *, language="en", theme="light", width=1280, at=server, **settings):
        context = browser.new_context(
            locale=language, color_scheme=theme, viewport={"width": width, "height": 900}, **settings
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.errors = errors
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(f"{at.url}#{view}")
        page.locator("[data-ready], main > .failed").wait_for(state="attached")
        return page

    yield open_view
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="session")
def check_accessibility():
    """Fails on anything that axe finds, and on a page that is wider than its window."""
    axe = Axe()

    def check(page):
        results = axe.run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it scrolls sideways"

    return check


@pytest.fixture(scope="session")
def draw():
    """`draw(page, strokes)` with the mouse. Points are fractions of the pad's width and height."""

    def draw_strokes(page, strokes, button="left"):
        canvas = page.locator(".pad canvas").first
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        for stroke in strokes:
            points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke]
            page.mouse.move(*points[0])
            page.mouse.down(button=button)
            for point in points[1:]:
                page.mouse.move(*point)
            page.mouse.up(button=button)

    return draw_strokes
