import json
import math
import shlex

import numpy as np
import pytest

from melonink import InputError, Recipe, presets
from melonink.training import command


@pytest.mark.parametrize("name", presets.names())
def test_a_preset_survives_json(name):
    recipe = presets.preset(name)
    assert Recipe.from_dict(json.loads(json.dumps(recipe.to_dict()))) == recipe


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "shift_jis"])
def test_a_recipe_reads_alike_from_any_editor(tmp_path, encoding):
    path = tmp_path / "recipe.toml"
    path.write_bytes('# 学習率\r\nlearning_rate = 0.5\r\nlayers = "dense:8 tanh"\r\n'.encode(encoding))
    assert Recipe.read(path) == Recipe(layers="dense:8 tanh", learning_rate=0.5)


@pytest.mark.parametrize(
    "setting",
    [
        {"epochs": 0},
        {"epochs": 2.5},
        {"epochs": "3"},
        {"learning_rate": 0},
        {"learning_rate": -1},
        {"learning_rate": math.nan},
        {"learning_rate": math.inf},
        {"validation": 1},
        {"optimizer": "lion"},
        {"start_range": [1, -1]},
        {"start_range": 0.1},
        {"shuffle": "yes"},
        {"seed": -1},
        {"lr": 0.1},
    ],
    ids=str,
)
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Recipe().changed(**setting)


@pytest.mark.parametrize("content", [b"epochs 3", b"epochs = [", bytes(range(256)), b"[run]\nepochs = 3"])
def test_a_wrong_recipe_file_is_named(tmp_path, content):
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=r"mine\.toml"):
        Recipe.read(tmp_path / "mine.toml")


def test_numpy_numbers_become_plain_ones():
    recipe = Recipe(epochs=np.int64(3), learning_rate=np.float32(0.5), augment=True)
    assert repr(recipe) == repr(Recipe(epochs=3, learning_rate=0.5, augment=1.0))


def test_the_command_names_the_nearest_preset_and_what_differs():
    recipe = presets.preset("book").changed(epochs=2, patience=1)
    words = shlex.split(command(recipe, ["-my drawings; $HOME"]))
    assert words[2].endswith("-my drawings; $HOME")
    assert not words[2].startswith("-")
    assert words[3:] == ["--preset", "book", "--epochs", "2", "--set", "patience=1"]
