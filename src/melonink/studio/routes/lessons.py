"""The list of lessons, and one lesson's runs as they happen."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from melonink.errors import InputError
from melonink.explain import weights_of
from melonink.lessons import Lesson, catalog, plane, race, sets
from melonink.studio.wire import Json, event_stream, signed_png_url

router = APIRouter(prefix="/lessons")


@router.get("")
def every_lesson() -> Json:
    return {"lessons": [{"name": name, **_describe(lesson)} for name, lesson in catalog().items()]}


@router.get("/run")
def run(name: str, seed: Annotated[int, Query(ge=0, lt=2**31)] = 0) -> StreamingResponse:
    if (lesson := catalog().get(name)) is None:
        raise InputError(f"There is no lesson {name!r}; choose one from the list.")
    return event_stream(_frames(lesson, seed))


def _describe(lesson: Lesson) -> Json:
    points = sets.load(lesson.data).training if lesson.data in sets.PLANES else None
    return {
        "topic": lesson.topic,
        "title": lesson.title,
        "setup": lesson.setup,
        "why": lesson.why,
        "measures": lesson.measures,
        "epochs": max(run.recipe.epochs for run in lesson.runs.values()),
        "runs": [
            {"key": key, "name": run.name, "settings": run.settings} for key, run in lesson.runs.items()
        ],
        "plane": points
        and {
            "extent": plane.extent(points).tolist(),
            "x": points.inputs.tolist(),
            "y": plane.targets(points).tolist(),
        },
    }


def _frames(lesson: Lesson, seed: int) -> Iterator[Json]:
    """One for each epoch, and then an empty one for the end."""
    points = sets.load(lesson.data).training
    for standing in race(lesson, seed):
        frame: Json = {key: {"passes": now.passes, "figures": now.figures} for key, now in standing.items()}
        for key, now in standing.items():
            if now.network:
                net = weights_of(now.network)
                y_hat = plane.landscape(net, points)
                frame[key] |= {
                    "landscape": signed_png_url(y_hat - 0.5, 0.5),
                    "boundary": plane.boundary(y_hat).round(4).tolist(),
                    **plane.numbers(net, points, lesson.runs[key].recipe.learning_rate),
                }
        yield frame
    yield {}
