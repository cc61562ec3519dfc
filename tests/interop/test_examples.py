"""Everything in examples/ runs as a user would run it, and does what it says."""

import re
import runpy
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(EXAMPLES / name, run_name="__main__")
        return capsys.readouterr().out

    return run


def percentages(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def test_every_example_has_a_test():
    assert all(f"test_{path.stem}" in globals() for path in EXAMPLES.glob("[a-z]*.*"))


def test_own_idea(run):
    sigmoid, relu = percentages(run("own_idea.py"))
    assert relu > sigmoid > 20


def test_grid_search(run):
    assert percentages(run("grid_search.py"))[0] > 90


def test_run_onnx(run, drawings):
    assert ": 7 (" in run("run_onnx.py", drawings / "7" / "0.png")


def test_read_photos(run, digits, tmp_path):
    row = np.pad(np.hstack(digits.images[1:4]), 20)
    Image.fromarray(~row).resize((4 * row.shape[1], 4 * row.shape[0])).save(tmp_path / "page.jpg")
    (tmp_path / "notes.txt").write_text("no picture")
    assert "'041'" in run("read_photos.py", tmp_path).replace(" ", "")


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

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain") or output.text for output in outputs]
    (bar,) = (text for text in texts if "━" in text)  # one bar, which is redrawn
    assert "100%" in bar
    assert "epoch 3: loss" in "".join(texts)
