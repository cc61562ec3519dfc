"""What every test shares."""

import subprocess
import sys

import pytest
from PIL import Image

import melonink
from melonink.cli import main
from melonink.data import mnist


@pytest.fixture(scope="session", autouse=True)
def _no_real_workspace(tmp_path_factory):
    """Covers fixtures of a wider scope too, which are set up before those of a single test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MELONINK_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        yield


@pytest.fixture(autouse=True)
def _own_workspace(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MELONINK_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))


@pytest.fixture(scope="session")
def digits():
    """2,000 of MNIST's training digits."""
    return mnist("train").take(slice(2000))


@pytest.fixture(scope="session")
def model(digits):
    """A small dense network that reads about nine digits in ten."""
    return melonink.train(digits, preset="mlp", layers="dense:32 relu", epochs=5, batch_size=32)


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "small.safetensors"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def drawings(digits, tmp_path_factory):
    """A folder for each digit, with three pictures in dark ink: `7/0.png` to `7/2.png`."""
    root = tmp_path_factory.mktemp("drawings")
    for label in range(10):
        (root / str(label)).mkdir()
        for number, image in enumerate(digits.images[digits.labels == label][:3]):
            Image.fromarray(~image).resize((112, 112)).save(root / str(label) / f"{number}.png")
    return root


@pytest.fixture
def cli(capsys):
    """Run `melonink` in this process, which is quick. The result is like that of `process`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        return subprocess.CompletedProcess(arguments, ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def process():
    """Run `melonink` as a process of its own, with any options of `subprocess.run`."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "melonink", *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=300, **options
        )

    return run
