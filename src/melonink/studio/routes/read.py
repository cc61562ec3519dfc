"""The numbers on a photo or on the wide pad, with the steps that led to them."""

import base64
import math

from fastapi import APIRouter
from PIL import Image
from pydantic import BaseModel

from melonink.display import png_url
from melonink.errors import InputError
from melonink.ink.decode import Picture, open_picture
from melonink.model import Model
from melonink.studio.routes.drawings import Drawn
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads
from melonink.studio.wire import Json, PictureBytes

router = APIRouter(prefix="/read")

SHOWN_SIDE = 2000


class Question(BaseModel):
    model: str
    picture: PictureBytes


class Kept(BaseModel):
    digits: list[Drawn]


@router.post("")
def read_drawing(question: Question, studio: CurrentStudio) -> Json:
    return _answer(studio.model(question.model), open_picture(question.picture))


@router.post("/file")
def read_file(model: str, files: Uploads, studio: CurrentStudio) -> Json:
    if len(files) > 1:
        raise InputError("Drop one picture at a time; `melonink read` takes many at once.")
    return _answer(studio.model(model), open_picture(files[0].file.read(), files[0].filename or "The file"))


@router.post("/keep")
def keep(kept: Kept, studio: CurrentStudio) -> Json:
    """Add digits to the user's drawings, a whole sheet in one request."""
    pictures = [(digit.label, open_picture(digit.picture)) for digit in kept.digits]
    return {"ids": [studio.workspace.drawings.add(label, picture).id for label, picture in pictures]}


def _answer(model: Model, picture: Picture) -> Json:
    """The photo goes back too, since a browser cannot show every format that can be read."""
    steps = {"photo": _jpeg_url(picture)}
    reading = model.read(picture, lambda name, outcome: steps.update({name: _jpeg_url(outcome)}))
    answer = reading.to_dict()
    for entry, digit in zip(answer["digits"], reading.digits, strict=True):
        entry.update(before=digit.before, seen=png_url(digit.image))
    return {**answer, "height": picture.shape[0], "width": picture.shape[1], "steps": steps}


def _jpeg_url(picture: Picture) -> str:
    from melonink.reading.pictures import as_jpeg

    image = Image.fromarray(picture).reduce(math.ceil(max(picture.shape) / SHOWN_SIDE))
    return "data:image/jpeg;base64," + base64.b64encode(as_jpeg(image)).decode()
