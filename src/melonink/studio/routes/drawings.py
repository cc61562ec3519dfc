"""The user's drawings: saving, the gallery, and taking them in and out as files."""

import math
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from melonink import data
from melonink.display import data_url
from melonink.errors import InputError
from melonink.ink.decode import open_picture
from melonink.ink.form import SIDE
from melonink.ink.normalize import normalize
from melonink.limits import MAX_IMPORTED_DRAWINGS
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads, as_dropped, unpacked
from melonink.studio.wire import Json, PictureBytes, Sent, as_file

router = APIRouter(prefix="/drawings")

PAGE = 60


class Drawn(BaseModel):
    label: str
    picture: PictureBytes


@router.get("")
def gallery(studio: CurrentStudio, label: str | None = None, page: Annotated[int, Query(ge=0)] = 0) -> Json:
    """One page, newest first. Only its own pictures are opened, so a large gallery stays quick."""
    drawings = studio.workspace.drawings.list()
    listed = [drawing for drawing in drawings if label in (None, drawing.label)]
    pages = max(1, math.ceil(len(listed) / PAGE))
    page = min(page, pages - 1)
    shown = [
        {"id": drawing.id, "label": drawing.label, **_thumbnail(drawing.path)}
        for drawing in listed[page * PAGE :][:PAGE]
    ]
    counts = Counter(drawing.label for drawing in drawings)
    return {"counts": counts, "label": label, "page": page, "pages": pages, "drawings": shown}


@router.post("")
def add(drawings: Sent[list[Drawn]], studio: CurrentStudio) -> Json:
    pictures = [(drawn.label, open_picture(drawn.picture)) for drawn in drawings]
    if any(picture.min() == picture.max() for _, picture in pictures):
        raise InputError("The drawing is blank; draw a digit first.")
    return {"ids": [studio.workspace.drawings.add(label, picture).id for label, picture in pictures]}


@router.post("/relabel")
def relabel(ids: Sent[list[str]], labels: Sent[list[str]], studio: CurrentStudio) -> Json:
    return {"ids": [drawing.id for drawing in map(studio.workspace.drawings.relabel, ids, labels)]}


@router.post("/delete")
def delete(ids: Sent[list[str]], studio: CurrentStudio) -> None:
    for id in ids:
        studio.workspace.drawings.delete(id)


@router.post("/restore")
def restore(ids: Sent[list[str]], studio: CurrentStudio) -> None:
    for id in ids:
        studio.workspace.drawings.restore(id)


@router.post("/import")
def import_drawings(files: Uploads, studio: CurrentStudio) -> Json:
    with unpacked(files) as path:
        dataset = data.load(path, ink=True)
        if len(dataset) > MAX_IMPORTED_DRAWINGS:
            raise InputError(f"{len(dataset):,} pictures are too many for the gallery; drop them on Train.")
        added = studio.workspace.drawings.add_all(dataset)
        warnings = [as_dropped(warning, path) for warning in dataset.warnings]
    return {"ids": [drawing.id for drawing in added], "warnings": warnings}


@router.get("/export")
def export(form: Literal["csv", "original", "images"], studio: CurrentStudio) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "drawings.csv" if form == "csv" else "drawings.zip")
        data.save(studio.dataset("drawings"), path, form)
        return as_file(path.read_bytes())


def _thumbnail(path: Path) -> Json:
    try:
        picture = open_picture(path)
    except (InputError, OSError) as error:
        return {"picture": None, "damage": str(error)}
    return {"picture": data_url(picture if picture.shape == (SIDE, SIDE) else normalize(picture))}
