"""The server as a process, under load, and over a long sitting."""

import gc
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import melonink
from melonink.display import data_url
from melonink.errors import InputError
from melonink.studio.server import StudioServer

ENDLESS = {"data": ["drawings"], "recipe": {"epochs": 100_000, "epoch_size": 100_000}}


def test_the_command_steps_past_a_busy_port_and_ctrl_c_keeps_the_run(server, workspace, drawings):
    busy = server.access.port
    command = [sys.executable, "-m", "melonink", "studio", "--no-browser", "--port", str(busy)]
    with subprocess.Popen(
        [*command, "--workspace", workspace.root],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            url = httpx.URL(process.stdout.readline().strip())
            with httpx.Client(base_url=url.join("/api/"), timeout=90, trust_env=False) as client:
                client.get(url)
                client.post("train/start", json=ENDLESS).raise_for_status()
                with client.stream("GET", "train/events") as events:
                    lines = events.iter_lines()
                    next(line for line in lines if '"running"' in line)
                    process.send_signal(signal.SIGINT)
                    said = process.communicate(timeout=90)[1]
        finally:
            process.kill()
    assert (url.host, process.returncode) == ("127.0.0.1", 0)
    assert f"Port {busy} is taken, so the studio is on port {url.port}." in said
    assert "Traceback" not in said
    [saved] = workspace.models.list()
    assert len(melonink.load(saved).classes) == 10


def test_a_port_that_cannot_exist_gets_a_sentence(workspace):
    with pytest.raises(InputError, match="no port 70000"):
        StudioServer("127.0.0.1", 70_000, workspace)


def test_thirty_clients_draw_at_once_during_a_run(
    server, sign_in, client, watch, workspace, drawings, digits
):
    client.post("train/start", json=ENDLESS)
    watch(lambda frame: frame["state"] == "running")

    def draw(index):
        question = {"model": "bundled:digits", "picture": data_url(digits.images[index])}
        with sign_in(server) as own:
            labels = {
                own.post("recognize", json=question).raise_for_status().json()["label"] for _ in range(3)
            }
            own.post("inside/evidence", json=question).raise_for_status()
            own.post("inside/stages", json={**question, "columns": 8}).raise_for_status()
            own.post("drawings", json={"drawings": [{**question, "label": "crowd"}]}).raise_for_status()
        return labels

    with ThreadPoolExecutor(30) as pool:
        answers = list(pool.map(draw, range(30)))
    assert answers == [{alone.label} for alone in melonink.load().recognize_prepared(digits.images)]
    assert workspace.drawings.counts()["crowd"] == 30
    assert server.studio.live.glimpse.state == "running"


def test_two_studios_on_one_workspace_lose_no_drawing(client, workspace, start_server, sign_in, digits):
    drawn = {"drawings": [{"label": "7", "picture": data_url(digits.images[0])}]}
    with start_server(workspace.root) as second, sign_in(second) as other, ThreadPoolExecutor(8) as pool:
        ids = list(
            pool.map(lambda each: each.post("drawings", json=drawn).json()["ids"][0], [client, other] * 20)
        )
        assert other.get("drawings").json()["counts"] == client.get("drawings").json()["counts"] == {"7": 40}
    assert len(set(ids)) == 40


def test_memory_is_flat_over_a_hundred_runs(server, client, start, workspace, digits):
    workspace.drawings.add_all(digits.take([0, 3]))

    def train_and_ask(seeds):
        for seed in seeds:
            start(epochs=1, seed=seed).raise_for_status()
            while server.studio.live.active:
                time.sleep(0.002)
            question = {"model": server.studio.live.glimpse.saved_as, "picture": data_url(digits.images[0])}
            client.post("recognize", json=question).raise_for_status()

    def held_after(seeds):
        train_and_ask(seeds)
        gc.collect()
        # pathlib interns names, and Python's table of those doubles at a moment of its own choosing.
        held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(False, "*pathlib*")])
        return sum(trace.size for trace in held.traces)

    train_and_ask(range(70))  # untraced, which is much quicker
    tracemalloc.start()
    try:
        early, late = held_after(range(70, 80)), held_after(range(80, 100))
    finally:
        tracemalloc.stop()
    assert len(client.get("runs").json()["runs"]) == 100
    one_model = workspace.models.list()[0].stat().st_size
    assert late - early < 5 * one_model
