"""Takes studio.png, the README's screenshot: `python docs/images/studio.py`."""

import shutil
import tempfile
import threading
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from scipy.interpolate import CubicSpline

from melonink.studio.server import StudioServer
from melonink.workspace import Workspace

THREE = [(33, 27), (47, 18), (64, 23), (62, 39), (47, 48), (48, 48), (67, 57), (65, 75), (46, 82), (30, 74)]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    server = StudioServer("127.0.0.1", 0, Workspace(folder))
    threading.Thread(target=server.run, args=[[server.listener]], daemon=True).start()
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 962}, device_scale_factor=1.5, locale="en")
    page.goto(server.url)

    pad = page.locator(".pad canvas").bounding_box()
    path = CubicSpline(np.linspace(0, 1, len(THREE)), THREE)(np.linspace(0, 1, 50))
    points = (path * pad["width"] / 100 + (pad["x"], pad["y"])).tolist()
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points:
        page.mouse.move(*point)
    page.mouse.up()

    page.get_by_text("for 3").wait_for(timeout=120_000)
    page.wait_for_timeout(1500)
    page.screenshot(path=Path(__file__).with_suffix(".png"))
