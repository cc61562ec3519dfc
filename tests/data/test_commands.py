"""`melonink data info` and `melonink data convert`."""

import json

import pytest

from melonink import data


@pytest.fixture
def run(cli, tmp_path, monkeypatch, digits):
    monkeypatch.chdir(tmp_path)
    data.save(digits, "a.csv")

    def run(*arguments, status=0):
        done = cli("data", *arguments)
        assert done.returncode == status
        return done

    return run


def test_info_as_json(run, digits):
    facts = json.loads(run("info", "a.csv", "--json").stdout)
    assert (facts["count"], facts["classes"]) == (40, digits.counts)
    assert json.loads(run("info", "mnist", "--split", "test", "--json").stdout)["count"] == 10_000


def test_info_says_how_a_file_was_understood_and_shows_digits(run, digits):
    shown = run("info", "a.csv").stdout
    assert "40 pictures in 10 classes" in shown
    assert "separated by commas, with a header.\nThe label is column 1." in shown
    *picture, labels = shown.splitlines()[-15:]
    assert "##" in "".join(picture)
    assert labels.split()[0] == digits.label_names[0]


def test_info_without_labels(run, digits):
    data.save(digits.without_labels(), "b.csv")
    assert run("info", "b.csv").stdout.startswith("40 pictures without labels")


def test_convert_merges_and_says_what_is_lost(run, digits):
    shown = run("convert", "a.csv", "a.csv", "TrainData", "--to", "original")
    assert shown.stdout == "Wrote 80 pictures in 10 classes to TrainData.\n"
    assert "gray levels were lost" in shown.stderr
    assert data.load("TrainData").counts == {label: 2 * count for label, count in digits.counts.items()}


def test_bad_input_is_one_sentence(run):
    assert run("info", "b.csv", status=1).stderr == "Error: b.csv does not exist; check the path.\n"
    assert "--to" in run("convert", "a.csv", "b.xlsx", status=1).stderr
    run("convert", "a.csv", status=2)
