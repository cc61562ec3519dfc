"""Drawings and models through the server: files in and out, damage, and names that are odd."""

import csv
import io
import zipfile

import pytest

import melonink
from melonink import data
from melonink.display import data_url
from melonink.model import DEFAULT_MODEL

ODD_NAMES = ["../../out", "..\\out", "/out", "..", "<img src=x>", "=1+1", "@SUM(1)", "a\0b", "CON", "x" * 300]


def outside(workspace):
    return [path for path in workspace.root.parent.rglob("*") if not path.is_relative_to(workspace.root)]


@pytest.mark.parametrize("name", ODD_NAMES, ids=range(len(ODD_NAMES)))
def test_no_label_or_name_leaves_the_workspace_or_becomes_a_formula(client, workspace, digits, name):
    drawn = {"label": "1", "picture": data_url(digits.images[0])}
    [id] = client.post("drawings", json={"drawings": [drawn]}).json()["ids"]
    model = workspace.models.add("mine", DEFAULT_MODEL.read_bytes())
    answers = [
        client.post("drawings", json={"drawings": [{**drawn, "label": name}]}),
        client.post("drawings/relabel", json={"ids": [id], "labels": [name]}),
        client.post("drawings/delete", json={"ids": [name.encode().hex()]}),
        client.post("drawings/restore", json={"ids": [name]}),
        client.post("drawings/import", files={"files": (name, b"1,2,3")}),
        client.post("setup/files", files={"files": (name, b"1,2,3")}),
        client.post("models/import", files={"files": (name, model.read_bytes())}),
        client.post("models/rename", json={"id": "mine", "name": name}),
        client.post("models/delete", json={"id": name}),
        client.post("models/restore", json={"id": name}),
        client.get("models/file", params={"id": name}),
    ]
    assert {answer.status_code for answer in answers} <= {200, 400}
    assert outside(workspace) == []
    assert {path.parent.parent for path in workspace.drawings.folder.rglob("*.png")} == {
        workspace.drawings.folder
    }

    table = client.get("drawings/export", params={"form": "csv"}).content.decode("utf-8-sig")
    assert not any(
        cell.startswith(("=", "+", "-", "@")) for row in csv.reader(io.StringIO(table)) for cell in row
    )
    archive = zipfile.ZipFile(io.BytesIO(client.get("drawings/export", params={"form": "images"}).content))
    assert all(
        len(parts := name.split("/")) == 2 and parts[0] not in ("", "..") for name in archive.namelist()
    )


def test_a_model_beside_the_workspace_cannot_be_named(client, workspace):
    workspace.models.add("mine", DEFAULT_MODEL.read_bytes())
    (workspace.root / "other").mkdir()
    (workspace.root / "other" / "secret.safetensors").write_bytes(DEFAULT_MODEL.read_bytes())
    for id in ("../other/secret", str(workspace.root / "other" / "secret")):
        assert client.get("models/file", params={"id": id}).status_code == 400


@pytest.mark.parametrize(("form", "name"), [("csv", "a.csv"), ("original", "a.zip"), ("images", "a.zip")])
def test_what_is_exported_can_be_dropped_in_again(client, drawings, form, name):
    exported = client.get("drawings/export", params={"form": form}).content
    assert len(client.post("drawings/import", files={"files": (name, exported)}).json()["ids"]) == 30
    assert client.get("drawings").json()["counts"] == dict.fromkeys("0123456789", 6)
    found = client.post(
        "recognize/files", params={"model": "bundled:digits"}, files={"files": (name, exported)}
    )
    assert found.json()["total"] == 30


def test_a_dropped_folder_keeps_its_labels_and_stays_for_the_command(client, workspace, drawings):
    files = [
        ("files", (f"我的 数字/{each.label}/{each.path.name}", each.path.read_bytes())) for each in drawings
    ]
    path = client.post("setup/files", files=[*files, ("files", ("我的 数字/.DS_Store", b"\0"))]).json()[
        "path"
    ]
    assert data.load(path).counts == dict.fromkeys("0123456789", 3)
    found = client.post("setup/data", json={"sources": [f'"{path}"']}).json()
    assert (found["count"], found["classes"], found["preset"]) == (30, 10, "small")


@pytest.mark.parametrize("route", ["drawings/import", "setup/files", "models/import", "recognize/files"])
def test_a_file_that_cannot_be_used_is_called_by_the_name_that_the_user_knows(client, workspace, route):
    answer = client.post(
        route, params={"model": "bundled:digits"}, files={"files": ("cut.gz", b"<html>404</html>")}
    )
    assert answer.status_code == 400
    assert answer.json()["error"].startswith("cut.gz")
    assert [path for path in workspace.root.glob("*/**/*") if path.is_file()] == []


def test_one_damaged_file_is_named_and_the_rest_open(client, start, watch, workspace, drawings):
    drawings[0].path.write_bytes(b"not a picture")
    workspace.models.add("whole", DEFAULT_MODEL.read_bytes())
    workspace.models.add("cut", DEFAULT_MODEL.read_bytes()[:999])

    [damaged] = [each for each in client.get("drawings").json()["drawings"] if not each["picture"]]
    assert drawings[0].path.name in damaged["damage"]
    models = client.get("models").json()
    assert [model["id"] for model in models["models"] if not model["bundled"]] == ["whole"]
    assert "cut.safetensors" in models["damaged"][0]
    start(epochs=1)
    frame = watch()
    assert frame["state"] == "finished"
    assert drawings[0].path.name in frame["notes"][0]


def test_the_gallery_comes_in_pages(client, workspace, digits):
    added = [drawing.id for _ in range(3) for drawing in workspace.drawings.add_all(digits)]
    pages = [client.get("drawings", params={"page": page}).json() for page in (0, 7)]
    assert [drawing["id"] for page in pages for drawing in page["drawings"]] == added[::-1]
    assert len(client.get("drawings", params={"label": "4"}).json()["drawings"]) == 9


def test_teaching_passes_over_labels_that_the_model_lacks(client, workspace, drawings, digits):
    workspace.drawings.add("瓜", digits.images[0])
    taught = client.post("teach", json={"model": "bundled:book", "ids": [drawings[0].id]}).json()
    assert taught["count"] == 1
    assert {check["name"]: check["count"] for check in taught["checks"]} == {"others": 29, "mnist": 10_000}
    assert melonink.load(workspace.models.path(taught["id"])).layers == "dense:64 sigmoid"


def test_a_request_that_makes_no_sense_gets_one_sentence(server, client):
    for path, methods in server.app.openapi()["paths"].items():
        for body in ("{", "[]", '{"model": "bundled:digits", "picture": "data:,junk", "label": "1"}'):
            if "post" in methods:
                answer = client.post(
                    path.removeprefix("/api/"), content=body, headers={"Content-Type": "application/json"}
                )
                assert answer.status_code == 400, (path, body)
                assert answer.json()["error"].endswith(".")
