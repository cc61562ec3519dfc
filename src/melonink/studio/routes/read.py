"""The numbers on a photo or on the wide pad, with the steps that led to them."""

import math

from fastapi import APIRouter
from PIL import Image

from melonink.display import data_url
from melonink.errors import InputError
from melonink.ink.decode import open_picture
from melonink.ink.form import Picture
from melonink.model import Model
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads
from melonink.studio.wire import Json, PictureBytes, Sent

router = APIRouter(prefix="/read")

SHOWN_SIDE = 2000


@router.post("")
def read_drawing(model: Sent[str], picture: Sent[PictureBytes], studio: CurrentStudio) -> Json:
    return _answer(studio.model(model), open_picture(picture))


@router.post("/file")
def read_file(model: str, files: Uploads, studio: CurrentStudio) -> Json:
    if len(files) > 1:
        raise InputError("Drop one picture at a time; `melonink read` takes many at once.")
    return _answer(studio.model(model), open_picture(files[0].file.read(), files[0].filename or "The file"))


def _answer(model: Model, picture: Picture) -> Json:
    """The photo goes back too, since a browser cannot show every format that can be read."""
    steps = {"photo": _jpeg_url(picture)}
    reading = model.read(picture, lambda name, outcome: steps.update({name: _jpeg_url(outcome)}))
    answer = reading.to_dict()
    for entry, digit in zip(answer["digits"], reading.digits, strict=True):
        entry.update(before=digit.before, seen=data_url(digit.image))
    return {**answer, "height": picture.shape[0], "width": picture.shape[1], "steps": steps}


def _jpeg_url(picture: Picture) -> str:
    smaller = Image.fromarray(picture).reduce(math.ceil(max(picture.shape) / SHOWN_SIDE))
    return data_url(smaller, "jpeg", quality=85)
