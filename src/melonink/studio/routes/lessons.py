"""The list of lessons, and one lesson's runs as they happen."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import iterate_in_threadpool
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
    return event_stream(iterate_in_threadpool(_frames(lesson, seed)))


def _describe(lesson: Lesson) -> Json:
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
        "plane": plane.describe(sets.load(lesson.data).training) if lesson.data in sets.PLANES else None,
    }


def _frames(lesson: Lesson, seed: int) -> Iterator[Json]:
    """One for each epoch, and then an empty one for the end."""
    points = sets.load(lesson.data).training
    for standing in race(lesson, seed):
        frame: Json = {}
        for key, now in standing.items():
            frame[key] = {"passes": now.passes, "figures": now.figures}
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
