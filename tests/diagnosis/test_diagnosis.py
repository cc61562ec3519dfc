import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import melonink
from melonink import Dataset
from melonink.diagnosis import neighbors
from melonink.diagnosis.findings import MOST_SHOWN, mislabelled
from melonink.diagnosis.report import render


@pytest.mark.parametrize("names", ["0123456789", "abcdefghij"], ids=["digits", "other classes"])
def test_wrong_labels_are_found_and_right_ones_left_alone(digits, names):
    labels = digits.labels[:600].copy()
    labels[:20] = (labels[:20] + 3) % 10
    suspects = mislabelled(Dataset.from_arrays(digits.images[:600], np.array(list(names))[labels]))
    found = {int(one.source.partition("#")[2]) - 1: one.answer for one in suspects}
    assert sum(found.get(index) == names[digits.labels[index]] for index in range(20)) >= 14
    assert len(found.keys() - range(20)) <= 12


@pytest.mark.parametrize("labels", ["a", "aaaaaaa", "aabbcc"])
def test_too_few_pictures_cast_no_doubt(digits, labels):
    assert mislabelled(Dataset.from_arrays(digits.images[: len(labels)], list(labels))) == []


def test_cells_hold_their_surest_examples(model, digits):
    found = melonink.diagnose(model, digits.take(slice(600)))
    assert found.cells.keys() == found.evaluation.pairs.keys()
    for (label, answer), examples in found.cells.items():
        assert {(one.label, one.answer) for one in examples} == {(label, answer)}
        assert model.recognize_prepared(examples[0].image[None])[0].label == answer
    misread = [one.confidence for (a, b), cell in found.cells.items() if a != b for one in cell]
    assert [one.confidence for one in found.mistakes] == sorted(misread, reverse=True)[:MOST_SHOWN]


def test_the_nearest_examples_are_those_of_a_plain_search(model, digits, monkeypatch):
    monkeypatch.setattr(neighbors, "FLOATS_AT_ONCE", 32 * 333)  # several pieces, and a short last one
    hidden = model.network.activations(digits.images, -2)
    hidden /= np.linalg.norm(hidden, axis=1, keepdims=True)
    expected = np.argsort(-hidden[:5] @ hidden.T)[:, 1:6]  # the first is the picture itself
    for training in (digits, digits.take(np.setdiff1d(range(2000), 0))):
        found = neighbors.nearest(model.network, digits.images[:5], training)
        assert (np.stack([near.images for near in found]) == digits.images[expected]).all()


def test_a_large_search_keeps_to_a_sample_of_the_training_data(model, digits, monkeypatch):
    monkeypatch.setattr(neighbors, "_MOST_MULTIPLY_ADDS", 0)
    found = neighbors.nearest(model.network, digits.images[:500], digits)
    assert len({source for near in found for source in near.sources}) <= 1000
    assert np.mean([near.labels[0] for near in found] == digits.labels[:500]) > 0.8


def test_a_teacher_finds_the_wrong_label_that_the_model_has_learned_by_heart(cli, drawings, tmp_path):
    pupils = [shutil.copytree(drawings, tmp_path / "private" / name) for name in ("ann", "博")]
    for pupil in pupils:
        (pupil / "0" / "1.png").rename(pupil / "4" / "wrong.png")
    model, report = tmp_path / "class.safetensors", tmp_path / "report.html"
    assert cli("train", *pupils, "--preset", "mlp", "--epochs", 2, "-o", model).returncode == 0
    result = json.loads(cli("eval", *pupils, "--model", model, "--report", report, "--json").stdout)
    assert result["accuracy"] == 1
    assert {(one["source"], one["answer"]) for one in result["suspects"]} == {
        (str(pupil / "4" / "wrong.png"), "0") for pupil in pupils
    }
    page = report.read_text("utf-8")
    assert "博" in page
    assert "private" not in page


def test_the_report_says_when_the_training_data_is_gone(digits, drawings, tmp_path):
    model = melonink.train(shutil.copytree(drawings, tmp_path / "mine"), preset="mlp", epochs=1)
    found = melonink.diagnose(model, digits.take(slice(100)))
    assert b"<figure" in render(found)
    shutil.rmtree(tmp_path / "mine")
    assert b"<figure" not in render(found)
    assert b"training data was not found" in render(found)


def test_a_model_cannot_pass_other_pictures_off_as_its_training_data(model, drawings):
    assert len(neighbors.training_data(replace(model, data=(str(drawings),)))) == 30
    assert neighbors.training_data(replace(model, data=(str(drawings),), classes=tuple("abcdefghij"))) is None
    # On Windows the first would be a share on another computer; elsewhere it is that very folder.
    for path in ([f"/{drawings}"] if drawings.drive == "" else []) + ["no\0where"]:
        assert neighbors.training_data(replace(model, data=(path,))) is None


def test_a_report_never_replaces_another_kind_of_file(cli, drawings, model_path):
    before = model_path.read_bytes()
    assert cli("eval", drawings, "--report", model_path).returncode == 1
    assert model_path.read_bytes() == before
