"""Listing, renaming, downloading, importing and deleting models."""

from pathlib import PurePosixPath

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel

from melonink.errors import InputError
from melonink.model import Model
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads
from melonink.studio.wire import Json

router = APIRouter(prefix="/models")


class Chosen(BaseModel):
    id: str


class Renaming(Chosen):
    name: str


@router.get("")
def every_model(studio: CurrentStudio) -> Json:
    models, damaged = studio.shelf.summaries()
    return {"models": models, "damaged": damaged, "folder": str(studio.workspace.models.folder)}


@router.get("/file")
def download(id: str, studio: CurrentStudio) -> FileResponse:
    return FileResponse(studio.shelf.path(id), media_type="application/octet-stream")


@router.post("/import")
def import_models(files: Uploads, studio: CurrentStudio) -> Json:
    """All are checked before any is kept."""
    arrived = [(file.filename or "model", file.file.read()) for file in files]
    for name, content in arrived:
        if len(Model.from_bytes(content, name).network.architecture.input_shape) == 1:
            raise InputError(f"{name} is a model of tables, not of pictures; use it from Python.")
    kept = [studio.workspace.models.add(PurePosixPath(name).stem, content) for name, content in arrived]
    return {"ids": [path.stem for path in kept]}


@router.post("/rename")
def rename(renaming: Renaming, studio: CurrentStudio) -> Json:
    return {"id": studio.workspace.models.rename(renaming.id, renaming.name).stem}


@router.post("/delete")
def delete(chosen: Chosen, studio: CurrentStudio) -> Json:
    studio.workspace.models.delete(chosen.id)
    return {}


@router.post("/restore")
def restore(chosen: Chosen, studio: CurrentStudio) -> Json:
    return {"id": studio.workspace.models.restore(chosen.id).stem}
