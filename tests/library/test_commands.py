"""`melonink train`, `teach` and `predict`, and what all commands share."""

import json
import os
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import melonink
from melonink.workspace import Workspace

QUICK = ("--preset", "mlp", "--layers", "dense:8 relu", "--epochs", 1)


def test_train_saves_a_model_that_predict_uses(cli, drawings, tmp_path):
    trained = cli("train", drawings, "--preset", "book", "-o", tmp_path / "mine.safetensors")
    assert (trained.returncode, trained.stdout) == (0, f"{tmp_path / 'mine.safetensors'}\n")
    assert "epoch 10: loss" in trained.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.safetensors"]
    predicted = cli("predict", drawings / "4" / "1.png", "--model", trained.stdout.strip())
    assert predicted.stdout.startswith(f"{drawings / '4' / '1.png'}: 4 (")


def test_options_override_a_recipe_and_the_reported_command_repeats_the_run(cli, drawings, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text('layers = "dense:8 tanh"\nepochs = 9\nmomentum = 0.5')
    options = "--epochs 2 --optimizer momentum --loss squared --learning-rate 0.2 --batch-size 4 --augment"
    options += " --validation 0.4 --seed 7 --threads 1 --set start_range=[-0.2,0.2] --json"
    report = json.loads(cli("train", drawings, "--recipe", recipe, *options.split()).stdout)
    model = melonink.load(report["model"])
    assert model.recipe == melonink.Recipe(
        layers="dense:8 tanh",
        loss="squared",
        optimizer="momentum",
        momentum=0.5,
        learning_rate=0.2,
        batch_size=4,
        epochs=2,
        validation=0.4,
        augment=1,
        start_range=(-0.2, 0.2),
        seed=7,
    )
    assert (report["count"], report["finished"], report["history"]) == (30, True, model.history.to_list())
    again = cli(*shlex.split(report["command"], posix=os.name != "nt")[1:])
    assert Path(again.stdout.strip()).read_bytes() == Path(report["model"]).read_bytes()


def test_several_data_are_merged_and_validation_0_scores_nothing(cli, drawings):
    report = json.loads(cli("train", drawings, "mnist", drawings, *QUICK, "--validation", 0, "--json").stdout)
    assert (report["count"], report["history"][0]["validation_accuracy"]) == (60_060, None)


def test_a_model_never_takes_the_name_of_another(cli, drawings):
    paths = [Path(cli("train", drawings, *QUICK, "--seed", seed).stdout.strip()) for seed in (0, 1)]
    assert sorted(Workspace().models.list()) == sorted(paths)
    assert [melonink.load(path).recipe.seed for path in paths] == [0, 1]


def test_the_model_that_is_taught_from_is_never_the_output(cli, model, drawings, tmp_path):
    model.save(path := tmp_path / "model.safetensors")
    detour = tmp_path / ".." / tmp_path.name / path.name
    assert "would be lost" in cli("teach", drawings, "--model", path, "-o", detour).stderr
    assert path.read_bytes() == model.to_bytes()


@pytest.mark.parametrize("command", ["train", "teach", "tune"])
def test_a_model_never_replaces_another_kind_of_file(cli, drawings, tmp_path, command):
    (table := tmp_path / "ann.csv").write_text("1,2,3")
    assert "is not a model" in cli(command, drawings, "-o", table).stderr
    assert table.read_text() == "1,2,3"


def test_a_model_replaces_a_model_of_any_name(cli, model, drawings, tmp_path):
    model.save(path := tmp_path / "mine")
    assert cli("train", drawings, *QUICK, "-o", path).returncode == 0
    assert melonink.load(path).layers == "dense:8 relu"


def test_teach_reports_before_and_after(cli, model_path, drawings):
    report = json.loads(cli("teach", drawings, "--model", model_path, "--json").stdout)
    assert [(check["name"], check["count"]) for check in report["checks"]] == [
        ("drawings", 30),
        ("mnist", 10_000),
    ]
    assert Path(report["model"]).read_bytes() != model_path.read_bytes()
    assert "after" in cli("teach", drawings, "--model", model_path).stderr


def test_a_digit_gets_one_answer_from_a_row_and_from_a_picture(cli, digits, tmp_path):
    np.savetxt(tmp_path / "rows.csv", digits.images[:3].reshape(3, -1), "%d", ",")
    Image.fromarray(digits.images[2]).save(tmp_path / "third.png")
    Image.new("L", (50, 50), 255).save(tmp_path / "blank.png")
    result = cli("predict", *(tmp_path / name for name in ("rows.csv", "third.png", "blank.png")), "--json")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [answer["label"] for answer in answers] == ["5", "0", "4", "4", None]
    assert answers[2]["source"].endswith("rows.csv#3")
    assert answers[2]["confidence"] == pytest.approx(answers[3]["confidence"], abs=1e-5)


def test_a_picture_gets_one_answer_alone_and_in_its_folder(cli, digits, tmp_path):
    Image.fromarray(~np.hstack(digits.images[:3])).resize((336, 112)).save(tmp_path / "504.png")
    (tmp_path / "notes.txt").write_text("my number")
    alone, in_folder = cli("predict", tmp_path / "504.png"), cli("predict", tmp_path)
    assert alone.stdout == in_folder.stdout == f"{tmp_path / '504.png'}: several digits\n"
    assert "melonink read" in alone.stderr
    assert "notes.txt" in in_folder.stderr


def test_many_files_are_answered_in_their_order(cli, model, model_path, drawings):
    paths = sorted(drawings.glob("*/*.png"))
    lines = cli("predict", drawings, "--model", model_path).stdout.splitlines()
    assert lines == [f"{path}: {model.recognize(path)}" for path in paths]


def test_predict_answers_the_rest_when_a_file_is_bad(cli, drawings, tmp_path):
    (tmp_path / "cut.png").write_bytes((drawings / "1" / "0.png").read_bytes()[:99])
    result = cli("predict", tmp_path / "cut.png", tmp_path / "gone.png", drawings / "1" / "0.png", "--json")
    assert (result.returncode, json.loads(result.stdout)["label"]) == (1, "1")
    cut, gone = result.stderr.splitlines()
    assert "cut.png" in cut
    assert "gone.png" in gone


@pytest.mark.parametrize(
    ("call", "status", "named"),
    [
        ("train --preset nothing", 2, "nothing"),
        ("train --preset cnn --recipe mine.toml", 2, "not both"),
        ("train --epochs 0", 2, "epochs"),
        ("train --epochs many", 2, "epochs"),
        ("train --optimizer lion", 2, "rmsprop"),
        ("train --layers dense", 2, "dense:64"),
        ("train --set nothing=1", 2, "nothing"),
        ("predict", 2, "FILE"),
        ("nothing", 2, "nothing"),
        ("train gone.csv", 1, "gone.csv"),
        ("train --recipe gone.toml", 1, "gone.toml"),
        ("train --from gone.safetensors", 1, "gone.safetensors"),
        ("train --preset book --resume", 1, "no checkpoint"),
        ("train --preset mlp --learning-rate 1e5 -o lost.safetensors", 1, "lower the learning rate"),
        ("teach gone", 1, "gone"),
        # These are found before the data is looked at.
        ("train gone.csv --layers conv:8:29", 1, "28×28×1"),
        ("train gone.csv --layers dense:99999999", 1, "limit"),
        ("train gone.csv -o .", 1, "Cannot write"),
    ],
)
def test_a_mistake_gets_its_status_and_a_sentence(cli, tmp_path, monkeypatch, call, status, named):
    monkeypatch.chdir(tmp_path)
    result = cli(*call.split())
    assert (result.returncode, result.stdout) == (status, "")
    assert named in result.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_a_label_cannot_command_the_terminal(cli, model, drawings, tmp_path):
    classes = tuple(f"\x1b[2J{name}" for name in model.classes)
    melonink.Model(model.network, classes).save(tmp_path / "odd.safetensors")
    call = ["predict", drawings / "7" / "0.png", "--model", tmp_path / "odd.safetensors"]
    assert "\\x1b[2J" in cli(*call).stdout
    assert json.loads(cli(*call, "--json").stdout)["label"] in classes


def test_a_console_without_chinese_gets_an_answer(process, drawings, tmp_path):
    (picture := tmp_path / "七.png").write_bytes((drawings / "7" / "0.png").read_bytes())
    result = process("predict", picture, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "\\u4e03.png: 7 (" in result.stdout


@pytest.mark.parametrize(
    ("call", "unwanted"),
    [
        (["--help"], {"numpy", "rich"}),
        (["train", *QUICK], {"scipy.ndimage", "PIL", "fastapi"}),
    ],
)
def test_a_command_imports_only_what_it_needs(process, call, unwanted):
    result = process(*call, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in imported
    assert not imported & unwanted


def test_version(cli):
    assert cli("--version").stdout == f"melonink {melonink.__version__}\n"


@pytest.mark.parametrize(
    ("typed", "offered"), [("tr", "train"), ("train --lay", "--layers"), ("train --preset cl", "classic")]
)
def test_the_shell_completes(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_MELONINK_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"melonink {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert cli().stdout.split() == [offered]
