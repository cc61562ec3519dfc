"""One step of backpropagation for the Explain view. Each question holds all that led to it."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from melonink import explain, presets, textbook
from melonink.display import data_url
from melonink.limits import MAX_EXPLAIN_RATE, MAX_EXPLAIN_STEPS
from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json, PictureBytes, signed_png_url

router = APIRouter(prefix="/explain")


class Question(BaseModel):
    model: str
    picture: PictureBytes
    label: str | None = None
    seed: Annotated[int, Field(ge=0)] | None = None
    """Draws random weights in place of the model's own."""
    applied: Annotated[list[float], Field(max_length=MAX_EXPLAIN_STEPS)] = []
    """The learning rate of each step that the copy has already taken."""
    eta: float = 0.1
    i: int | None = None
    h: int | None = None
    j: int | None = None


@router.get("")
def start() -> Json:
    """What the view needs only once."""
    digits = [
        {"label": label, "picture": data_url(image)} for label, image in explain.unsure_digits().items()
    ]
    most = {"steps": MAX_EXPLAIN_STEPS, "eta": MAX_EXPLAIN_RATE}
    z = np.linspace(-8, 8, 65)
    return {"digits": digits, "sigmoid": np.c_[z, textbook.f(z)].tolist(), "most": most}


@router.post("")
def step(question: Question, studio: CurrentStudio) -> Json:
    model = studio.model(question.model)
    net = explain.weights_of(model.network)
    image = model.prepare(question.picture)
    x, y = explain.example(model, image, question.label)
    if question.seed is not None:
        low, high = presets.preset("book").start_range
        rng = np.random.default_rng(question.seed)
        net = textbook.start(len(x), len(net.gamma), len(y), rng, low, high)
    net, losses = explain.repeat(net, x, y, question.applied)
    step = explain.take_step(net, x, y, question.eta)
    path = step.path(question.i, question.h, question.j)
    maps = step.pictures(path.h)
    return {
        "classes": model.classes,
        "label": model.classes[y.argmax()],
        "losses": [*losses, step.loss_before],
        "seen": data_url(image),
        "maps": {name: signed_png_url(values.reshape(image.shape)) for name, values in maps.items()},
        **step.numbers(),
        **explain.account(step, path),
    }
