"""The reference pages: their examples run as printed, and they leave nothing out."""

import doctest
import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image

import melonink
from melonink import presets
from melonink.cli import app
from melonink.data import mnist

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name", ["cli.md", "library.md", "training.md", "model-format.md", "diagnosis.md", "ecosystem.md"]
)
def test_the_examples_run(name, cli, drawings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(drawings, "drawings")
    for pupil, digits in {"ann.zip": slice(30), "bo.csv": slice(30, 60)}.items():
        melonink.data.save(mnist().take(digits), pupil)
    Image.fromarray(~mnist("test").images[0]).resize((200, 200)).save("seven.png")
    Image.fromarray(~np.pad(np.hstack(mnist("test").images[:4]), 10)).resize((528, 192)).save("receipt.jpg")

    blocks, names = re.findall(r"^```(\w+)\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE), {}
    assert blocks
    for language, code in blocks:
        if language == "toml":  # its first line is a comment that names the file
            Path(code.split()[1]).write_text(code)
        elif language == "sh":
            for line in code.splitlines():
                result = cli(*shlex.split(line.removeprefix("melonink ")))
                assert result.returncode == 0, f"{line}\n{result.stderr}"
        else:
            assert language == "pycon"
            example = doctest.DocTestParser().get_doctest(code, names, name, name, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_and_option_is_described():
    sections = dict(section.split("\n", 1) for section in page("cli.md").split("\n## "))
    for name, command in commands(typer.main.get_command(app)):
        real = {word for one in command.params for word in one.opts + one.secondary_opts if word[:2] == "--"}
        own, shared = (
            set(re.findall(r"--[a-z][a-z-]*", sections[key])) for key in (name, "What all commands share")
        )
        assert own <= real <= own | shared, name


def test_every_setting_preset_and_public_name_is_described():
    settings = re.findall(r"^\| `(\w+)` \| `([^`]*)` \|", page("training.md"), re.MULTILINE)
    assert settings == [(name, json.dumps(value)) for name, value in melonink.Recipe().to_dict().items()]
    assert all(f"| `{name}` |" in page("training.md") for name in presets.names())
    assert all(f"`{name}" in page("library.md") for name in dir(melonink))
