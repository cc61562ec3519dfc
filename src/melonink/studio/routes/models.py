"""Listing, renaming, downloading, importing and deleting models."""

from pathlib import PurePosixPath

from fastapi import APIRouter, Response

from melonink.model import Model
from melonink.studio.shelf import check_takes_pictures
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads
from melonink.studio.wire import Json, Sent, as_file

router = APIRouter(prefix="/models")


@router.get("")
def every_model(studio: CurrentStudio) -> Json:
    models, damaged = studio.shelf.summaries()
    return {"models": models, "damaged": damaged, "folder": str(studio.workspace.models.folder)}


@router.get("/file")
def download(id: str, studio: CurrentStudio) -> Response:
    return as_file(studio.shelf.path(id).read_bytes())


@router.post("/import")
def import_models(files: Uploads, studio: CurrentStudio) -> Json:
    """All are checked before any is kept."""
    arrived = [(file.filename or "model", file.file.read()) for file in files]
    for name, content in arrived:
        check_takes_pictures(Model.from_bytes(content, name), name)
    kept = [studio.workspace.models.add(PurePosixPath(name).stem, content) for name, content in arrived]
    return {"ids": [path.stem for path in kept]}


@router.post("/rename")
def rename(id: Sent[str], name: Sent[str], studio: CurrentStudio) -> Json:
    return {"id": studio.workspace.models.rename(id, name).stem}


@router.post("/delete")
def delete(id: Sent[str], studio: CurrentStudio) -> None:
    studio.workspace.models.delete(id)


@router.post("/restore")
def restore(id: Sent[str], studio: CurrentStudio) -> Json:
    return {"id": studio.workspace.models.restore(id).stem}
