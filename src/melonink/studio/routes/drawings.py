"""The user's drawings: saving, the gallery, and taking them in and out as files."""

import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from melonink import data
from melonink.display import png_url
from melonink.errors import InputError
from melonink.ink.decode import open_picture
from melonink.ink.normalize import normalize
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads, as_dropped, unpacked
from melonink.studio.wire import Json, PictureBytes

router = APIRouter(prefix="/drawings")

PAGE = 60
MOST_IMPORTED = 20_000


class Drawn(BaseModel):
    label: str
    picture: PictureBytes


class NewDrawings(BaseModel):
    drawings: list[Drawn]


class Chosen(BaseModel):
    ids: list[str]


class Relabelling(Chosen):
    label: str


@router.get("")
def gallery(studio: CurrentStudio, label: str | None = None, page: Annotated[int, Query(ge=0)] = 0) -> Json:
    """One page, newest first. Only its own pictures are opened, so a large gallery is as quick as a small one."""
    drawings = studio.workspace.drawings
    listed = [drawing for drawing in drawings.list() if label in (None, drawing.label)]
    pages = max(1, -(-len(listed) // PAGE))
    page = min(page, pages - 1)
    shown = [
        {"id": drawing.id, "label": drawing.label, **_thumbnail(drawing.path)}
        for drawing in listed[page * PAGE :][:PAGE]
    ]
    return {"counts": drawings.counts(), "page": page, "pages": pages, "drawings": shown}


@router.post("")
def add(new: NewDrawings, studio: CurrentStudio) -> Json:
    pictures = [open_picture(drawn.picture) for drawn in new.drawings]
    if any(picture.min() == picture.max() for picture in pictures):
        raise InputError("The drawing is blank; draw a digit first.")
    drawings = studio.workspace.drawings
    added = [drawings.add(drawn.label, picture) for drawn, picture in zip(new.drawings, pictures, strict=True)]
    return {"ids": [drawing.id for drawing in added]}


@router.post("/relabel")
def relabel(relabelling: Relabelling, studio: CurrentStudio) -> Json:
    for id in relabelling.ids:
        studio.workspace.drawings.relabel(id, relabelling.label)
    return {}


@router.post("/delete")
def delete(chosen: Chosen, studio: CurrentStudio) -> Json:
    for id in chosen.ids:
        studio.workspace.drawings.delete(id)
    return {}


@router.post("/restore")
def restore(chosen: Chosen, studio: CurrentStudio) -> Json:
    for id in chosen.ids:
        studio.workspace.drawings.restore(id)
    return {}


@router.post("/import")
def import_drawings(files: Uploads, studio: CurrentStudio) -> Json:
    with unpacked(files) as path:
        dataset = data.load(path, ink=True)
        if len(dataset) > MOST_IMPORTED:
            raise InputError(f"{len(dataset):,} pictures are too many for the gallery; drop them on Train.")
        added = studio.workspace.drawings.add_all(dataset)
        warnings = [as_dropped(warning, path) for warning in dataset.warnings]
    return {"ids": [drawing.id for drawing in added], "warnings": warnings}


@router.get("/export")
def export(form: Literal["csv", "original", "images"], studio: CurrentStudio) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "drawings.csv" if form == "csv" else "drawings.zip")
        data.save(studio.dataset("drawings"), path, form)
        return Response(path.read_bytes(), media_type="application/octet-stream")


def _thumbnail(path: Path) -> Json:
    try:
        picture = open_picture(path)
    except (InputError, OSError) as error:
        return {"picture": None, "damage": str(error)}
    return {"picture": png_url(picture if picture.shape == (28, 28) else normalize(picture))}
