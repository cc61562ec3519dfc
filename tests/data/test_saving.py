"""What is written reads back the same, and replaces nothing that was not named."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melonink import data
from melonink.data.labels import class_name
from melonink.errors import InputError

NAMES = ["a.csv", "a.csv.gz", "a.npz", "a-images-idx3-ubyte.gz", "a.idx", "a.zip", "folder"]
AWKWARD = [
    "=1+1",
    "'=x",
    "@a",
    "-",
    "-1",
    "..",
    "a/b",
    "CON",
    "a",
    "A",
    'say "7"',
    "a,b;c",
    "%41",
    "# x",
    "七",
    "label",
    "NA.",
    "train",
    "0.5",
    "__MACOSX",
]

words = st.text(max_size=12).map(class_name).filter(bool) | st.sampled_from(AWKWARD)
seeded = settings(max_examples=40, derandomize=True, database=None, deadline=None)


def examples(dataset):
    return sorted(zip(dataset.label_names, map(bytes, dataset.images), strict=True))


def through(names, dataset):
    with tempfile.TemporaryDirectory() as folder:
        source = dataset
        for step, name in enumerate(names):
            data.convert(source, to=Path(folder, f"step {step}", name))
            source = Path(folder, f"step {step}", name)
        return data.load(source)


@seeded
@given(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=3),
    st.lists(st.integers(0, 9999), min_size=1, max_size=30),
    st.booleans(),
)
def test_digits_survive_any_chain_of_forms(names, chosen, labelled):
    dataset = data.mnist("test").take(chosen)
    dataset = dataset if labelled else dataset.without_labels()
    assert examples(through(names, dataset)) == examples(dataset)


@seeded
@given(
    st.sampled_from(["a.csv", "a.npz", "a.zip", "folder"]),
    st.lists(words, min_size=2, max_size=6, unique=True),
)
def test_any_labels_survive(name, labels):
    dataset = data.Dataset.from_arrays(data.mnist("test").images[: len(labels)], labels)
    assert examples(through([name], dataset)) == examples(dataset)


@pytest.mark.parametrize("name", ["a.csv", "a.npz", "a.zip", "folder"])
def test_awkward_labels_survive(name, digits):
    dataset = data.Dataset.from_arrays(digits.images, AWKWARD * 2)
    assert examples(through([name], dataset)) == examples(dataset)


@pytest.mark.parametrize("name", NAMES)
def test_converting_changes_no_pixel(name, tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (5, 28, 28), np.uint8)
    np.savez(tmp_path / "in.npz", images=images, labels=np.arange(5))
    data.convert(tmp_path / "in.npz", to=tmp_path / name)
    data.convert(tmp_path / name, to=tmp_path / "out.npz")
    assert np.array_equal(np.load(tmp_path / "out.npz")["images"], images)


@pytest.mark.parametrize("name", ["emnist-letters.csv", "emnist-letters.idx"])
def test_a_file_named_emnist_reads_back_upright(name, digits):
    letters = data.Dataset.from_arrays(digits.images, digits.labels + 10)
    assert examples(through([name], letters)) == examples(letters)


def test_pandas_reads_the_csv(digits, tmp_path):
    data.save(digits, tmp_path / "a.csv")
    frame = pd.read_csv(tmp_path / "a.csv")
    assert np.array_equal(frame.pop("label"), digits.labels)
    assert np.array_equal(frame, digits.images.reshape(-1, 784))


def test_no_label_becomes_a_formula_or_leaves_the_folder(digits, tmp_path):
    dataset = data.Dataset.from_arrays(digits.images[:5], ["=A1", "+cmd", "@x", "-a", "../../out"])
    data.save(dataset, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert not [row for row in csv.reader(file) if row[0][0] in "=+@-"]
    data.save(dataset, folder := tmp_path / "a/b/c")
    assert [path.parent.parent for path in tmp_path.rglob("*.png")] == [folder] * 5


def test_the_originals_files_lose_gray_and_say_so(digits, tmp_path):
    [note] = data.save(digits, tmp_path / "a", "original")
    assert "gray levels were lost" in note
    first = (tmp_path / f"a/{digits.labels[0]}_01.txt").read_text()
    assert first.split(",") == [str(int(pixel > 127)) for pixel in digits.images[0].ravel()]
    again, notes = data.convert(tmp_path / "a", to=tmp_path / "b", form="original")
    assert (again.counts, notes) == (digits.counts, ())


def test_idx_says_that_names_were_lost(digits, tmp_path):
    notes = data.save(data.Dataset.from_arrays(digits.images[:2], ["cat", "dog"]), tmp_path / "a.idx")
    assert "0 is cat, 1 is dog" in notes[-1]


@pytest.mark.parametrize(
    ("present", "output"),
    [("out/keep.txt", "out"), ("a-labels.idx", "a.idx"), ("out", "out"), ("in.csv", "in.csv")],
)
def test_nothing_else_is_replaced(present, output, digits, tmp_path):
    data.save(digits, tmp_path / "in.csv")
    data.save(digits, tmp_path / present, "csv")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    with pytest.raises(InputError, match="choose"):
        data.convert(tmp_path / "in.csv", to=tmp_path / output)
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
