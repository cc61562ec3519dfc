"""How the studio feels: a real `melonink studio` process, driven through Chromium.

python benchmarks/studio.py
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from melonink import data, presets
from melonink.workspace import Workspace

ROUNDS, MOVES = 3, 120
CNN = presets.preset("cnn").to_dict()

# From the pointer's event to the start of the frame that shows the answer for it.
STOPWATCH = """() => {
  let moved;
  addEventListener("pointerrawupdate", (event) => (moved = event.timeStamp), true);
  window.arm = () => void (window.delay = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - moved));
    });
    observer.observe(document.querySelector(".recognize-remark"), { childList: true });
  }));
}"""


class Studio:
    def __init__(self, url, client, page, workspace):
        self.url, self.client, self.page, self.workspace = url, client, page, workspace

    def open(self, view, ready):
        """Seconds from another view to this one, until `ready` is on the page."""
        self.page.goto(f"{self.url}#read")
        self.page.wait_for_selector("[data-ready]")
        return self.time(f"location.hash = '{view}'", ready)

    def time(self, action, ready):
        script = f"""async (ready) => {{
          const began = performance.now();
          {action};
          while (!document.querySelector(ready)) await new Promise(requestAnimationFrame);
          return (performance.now() - began) / 1000;
        }}"""
        return self.page.evaluate(script, ready)

    def train(self, source, recipe, name, meanwhile=None):
        """Seconds from the order to the saved model."""
        began = time.perf_counter()
        order = {"data": [source], "recipe": recipe, "name": name}
        while self.client.post("train/start", json=order).is_error:  # the run before is just ending
            began = time.perf_counter()
        if meanwhile:
            meanwhile()
            self.client.post("train/steer", json={"command": "stop"})
        while not (self.workspace.models.folder / f"{name}.safetensors").exists():
            time.sleep(0.01)
        return time.perf_counter() - began

    def strokes(self):
        """The median and the 95th percentile over the moves of a pen that draws a 0."""
        page = self.page
        page.keyboard.press("Escape")
        box = page.locator(".pad canvas").bounding_box()
        angles = np.linspace(0, 2 * np.pi, MOVES)
        xs, ys = 0.5 + 0.2 * np.sin(angles), 0.5 - 0.3 * np.cos(angles)
        points = np.column_stack([box["x"] + box["width"] * xs, box["y"] + box["height"] * ys]).tolist()
        page.mouse.move(*points[0])
        page.mouse.down()
        page.wait_for_selector(".recognize-evidence")
        delays = []
        for point in points[1:]:
            page.evaluate("arm()")
            page.mouse.move(*point)
            delays.append(page.evaluate("delay"))
        page.mouse.up()
        return f"{np.median(delays):.0f} ms (95th percentile {np.percentile(delays, 95):.0f} ms)"


@contextmanager
def running():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        options = ["--no-browser", "--port", "0", "--workspace", folder]
        command = [sys.executable, "-m", "melonink", "studio", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = process.stdout.readline().strip()
                client = httpx.Client(base_url=httpx.URL(url).join("/api/"), timeout=120, trust_env=False)
                client.get(url)
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 900})
                page.set_default_timeout(120_000)
                yield Studio(url, client, page, Workspace(folder))
            finally:
                process.terminate()


def pad(studio):
    studio.train("mnist", {**CNN, "epochs": 1}, "warm-up")
    studio.open("recognize", "[data-ready=recognize]")
    studio.page.evaluate(STOPWATCH)
    row("pen move to answer on screen", studio.strokes())

    def draw():
        time.sleep(1)
        row("the same while `cnn` trains", studio.strokes())

    studio.train("mnist", {**CNN, "epochs": 1000}, "long", draw)


def watching(studio):
    unwatched, watched = [], []
    for turn in range(ROUNDS):
        studio.page.goto("about:blank")
        time.sleep(1)
        unwatched.append(studio.train("mnist", CNN, f"unwatched-{turn}"))
        studio.open("train", ".chart .main-svg")
        time.sleep(1)
        watched.append(studio.train("mnist", CNN, f"watched-{turn}"))
    without, with_page = statistics.median(unwatched), statistics.median(watched)
    row("`cnn` on MNIST, from Start to the saved model, with no page open", f"{without:.2f} s")
    row("the same, watched in Train", f"{with_page:.2f} s ({without / with_page:.0%} of the speed)")


def many_runs(studio):
    studio.page.goto("about:blank")
    studio.workspace.drawings.add_all(data.mnist("test").take(slice(10)))
    for seed in range(100 - len(studio.workspace.models.list())):
        studio.train("drawings", {"epochs": 20, "seed": seed}, f"run-{seed}")
    for view, last in [("models", ".models-list li"), ("train", ".train-runs tbody tr")]:
        seconds = [studio.open(view, f"{last}:nth-child(100)") for _ in range(ROUNDS)]
        row(f"opening {view.title()} with 100 saved runs", median_ms(seconds))


def many_drawings(studio):
    studio.workspace.drawings.add_all(data.mnist("test").take(slice(10, 5000)))
    row(
        "opening Draw with 5,000 drawings",
        median_ms([studio.open("draw", ".tiles li") for _ in range(ROUNDS)]),
    )
    seconds = []
    for _ in range(ROUNDS):
        studio.page.locator(".pad canvas").click()
        save = "document.querySelector('.tiles').remove(); document.querySelector('button.primary').click()"
        seconds.append(studio.time(save, ".tiles li"))
    row("saving one more, until the gallery shows it", median_ms(seconds))


def median_ms(seconds):
    return f"{1000 * statistics.median(seconds):.0f} ms"


def row(what, figure):
    print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    row("in the studio", "median")
    row("---", "---")
    with running() as studio:
        for measure in (pad, watching, many_runs, many_drawings):
            measure(studio)
