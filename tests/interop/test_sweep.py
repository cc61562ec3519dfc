import json
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import optuna
import pytest
from distributed import Client

import melonink
from melonink import data, presets
from melonink.interop import search_space
from melonink.interop.sweep import Sweep, recipe_of

BASE = melonink.Recipe(layers="dense:16 relu", learning_rate=0.003, epochs=3, validation=0.3)
OPTIONS = ("--preset", "mlp", "--layers", "dense:16 relu", "--epochs", 2, "--workers", 1)


@pytest.fixture(scope="module")
def table(digits, tmp_path_factory):
    path = tmp_path_factory.mktemp("sweep") / "my digits.csv"
    data.save(digits.take(slice(600)), path)
    return path


def test_a_sweep_saves_the_best_model_says_how_to_repeat_it_and_resumes(cli, table, tmp_path):
    def tune(trials):
        result = cli("tune", table, *OPTIONS, "--trials", trials, "--study", tmp_path / "s", "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout), result.stderr.count("\ntrial ")

    first, ran = tune(4)
    assert first["trials"] == ran == 4
    best = melonink.load(first["model"])
    assert best.history[-1].validation_accuracy == first["accuracy"] > 0.7
    assert "plotly" in Path(first["chart"]).read_text("utf-8")

    words = shlex.split(first["command"], posix=sys.platform != "win32")[1:]
    assert cli(*(word.strip("'") for word in words), "-o", tmp_path / "repeated").returncode == 0
    assert (tmp_path / "repeated").read_bytes() == best.to_bytes()

    with (tmp_path / "s").open("ab") as study:
        study.write(b'{"op_code": 4, "wor')  # as a crash would leave it
    again, ran = tune(4)
    assert (ran, melonink.load(again["model"]).to_bytes()) == (0, best.to_bytes())
    more, ran = tune(5)
    assert (ran, more["trials"]) == (1, 5)
    assert more["accuracy"] >= first["accuracy"]


def test_trials_start_from_the_base_vary_everything_and_poor_ones_are_pruned(digits, tmp_path):
    trials = list(Sweep(digits, BASE, tmp_path / "s").run(12, workers=1))
    recipes = list(map(recipe_of, trials))
    assert recipes[0] == BASE
    for setting in ("optimizer", "learning_rate", "augment", "layers"):
        assert len({getattr(recipe, setting) for recipe in recipes}) > 2
    pruned = [trial for trial in trials if trial.state.name == "PRUNED"]
    assert pruned
    assert all(len(trial.intermediate_values) < BASE.epochs for trial in pruned)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", presets.names())
def test_every_preset_lies_within_the_search(name):
    base = melonink.preset(name)
    assert search_space.suggest(optuna.trial.FixedTrial(search_space.unchanged(base)), base) == base


def test_the_script_in_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "sweeps.md").read_text("utf-8")
    exec(page.split("```python")[1].split("```")[0], {"__name__": "__main__"})
    assert melonink.load("best.safetensors").history


def test_a_study_is_never_mixed_with_anything_else(cli, digits, table, tmp_path):
    Sweep(digits, BASE, tmp_path / "s")
    before = table.read_bytes()
    for arguments, complaint in [
        (["--study", tmp_path / "s"], "other data or options"),
        (["--study", table], "not a study file"),
        (["--study", tmp_path / "t", "-o", tmp_path / "t"], "overwrite the study"),
        (["--validation", 0], "No picture is held out"),
    ]:
        result = cli("tune", table, *OPTIONS, *arguments)
        assert result.returncode == 1
        assert complaint in result.stderr
    assert table.read_bytes() == before


if sys.platform != "win32":  # Windows cannot send Ctrl-C to one process

    def test_ctrl_c_keeps_the_best_so_far(table):
        options = [*map(str, OPTIONS), "--workers=2", "--trials=9999", "--json"]
        command = [sys.executable, "-m", "melonink", "tune", table, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as tune:
            next(line for line in tune.stderr if line.startswith("trial ") and "%" in line)
            tune.send_signal(signal.SIGINT)
            out, err = tune.communicate()
        assert tune.returncode == 130
        assert "Traceback" not in err
        assert melonink.load(json.loads(out)["model"]).classes == tuple("0123456789")


@pytest.fixture
def cluster(tmp_path):
    """A real `dask scheduler` and two `dask worker` processes, each in a folder of its own, on loopback."""
    with ExitStack() as stack:

        def start(name, *arguments):
            (tmp_path / name).mkdir()
            private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *private], cwd=tmp_path / name
            )
            stack.callback(stack.enter_context(process).kill)
            return process

        where = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "scheduler", "--port", "0", "--scheduler-file", where)
        while not (where.exists() and where.read_text().rstrip().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(where.read_text())["address"]
        workers = [start(name, "worker", address, "--nthreads", "1", "--no-nanny") for name in "ab"]
        client = stack.enter_context(Client(address, set_as_default=False, timeout=120))
        client.wait_for_workers(2, timeout=120)
        yield client, workers


def test_a_killed_dask_worker_loses_no_trial(cli, cluster, digits, table, tmp_path):
    client, workers = cluster
    sweep, seen = Sweep(digits, BASE, tmp_path / "s"), []
    for trial in sweep.run(8, scheduler=client.scheduler.address):
        seen.append((trial.number, trial.value))
        if len(seen) == 3:
            assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
            workers[0].kill()
    assert sorted(number for number, _ in seen) == list(range(8))
    reopened = Sweep(digits, BASE, tmp_path / "s")
    assert [(trial.number, trial.value) for trial in reopened.finished] == sorted(seen)
    assert reopened.best_model().to_bytes() == sweep.best_model().to_bytes()

    result = cli("tune", table, *OPTIONS, "--trials", 2, "--scheduler", client.scheduler.address, "--json")
    assert json.loads(result.stdout)["trials"] == 2
    (plugins,) = client.run(lambda dask_worker: list(dask_worker.plugins)).values()
    assert not [name for name in plugins if name.startswith("melonink")], "the data stayed on the cluster"
