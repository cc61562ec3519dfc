"""Takes the guide's screenshots: `python docs/images/explain.py`."""

import shutil
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from melonink.studio.server import StudioServer
from melonink.workspace import Workspace

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    server = StudioServer("127.0.0.1", 0, Workspace(folder))
    threading.Thread(target=server.run, args=[[server.listener]], daemon=True).start()
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for locale, suffix in {"en": ".png", "zh-CN": ".zh-CN.png"}.items():
        page = browser.new_page(viewport={"width": 1280, "height": 1130}, locale=locale)
        page.goto(f"{server.url}#explain/delta_w")
        page.locator("[data-ready]").wait_for(timeout=120_000)
        page.screenshot(path=Path(__file__).with_suffix(suffix))
