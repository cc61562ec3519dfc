"""Everything in examples/ runs as a user would run it, and does what it says."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, *arguments):
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def percentages(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def test_every_example_has_a_test():
    assert all(f"test_{path.stem}" in globals() for path in EXAMPLES.glob("[a-z]*.*"))


def test_own_idea():
    sigmoid, relu = percentages(run("own_idea.py"))
    assert relu > sigmoid > 20


def test_grid_search():
    assert percentages(run("grid_search.py"))[0] > 90


def test_run_onnx(drawings):
    assert ": 7 (" in run("run_onnx.py", drawings / "7" / "0.png")


def test_read_photos(digits, tmp_path):
    row = np.pad(np.hstack(digits.images[1:4]), 20)
    Image.fromarray(~row).resize((4 * row.shape[1], 4 * row.shape[0])).save(tmp_path / "page.jpg")
    assert "'041'" in run("read_photos.py", tmp_path / "page.jpg").replace(" ", "")


def test_tour(tmp_path):
    notebook = NotebookClient(nbformat.read(EXAMPLES / "tour.ipynb", 4)).execute(cwd=str(tmp_path))
    results = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert all(" at 0x" not in result["text/plain"] for result in results)
    dataset, model, recognition, evaluation, diagnosis = (result["text/html"] for result in results)
    assert "<img" in dataset
    assert "<svg" in model
    assert "<meter" in recognition
    assert "<table" in evaluation
    assert all(f"{(digit + 1) % 10} → {digit}" in diagnosis for digit in (0, 4, 1, 9))


@pytest.mark.parametrize("page", ["diagnosis.md", "ecosystem.md", "sweeps.md"])
def test_the_python_in_the_manual_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (EXAMPLES.parent / "docs" / page).read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {"__name__": "__main__"})
    assert capsys.readouterr().out
