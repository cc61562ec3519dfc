"""Drawings and models are kept, shared between processes, and never lost."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import melonink
from melonink import data
from melonink.errors import InputError
from melonink.workspace import NotFoundError, Workspace

DRAW_AND_TIDY = """
import sys
from contextlib import suppress
from melonink import data
from melonink.workspace import NotFoundError, Workspace
workspace, me = Workspace(sys.argv[1]), int(sys.argv[2])
drawings = workspace.drawings
pictures = data.mnist("test").images[me * 40 :][:40]
print(flush=True)
input()
for number, picture in enumerate(pictures):
    drawings.add("3", picture)
    workspace.models.add("model", bytes([me, number]))
    with suppress(NotFoundError):  # the other process may be at the same drawing
        newest = drawings.relabel(drawings.list()[0].id, str(number % 10))
        drawings.delete(newest.id)
        drawings.restore(newest.id)
"""


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "我的 work space")


@pytest.fixture
def digits():
    return data.mnist("test").take(slice(5))


def test_a_new_workspace_is_empty_and_makes_no_folder(workspace):
    assert (workspace.drawings.list(), workspace.models.list(), len(workspace.drawings.dataset())) == (
        [],
        [],
        0,
    )
    assert not workspace.root.exists()


def test_drawings_are_a_folder_that_training_reads(workspace, digits):
    workspace.drawings.add_all(digits)
    kept = workspace.drawings.dataset()
    assert kept.label_names == digits.label_names
    assert np.array_equal(kept.images, digits.images)
    assert data.load(workspace.drawings.folder).counts == workspace.drawings.counts() == kept.counts


def test_relabel_delete_and_undo(workspace, digits):
    drawings = workspace.drawings
    first = drawings.add("1", digits.images[0])
    moved = drawings.relabel(first.id, "7")
    assert drawings.counts() == {"7": 1}
    with pytest.raises(NotFoundError):
        drawings.delete(first.id)
    drawings.delete(moved.id)
    assert drawings.counts() == {}
    assert drawings.restore(moved.id) == moved
    with pytest.raises(NotFoundError, match="restored already"):
        drawings.restore(moved.id)


def test_relabelling_replaces_no_drawing_of_the_same_name(workspace, digits):
    data.save(digits, workspace.drawings.folder)
    shutil.copytree(workspace.drawings.folder / "7", workspace.drawings.folder / "9")
    for drawing in workspace.drawings.list():
        workspace.drawings.relabel(drawing.id, "7")
    assert workspace.drawings.counts() == {"7": 6}


@pytest.mark.parametrize(
    "label", ["..", "../../x", "/etc", "C:\\x", "CON", ".hidden", "七", "<b>", "%41", "a\0"]
)
def test_any_label_stays_inside_and_comes_back(label, workspace, digits):
    drawing = workspace.drawings.add(label, digits.images[0])
    assert drawing.path.resolve().parent.parent == workspace.drawings.folder
    assert workspace.drawings.counts() == {label: 1}


def test_labels_that_differ_in_case_get_folders_that_differ_in_more(workspace, digits):
    folders = {workspace.drawings.add(label, digits.images[0]).path.parent.name.lower() for label in "aAa"}
    assert (len(folders), workspace.drawings.counts()) == (2, {"A": 1, "a": 2})


@pytest.mark.parametrize("label", ["", "  ", "x" * 81])
def test_an_impossible_label_is_refused(label, workspace, digits):
    with pytest.raises(InputError):
        workspace.drawings.add(label, digits.images[0])
    assert workspace.drawings.list() == []


@pytest.mark.parametrize(
    "name", ["../outside.png", "3/../../outside.png", "{root}/outside.png", "3/", "\0/a.png"]
)
def test_no_id_leads_out(name, workspace, digits):
    workspace.drawings.add("3", digits.images[0])
    (outside := workspace.root / "outside.png").touch()
    for action in (workspace.drawings.delete, workspace.drawings.restore):
        with pytest.raises(NotFoundError):
            action(name.format(root=workspace.root).encode().hex())
    assert outside.exists()


def test_a_damaged_drawing_is_named_and_the_rest_open(workspace, digits):
    damaged = workspace.drawings.add_all(digits)[2].path
    damaged.write_bytes(damaged.read_bytes()[:60])
    kept = workspace.drawings.dataset()
    assert kept.label_names == ["7", "2", "0", "4"]
    assert damaged.name in kept.warnings[0]


def test_no_model_name_is_used_twice(workspace):
    models = workspace.models
    models.add("cnn", b"1")
    models.delete("cnn")
    models.rename(models.add("cnn", b"2").stem, "best")
    assert models.add("cnn", b"3").stem == "cnn-3"
    models.restore("cnn")
    assert {path.stem: path.read_bytes() for path in models.list()} == {
        "cnn": b"1",
        "best": b"2",
        "cnn-3": b"3",
    }


@pytest.mark.parametrize("name", ["b", "B", "../b", "", "CON", ".b"])
def test_renaming_replaces_nothing_and_stays_inside(name, workspace):
    paths = {workspace.models.add(stem, stem.encode()) for stem in "ab"}
    with pytest.raises(InputError):
        workspace.models.rename("a", name)
    assert set(workspace.root.rglob("*.safetensors")) == paths


def test_two_processes_lose_nothing(workspace):
    commands = [[sys.executable, "-c", DRAW_AND_TIDY, workspace.root, me] for me in "01"]
    studios = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for command in commands
    ]
    for studio in studios:
        studio.stdout.readline()
    for studio in studios:
        studio.stdin.write(b"\n")
        studio.stdin.flush()
    for studio in studios:
        studio.communicate()
    assert [studio.returncode for studio in studios] == [0, 0]
    drawn = data.mnist("test").images[:80]
    assert sorted(map(bytes, workspace.drawings.dataset().images)) == sorted(map(bytes, drawn))
    assert len({path.read_bytes() for path in workspace.models.list()}) == 80


def test_a_workspace_of_format_version_1_opens(workspace):
    """The folder was written by release 0.1. Never change it; a new format gets a new folder."""
    shutil.copytree(Path(__file__).with_name("version-1"), workspace.root)
    drawings, models, test = workspace.drawings, workspace.models, data.mnist("test")
    kept = drawings.dataset()
    assert (kept.label_names, kept.warnings) == (["7", "2", "?"], ())
    assert np.array_equal(kept.images, test.images[:3])
    assert drawings.restore(b"0/20270104-112141-037729-39156d.png".hex()).label == "0"
    [path] = models.list()
    assert melonink.load(path).recognize(test.images[0]).label == "7"
    assert models.add("old", b"").stem == "old-2"
