"""One step of backpropagation for the Explain view. Each question holds all that led to it."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from melonink import explain, textbook
from melonink.display import png_url
from melonink.limits import MAX_EXPLAIN_RATE, MAX_EXPLAIN_STEPS
from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json, PictureBytes, signed_png_url

router = APIRouter(prefix="/explain")

START_RANGE = (-0.1, 0.1)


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
    digits = [{"label": label, "picture": png_url(image)} for label, image in explain.unsure_digits().items()]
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
        net = textbook.start(
            len(x), len(net.gamma), len(y), np.random.default_rng(question.seed), *START_RANGE
        )
    net, losses = explain.repeat(net, x, y, question.applied)
    step = explain.take_step(net, x, y, question.eta)
    _, h, j = path = step.path(question.i, question.h, question.j)
    maps = {"v": net.v[:, h], "terms": net.v[:, h] * x, "delta_v": step.delta.v[:, h]}
    return {
        "classes": model.classes,
        "label": model.classes[y.argmax()],
        "losses": [*losses, step.loss_before],
        "seen": png_url(image),
        "maps": {name: signed_png_url(values.reshape(image.shape)) for name, values in maps.items()},
        "w": net.w[:, j].tolist(),
        "delta_w": step.delta.w[:, j].tolist(),
        "net_input": {"b": step.alpha[h] - net.gamma[h], "y_hat": step.beta[j] - net.theta[j]},
        **step.numbers(),
        **explain.account(step, path),
    }
