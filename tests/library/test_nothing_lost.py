"""Kills, full disks, read-only folders and damaged caches, each met by a real process."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import melonink
from melonink.workspace import Workspace

resource = pytest.importorskip("resource", reason="these tests need POSIX signals, limits and permissions")

MELONINK = [sys.executable, "-m", "melonink"]
# Root may write anywhere, unless it gives up that power.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

KILL_AT_EVERY_LINE = """
import itertools, os, pathlib, resource, signal, sys
import melonink

model, path = melonink.load(sys.argv[1]), pathlib.Path(sys.argv[2])

def die_at_line(number):
    lines = itertools.count(1)
    def trace(frame, event, _):
        if "melonink" in frame.f_code.co_filename and event == "line" and next(lines) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace
    sys.settrace(trace)

def die_in_mid_write():
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

for number in itertools.count():
    path.write_bytes(b"old")
    if os.fork() == 0:
        die_at_line(number) if number else die_in_mid_write()
        model.save(path)
        os._exit(0)
    killed = os.WIFSIGNALED(os.wait()[1])
    print({b"old": "old", model.to_bytes(): "new"}.get(path.read_bytes(), "broken"))
    if not killed:
        break
"""


def limited(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


@pytest.fixture
def call(digits, tmp_path):
    """A run with every kind of state, long enough to break off."""
    np.savez(tmp_path / "data.npz", images=digits.images, labels=digits.labels)
    layers = "conv:4:5 pool batchnorm relu dropout:0.1 dense:16 relu"
    options = ["--preset", "cnn", "--epochs", "12", "--augment", "--set", "patience=20"]
    return ["train", tmp_path / "data.npz", "--layers", layers, *options]


def broken_off(call, folder, how):
    """Send the signal as soon as the run has a checkpoint."""
    with subprocess.Popen([*MELONINK, *call], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        while run.poll() is None and not list(folder.glob("*.checkpoint")):
            time.sleep(0.002)
        run.send_signal(how)
        return run.communicate()[1].decode(), run.returncode


def test_a_kill_at_any_moment_of_saving_leaves_the_old_file_or_the_new(model_path, tmp_path):
    command = [sys.executable, "-c", KILL_AT_EVERY_LINE, model_path, tmp_path / "model.safetensors"]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert found == sorted(found, reverse=True)
    assert set(found[:-1]) == {"old", "new"}
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["model.safetensors"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_resumed_run_ends_with_the_same_file_as_an_unbroken_one(cli, call, tmp_path, how):
    whole, resumed = tmp_path / "whole.safetensors", tmp_path / "resumed.safetensors"
    said, status = broken_off([*call, "-o", resumed], tmp_path, how)
    if how == signal.SIGINT:
        assert (status, "--resume" in said) == (130, True)
        assert len(melonink.load(resumed).history) < 12
    else:
        assert not resumed.exists()
    cli(*call, "-o", whole)  # the same run for another output leaves this one's checkpoint alone
    assert "no checkpoint" in cli(*call, "--seed", 1, "-o", resumed, "--resume").stderr
    assert "from step" in cli(*call, "--threads", 1, "-o", resumed, "--resume").stderr
    assert resumed.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_ctrl_c_spares_a_model_that_was_to_be_replaced(call, tmp_path):
    (path := tmp_path / "good.safetensors").write_bytes(b"old")
    broken_off([*call, "-o", path], tmp_path, signal.SIGINT)
    (unfinished,) = Workspace().models.list()
    assert (path.read_bytes(), len(melonink.load(unfinished).history) < 12) == (b"old", True)


def test_a_damaged_checkpoint_is_named_and_never_used(cli, call):
    folder = Workspace().models.folder
    broken_off(call, folder, signal.SIGKILL)
    (path,) = folder.glob("*.checkpoint")
    content = path.read_bytes()
    for damaged in (content[:999], content[:9999] + bytes([content[9999] ^ 1]) + content[10000:]):
        path.write_bytes(damaged)
        result = cli(*call, "--resume")
        assert (result.returncode, f"{path} is damaged" in result.stderr) == (1, True)


def test_a_full_disk_gets_a_sentence_and_spares_the_old_model(process, drawings, tmp_path):
    (path := tmp_path / "model.safetensors").write_bytes(b"old")
    full = limited(resource.RLIMIT_FSIZE, 20_000)
    result = process("train", drawings, "--preset", "book", "-o", path, preexec_fn=full)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert result.stderr.splitlines()[-1].startswith(f"Error: Cannot write {path}")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_model_whose_folder_is_gone_by_the_end_goes_to_the_workspace(call, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    with subprocess.Popen([*MELONINK, *call, "-o", folder / "m"], stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("Training"))
        folder.rename(tmp_path / "elsewhere")
        folder.touch()
        said = run.stderr.read()
    (rescued,) = Workspace().models.list()
    assert (run.returncode, str(rescued) in said, len(melonink.load(rescued).history)) == (1, True, 12)


@pytest.mark.parametrize("command", ["train", "teach"])
def test_a_read_only_folder_is_found_before_the_work(drawings, tmp_path, command):
    (tmp_path / "locked").mkdir(0o555)
    call = [*AS_A_USER, *MELONINK, command, drawings, "-o", tmp_path / "locked" / "new" / "m.safetensors"]
    result = subprocess.run(call, capture_output=True, text=True)
    (sentence,) = result.stderr.splitlines()
    assert (result.returncode, "permission denied" in sentence) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_network_too_large_for_the_memory_gets_a_sentence(process, drawings):
    cap = limited(resource.RLIMIT_DATA, 400_000_000)
    result = process("train", drawings, "--layers", "dense:4000 dense:4000", preexec_fn=cap)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "not enough memory" in result.stderr.splitlines()[-1]


@pytest.fixture
def predict_a_zero(model_path, digits, tmp_path_factory):
    """A call that needs few kernels, for the tests that have to compile them."""
    Image.fromarray(digits.images[1]).save(path := tmp_path_factory.mktemp("zero") / "zero.png")
    return ["predict", path, "--model", model_path, "--json"]


def test_two_first_runs_at_once_and_then_a_damaged_cache(process, predict_a_zero, tmp_path):
    def predict(_=None):
        result = process(*predict_a_zero, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
        assert json.loads(result.stdout)["label"] == "0"
        return result.stderr.count("Compiling")

    with ThreadPoolExecutor() as pool:
        assert max(pool.map(predict, range(2))) == 1
    predict()  # whatever the two overwrote for each other
    assert predict() == 0
    (cut, changed, *_), (*_, index) = (sorted(tmp_path.rglob(kind)) for kind in ("*.nbc", "*.nbi"))
    cut.write_bytes(cut.read_bytes()[:999])
    changed.write_bytes(changed.read_bytes()[:999] + bytes(9) + changed.read_bytes()[1008:])
    index.write_bytes(b"")
    assert (predict(), predict()) == (1, 0)


def test_a_read_only_install_works_with_nowhere_to_write(predict_a_zero, tmp_path):
    shutil.copytree(
        Path(melonink.__file__).parent, tmp_path / "melonink", ignore=shutil.ignore_patterns("*.gz")
    )
    subprocess.run(["chmod", "-R", "a-w", tmp_path], check=True)
    places = dict.fromkeys(["PYTHONPATH", "HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path))
    call = [*AS_A_USER, *MELONINK, *predict_a_zero]
    result = subprocess.run(call, capture_output=True, text=True, env=os.environ | places)
    subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)
    assert json.loads(result.stdout)["label"] == "0"
    assert not list(tmp_path.rglob("*.nbi"))
