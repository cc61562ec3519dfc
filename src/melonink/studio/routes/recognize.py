"""The answer for a drawing, a look inside the network that gave it, and answers for dropped files."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
from fastapi import APIRouter
from numpy.typing import NDArray

from melonink import data
from melonink.data.formats.picture import as_png
from melonink.diagnosis import inspection
from melonink.display import png_url
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.ink.decode import open_picture
from melonink.ink.normalize import resize
from melonink.model import Recognition
from melonink.studio.state import CurrentStudio, Studio
from melonink.studio.uploads import Uploads, as_dropped, unpacked
from melonink.studio.wire import Json, PictureBytes, Sent, filter_strip, signed_png_url, strip

router = APIRouter(prefix="/recognize")

CLOSE_SECOND = 0.1
"""A runner-up is worth naming from this probability."""
MOST_MAPS, MOST_UNITS, MOST_ANSWERS = 64, 512, 200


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
    return {"picture": png_url(np.random.default_rng().choice(data.mnist("test").images))}


@router.post("/inside")
def inside(model: Sent[str], picture: Sent[PictureBytes], studio: CurrentStudio) -> Json:
    """The picture is the one that an answer gave as seen, so it is not normalized again."""
    chosen, image = studio.model(model), resize(open_picture(picture))
    likeliest = np.argsort(-chosen.network.predict_proba(image[np.newaxis], threads=1)[0], kind="stable")[:2]
    evidence = []
    for index in likeliest.tolist():
        shares = inspection.evidence(chosen.network, image, index)
        limit = 0.6 * float(np.abs(shares).max())  # a single strong pixel should not pale all the others
        pro, contra = signed_png_url(shares.clip(min=0), limit), signed_png_url(shares.clip(max=0), limit)
        evidence.append({"label": chosen.classes[index], "pro": pro, "contra": contra})
    return {"evidence": evidence, "stages": _stages(chosen.network, image)}


@router.get("/filters")
def filters(model: str, studio: CurrentStudio) -> Json:
    return filter_strip(inspection.filters(studio.model(model).network), MOST_MAPS)


def warm_up(studio: Studio) -> None:
    """Load and compile what the first stroke needs, while the browser is still opening."""
    stroke = as_png(np.eye(64, dtype=np.uint8) * 255)
    with suppress(InputError, OSError):  # the page's own request will report it
        recognize("bundled:digits", stroke, studio)
        inside("bundled:digits", stroke, studio)


def _answer(recognition: Recognition) -> Json:
    close = np.sort(recognition.probabilities)[-2] >= CLOSE_SECOND
    return {
        "label": recognition.label,
        "several": recognition.several,
        "confidence": recognition.confidence,
        "second": recognition.runner_up if close else None,
        "probabilities": recognition.probabilities.tolist(),
        "seen": png_url(recognition.image),
    }


def _stages(network: Network, image: NDArray[np.uint8]) -> list[Json]:
    """A stage is a layer with weights and those that follow it; it shows what the last of them puts out."""
    layers, starts = network.architecture.layers, (0, *network.architecture.weighted[1:])
    stages = []
    for first, end in pairwise((*starts, len(layers))):
        values = np.moveaxis(network.activations(image[np.newaxis], end - 1, threads=1)[0], -1, 0)
        maps = strip(values, MOST_MAPS) if values.ndim == 3 else strip(values.reshape(-1, 1, 1), MOST_UNITS)
        stages.append({"name": " → ".join(map(str, layers[first:end])), "shape": values.shape, **maps})
    return stages
