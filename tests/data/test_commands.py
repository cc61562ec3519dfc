"""`melonink data info` and `melonink data convert`."""

import json

import pytest

from melonink import data
from melonink.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, digits):
    monkeypatch.chdir(tmp_path)
    data.save(digits, "a.csv")

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as exit:
            main(["data", *arguments])
        assert exit.value.code == status
        return capsys.readouterr()

    return run


def test_info_as_json(run, digits):
    facts = json.loads(run("info", "a.csv", "--json").out)
    assert (facts["count"], facts["classes"]) == (40, digits.counts)
    assert json.loads(run("info", "mnist", "--split", "test", "--json").out)["count"] == 10_000


def test_info_says_how_a_file_was_understood_and_shows_digits(run, digits):
    shown = run("info", "a.csv").out
    assert "40 pictures in 10 classes" in shown
    assert "separated by commas, with a header.\nThe label is column 1." in shown
    *picture, labels = shown.splitlines()[-15:]
    assert "##" in "".join(picture)
    assert labels.split()[0] == digits.label_names[0]


def test_info_without_labels(run, digits):
    data.save(digits.without_labels(), "b.csv")
    assert run("info", "b.csv").out.startswith("40 pictures without labels")


def test_convert_merges_and_says_what_is_lost(run, digits):
    shown = run("convert", "a.csv", "a.csv", "TrainData", "--to", "original")
    assert shown.out == "Wrote 80 pictures in 10 classes to TrainData.\n"
    assert "gray levels were lost" in shown.err
    assert data.load("TrainData").counts == {label: 2 * count for label, count in digits.counts.items()}


def test_bad_input_is_one_sentence(run):
    assert run("info", "b.csv", status=1).err == "Error: b.csv does not exist; check the path.\n"
    assert "--to" in run("convert", "a.csv", "b.xlsx", status=1).err
    run("convert", "a.csv", status=2)
