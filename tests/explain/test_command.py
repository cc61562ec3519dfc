"""`melonink explain`"""

import json
import os

import numpy as np
import pytest
from PIL import Image

import melonink


def test_the_json_obeys_the_books_equations(cli, drawings):
    result = cli("explain", drawings / "7" / "0.png", "--label", 2, "--json")
    step = json.loads(result.stdout)
    y, y_hat, g, b, e = (np.array(step[key]) for key in ["y", "y_hat", "g", "b", "e"])
    assert (y.tolist(), y_hat.argmax(), len(b)) == (np.eye(10)[2].tolist(), 7, 64)
    np.testing.assert_allclose(g, y_hat * (1 - y_hat) * (y - y_hat))
    h = step["path"]["h"]
    assert e[h] == pytest.approx(b[h] * (1 - b[h]) * (g @ [route["w"] for route in step["routes"]]))
    assert step["loss_after"] < step["loss_before"] == pytest.approx(np.sum((y_hat - y) ** 2) / 2)


def test_the_text_is_the_same_step_as_the_json(cli):
    options = ["--unit", 5, "--pixel", 300, "--learning-rate", 0.5]
    text, step = cli("explain", *options), json.loads(cli("explain", *options, "--json").stdout)
    assert step["path"] == {"i": 300, "h": 5, "j": 2}
    assert all(stage["worked"] in text.stdout for stage in step["stages"])
    assert "own answer, 2" in text.stderr


def test_a_rows_label_is_the_target(cli, digits, tmp_path):
    table = tmp_path / "rows.csv"
    np.savetxt(table, np.c_[[8, 1], digits.images[:2].reshape(2, -1)], "%d", ",")
    result = cli("explain", table, "--json")
    assert json.loads(result.stdout)["label"] == "8"
    assert "this is the first" in result.stderr


def test_a_saved_model_is_explained_and_left_as_it_is(cli, drawings, tmp_path):
    path = tmp_path / "mine.safetensors"
    melonink.train(drawings, preset="book", layers="dense:5 sigmoid", epochs=1).save(path)
    before = path.read_bytes()
    assert len(json.loads(cli("explain", "--model", path, "--json").stdout)["e"]) == 5
    assert path.read_bytes() == before


def test_bad_input_gets_one_sentence(cli, model_path, tmp_path):
    Image.new("L", (50, 50), 255).save(tmp_path / "blank.png")
    for arguments, words in [
        ([tmp_path / "blank.png"], "blank.png is blank"),
        ([tmp_path / "absent.png"], "does not exist"),
        (["--label", "12"], "no class '12'"),
        (["--model", model_path], "--preset book"),
        (["--unit", 64], "from 0 to 63"),
        (["--pixel", -1], "from 0 to 783"),
        *((["--learning-rate", rate], "learning rate") for rate in ["0", "-1", "nan", "inf"]),
    ]:
        result = cli("explain", *arguments)
        assert (result.returncode, result.stdout) == (1, "")
        assert words in result.stderr
        assert result.stderr.count("\n") == 1


def test_a_console_without_greek_letters_still_gets_the_numbers(process):
    result = process("explain", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0
    assert "this step takes E_k from 0." in result.stdout
