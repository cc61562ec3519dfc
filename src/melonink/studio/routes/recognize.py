"""The answer for a drawing, and the answers for dropped files."""

from contextlib import suppress

import numpy as np
from fastapi import APIRouter

from melonink import data
from melonink.display import data_url, encoded
from melonink.errors import InputError
from melonink.model import Recognition
from melonink.studio.routes import inside
from melonink.studio.state import CurrentStudio, Studio
from melonink.studio.uploads import Uploads, as_dropped, unpacked
from melonink.studio.wire import Json, PictureBytes, Sent

router = APIRouter(prefix="/recognize")

CLOSE_SECOND = 0.1
"""A runner-up is worth naming from this probability."""
MOST_ANSWERS = 200


@router.post("")
def recognize(
    model: Sent[str], picture: Sent[PictureBytes], studio: CurrentStudio, pen_down: Sent[bool] = False
) -> Json:
    chosen = studio.model(model)
    if studio.live:
        studio.live.make_room()
    if not pen_down:
        return _answer(chosen.recognize(picture))
    # Counting the digits can wait until the pen is up. One thread never queues behind a training run.
    return _answer(chosen.recognize_prepared(chosen.prepare(picture)[np.newaxis], threads=1)[0])


@router.post("/files")
def recognize_files(model: str, files: Uploads, studio: CurrentStudio) -> Json:
    chosen = studio.model(model)
    with unpacked(files) as path:
        if data.is_picture(path):
            answer = {**_answer(chosen.recognize(path)), "source": path.name}
            return {"answers": [answer], "total": 1, "warnings": []}
        dataset = data.load(path, split="test", ink=chosen.ink, labelled=False)
        answers = [
            {**_answer(recognition), "source": as_dropped(dataset.sources[index], path)}
            for index, recognition in enumerate(chosen.recognize_prepared(dataset.images[:MOST_ANSWERS]))
        ]
        warnings = [as_dropped(warning, path) for warning in dataset.warnings]
    return {"answers": answers, "total": len(dataset), "warnings": warnings}


@router.get("/example")
def example() -> Json:
    """A digit from MNIST's test set, for whoever has no pen at hand."""
    return {"picture": data_url(np.random.default_rng().choice(data.mnist("test").images))}


def warm_up(studio: Studio) -> None:
    """Load and compile what the first stroke needs, while the browser is still opening."""
    stroke = encoded(np.eye(64, dtype=np.uint8) * 255)
    with suppress(InputError, OSError):  # the page's own request will report it
        recognize("bundled:digits", stroke, studio)
        inside.evidence("bundled:digits", stroke, studio)
        inside.stages("bundled:digits", stroke, 16, studio)


def _answer(recognition: Recognition) -> Json:
    close = np.sort(recognition.probabilities)[-2] >= CLOSE_SECOND
    return {
        "label": recognition.label,
        "several": recognition.several,
        "confidence": recognition.confidence,
        "second": recognition.runner_up if close else None,
        "probabilities": recognition.probabilities.tolist(),
        "seen": data_url(recognition.image),
    }
