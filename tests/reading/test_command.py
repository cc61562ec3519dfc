"""`melonink read`, and `melonink predict` on photos."""

import json

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def folder(tmp_path, write):
    folder = tmp_path / "照片 [1]"
    (folder / "more").mkdir(parents=True)
    for name, text in {"2.jpg": "12 345\n678", "10.PNG": "-3.5", "more/2.jpg": "90"}.items():
        write(text).photo().save(folder / name)
    (folder / "._2.jpg").write_bytes(b"left by macOS")
    (folder / "notes.txt").write_text("no picture")
    return folder


def test_one_picture_prints_its_text_alone(cli, folder):
    done = cli("read", folder / "2.jpg")
    assert (done.returncode, done.stdout) == (0, "12 345\n678\n")


def test_a_folder_gives_a_line_of_json_for_each_picture(cli, folder):
    done = cli("read", folder, "--json")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [answer["text"] for answer in answers] == ["12 345\n678", "-3.5", "90"]
    assert answers[1]["source"] == str(folder / "10.PNG")
    three = answers[1]["digits"][0]
    assert (three["label"], three["doubtful"], len(three["box"])) == ("3", False, 4)
    assert 0.8 < three["confidence"] <= 1


def test_what_cannot_be_read_is_named_and_the_rest_goes_on(cli, folder, tmp_path):
    (tmp_path / "empty").mkdir()
    bad = [folder / "notes.txt", tmp_path / "missing.png", tmp_path / "empty"]
    done = cli("read", *bad, folder / "10.PNG")
    assert (done.returncode, done.stdout) == (1, f"{folder / '10.PNG'}:\n-3.5\n\n")
    assert [str(path) in line for path, line in zip(bad, done.stderr.splitlines(), strict=True)] == [True] * 3


def test_annotating_never_replaces_a_picture(cli, folder):
    original = (folder / "2.jpg").read_bytes()
    assert cli("read", folder, "--annotate", folder).returncode == 0
    assert (folder / "2.jpg").read_bytes() == original
    assert {"2-2.jpg", "2-3.jpg", "10.jpg"} < {path.name for path in folder.iterdir()}
    red, green, _ = np.asarray(Image.open(folder / "10.jpg"), int).T
    assert (green - red > 40).sum() > 200


def test_predict_points_to_read_for_several_digits(cli, folder):
    done = cli("predict", folder / "more" / "2.jpg", "--json")
    assert (done.returncode, json.loads(done.stdout)["label"]) == (0, None)
    assert "melonink read" in done.stderr
