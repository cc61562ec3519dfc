"""Starting, steering and keeping runs."""

import shlex

import numpy as np
import pytest

import melonink
from melonink.studio import live
from melonink.studio.curves import CURVE_POINTS

pytestmark = pytest.mark.usefixtures("drawings")


def test_the_shown_command_repeats_a_run_that_was_stepped_and_paused(
    client, start, watch, workspace, cli, tmp_path
):
    start(
        layers="conv:3:5 pool:3 tanh dropout:0.1", batch_size=7, epochs=3, augment=0.5, order={"paused": True}
    )
    assert watch(lambda frame: frame["state"] == "paused")["progress"]["step"] == 1
    assert "already in progress" in start().json()["error"]
    client.post("train/steer", json={"command": "step"})
    frame = watch(lambda frame: frame["progress"]["step"] == 2)
    assert frame["state"] == "paused"
    assert len(frame["curves"]["training"]["loss"]) == 2
    assert [(each["layer"], each["size"] > 0) for each in frame["progress"]["gradients"]] == [
        ("conv:3:5", True),
        ("dense:10", True),
    ]
    client.post("train/steer", json={"command": "resume"})
    frame = watch()

    again = tmp_path / "again.safetensors"
    cli(*shlex.split(frame["command"])[1:], "-o", again).check_returncode()
    theirs, ours = (
        melonink.load(path).network.tensors for path in (again, workspace.models.path(frame["savedAs"]))
    )
    assert all(np.array_equal(theirs[name], ours[name]) for name in ours)


def test_a_run_follows_its_model_through_rename_delete_and_undo(client, start, watch):
    start(epochs=2, validation=0.34)
    first = watch()["savedAs"]
    start(epochs=10, validation=0.34, order={"start": first})
    frame = watch()
    assert frame["curves"]["validation"]["epoch"] == list(range(1, 13))
    assert frame["curves"]["training"]["epoch"] == list(range(1, 13))

    client.post("models/rename", json={"id": first, "name": "第一 次"})
    later = client.get("runs/one", params={"id": frame["savedAs"]}).json()
    assert later["start"] == "第一 次"
    assert "第一 次.safetensors" in later["command"]
    client.post("models/delete", json={"id": "第一 次"})
    assert [run["id"] for run in client.get("runs").json()["runs"]] == [frame["savedAs"]]
    client.post("models/restore", json={"id": "第一 次"})
    assert len(client.get("runs").json()["runs"]) == 2


def test_a_long_curve_stays_short_and_keeps_its_mean(start, watch, workspace):
    start(epochs=3 * CURVE_POINTS, batch_size=1, optimizer="sgd")
    frame = watch()
    curve, history = (
        frame["curves"]["training"],
        melonink.load(workspace.models.path(frame["savedAs"])).history,
    )
    assert len(curve["loss"]) == CURVE_POINTS
    mean = np.average(curve["loss"], weights=np.diff([0, *curve["epoch"]]))
    assert mean == pytest.approx(np.mean([epoch.loss for epoch in history]), rel=1e-4)
    assert all(each["size"] > 0 for each in frame["progress"]["gradients"])


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "sgd", "learning_rate": 1e20},
        {"layers": "dense:16 sigmoid", "optimizer": "adam", "learning_rate": 1000, "batch_size": 1},
    ],
)
def test_a_run_that_diverges_says_so_and_makes_way_for_the_next(start, watch, workspace, settings):
    start(**settings)
    assert "lower the learning rate" in watch()["error"]
    assert workspace.models.list() == []
    start(epochs=1)
    assert watch()["state"] == "finished"


def test_a_model_that_only_guesses_is_saved_with_a_note(start, watch):
    start(epochs=1, learning_rate=1e-9)
    frame = watch()
    assert frame["savedAs"]
    assert "guessing" in frame["notes"][-1]


def test_weights_that_could_not_be_saved_can_be_downloaded(client, start, watch, workspace):
    (in_the_way := workspace.root / "runs").touch()
    start(epochs=2)
    frame = watch()
    in_the_way.unlink()
    assert frame["state"] == "failed"
    assert len(melonink.Model.from_bytes(client.get("train/model").content).history) == 2


def test_a_long_run_leaves_a_checkpoint_that_its_command_resumes(
    client, start, watch, workspace, cli, monkeypatch
):
    monkeypatch.setattr(live, "LONG_RUN_SECONDS", 0)
    monkeypatch.setenv("MELONINK_WORKSPACE", str(workspace.root))
    start(order={"paused": True})
    client.post("train/steer", json={"command": "step"})
    frame = watch(lambda frame: frame.get("progress", {}).get("step") == 2)
    [checkpoint] = workspace.models.folder.glob("*.checkpoint")
    left_by_a_crash = checkpoint.read_bytes()
    client.post("train/steer", json={"command": "stop"})
    assert watch()["state"] == "stopped"
    assert not checkpoint.exists()

    checkpoint.write_bytes(left_by_a_crash)
    cli(*shlex.split(frame["command"])[1:], "--resume").check_returncode()
    assert len(melonink.load(workspace.models.list()[0]).history) == 10
