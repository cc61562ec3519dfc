"""One real server and one real Chromium, shared by every test of the studio."""

import contextlib
import functools
import json
import os
import re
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
SEVEN = [[(0.3, 0.25), (0.7, 0.25), (0.7, 0.26), (0.45, 0.8)]]
NO_GRAPHICS_CARD = ["--disable-gpu", "--disable-software-rasterizer"]  # emulating one is slow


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
def start(client):
    """`start(epochs=1)` trains on the drawings, with these settings and any others of the `order`."""

    def post(*, order=(), **recipe):
        return client.post("train/start", json={"data": ["drawings"], "recipe": recipe, **dict(order)})

    return post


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
        browser = playwright.chromium.launch(executable_path=found, args=NO_GRAPHICS_CARD)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def tabs(browser):
    """`tabs(number, **settings)`. A tab serves test after test, since a new one is slow to load plotly."""

    @functools.cache
    def tab(number, **settings):
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"], **settings)
        page.set_default_timeout(PATIENCE_MS)
        page.errors = []
        page.on("console", lambda message: is_fault(message) and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(error.stack or error.message))
        return page

    return tab


def is_fault(message):
    """A refusal of bad input is an answer."""
    return message.type == "error" and not re.search("Failed to load .* status of (400|413)", message.text)


@pytest.fixture
def visit(tabs, server):
    """`visit("draw")` opens a view in a tab with nothing stored. Any error in the console fails the test."""
    opened = []

    def open_view(view, *, language="en", theme="light", width=1280, motion="reduce", at=server, **settings):
        opened.append(page := tabs(len(opened), locale=language, **settings))
        page.errors.clear()
        page.emulate_media(color_scheme=theme, reduced_motion=motion)
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(f"{at.url}#{view}")
        page.locator("[data-ready], main > .failed").wait_for(state="attached")
        return page

    yield open_view
    errors = [error for page in opened for error in page.errors]
    for page in opened:
        page.evaluate("onpagehide = () => [localStorage, sessionStorage].forEach((kept) => kept.clear()); 0")
        page.goto("about:blank")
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
    """`draw(page, strokes)` with the mouse, by default a 7. Points are fractions of the pad's sides."""

    def draw_strokes(page, strokes=SEVEN, button="left"):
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
