"""Starting, steering and watching a run."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from melonink import explain, files, training
from melonink.display import data_url
from melonink.errors import InputError
from melonink.model import History
from melonink.recipe import Recipe
from melonink.studio import runs
from melonink.studio.curves import Curves
from melonink.studio.live import Command, Glimpse, LiveRun
from melonink.studio.shelf import digest
from melonink.studio.state import CurrentStudio, Studio
from melonink.studio.wire import Json, Sent, as_file, event_stream, filter_sheet
from melonink.threads import thread_count

router = APIRouter(prefix="/train")

FRAME_SECONDS = 2 / thread_count(None)
"""The browser draws on the cores that train, so the fewer there are, the fewer frames it gets."""
SHOWN_FILTERS, SHOWN_EXAMPLES = 32, 12


class Order(BaseModel):
    data: Annotated[list[str], Field(min_length=1)]
    recipe: Json
    name: str = "model"
    start: str | None = None
    """A model to continue."""
    paused: bool = False
    """Take one step and wait."""


@router.post("/start")
def start(order: Order, studio: CurrentStudio) -> None:
    recipe, places = Recipe.from_dict(order.recipe), studio.places(order.data)
    first = studio.model(order.start) if order.start else None
    first_path = studio.shelf.path(order.start) if order.start else None
    first_digest = studio.shelf.summary(order.start).digest if order.start else None
    models = studio.workspace.models
    files.check_writable(models.folder / "any.safetensors")

    def keep(ended: Glimpse) -> str:
        assert ended.model
        content = ended.model.to_bytes()
        record = runs.Record(
            data=order.data,
            recipe=ended.model.recipe.to_dict(),
            start=str(first_path) if first_path else None,
            start_digest=first_digest,
            stopped=ended.state == "stopped",
            seconds=ended.seconds,
            curves=Curves.of(ended.curve, ended.model.history),
        )
        runs.save(studio.workspace, digest(content), record)
        return models.add(order.name, content).stem

    def plan() -> training.Run:
        return training.plan(*places, recipe=recipe, start=first)

    command = training.command(recipe, places, first_path)
    studio.begin(LiveRun(plan, keep, command, models.folder, order.paused))


@router.post("/steer")
def steer(command: Sent[Command], studio: CurrentStudio) -> None:
    if not (studio.live and studio.live.active):
        raise InputError("No run is in progress; start one first.")
    studio.live.send(command)


@router.get("/model")
def latest_weights(studio: CurrentStudio) -> Response:
    """For a run whose model could not be saved, as on a full disk."""
    if not (studio.live and (model := studio.live.glimpse.model)):
        raise InputError("No run has weights to give; start one first.")
    return as_file(model.to_bytes())


@router.get("/events")
async def events(studio: CurrentStudio) -> StreamingResponse:
    return event_stream(_frames(studio))


async def _frames(studio: Studio) -> AsyncIterator[Json]:
    """Each frame is the whole state, so a page that reloads or reconnects needs nothing from before."""
    sent: Glimpse | None = None
    due = 0.0
    if studio.live is None:
        yield {"state": "idle"}
    while not studio.closing.is_set():
        if (live := studio.live) and (glimpse := live.glimpse) is not sent:
            merely_further = sent and sent.state == glimpse.state == "running"
            if not merely_further or time.monotonic() >= due:
                sent, due = glimpse, time.monotonic() + FRAME_SECONDS
                yield {"command": live.command, **await asyncio.to_thread(_frame, glimpse)}
        await asyncio.sleep(0.05)


def _frame(glimpse: Glimpse) -> Json:
    model, progress = glimpse.model, glimpse.progress
    frame = {
        "state": glimpse.state,
        "notes": glimpse.notes,
        "error": glimpse.error,
        "savedAs": glimpse.saved_as,
        "curves": Curves.of(glimpse.curve, model.history if model else History()).model_dump(),
    }
    if not (model and progress):
        return frame
    names = (*model.classes, None)  # the index -1 is "not a digit"
    examples = list(zip(progress.inputs, progress.labels, progress.answers, strict=True))[-SHOWN_EXAMPLES:]
    architecture = model.network.architecture
    frame["progress"] = {
        **{name: getattr(progress, name) for name in ("step", "steps", "epoch", "epochs")},
        "seconds": glimpse.seconds,
        "explainable": explain.fits(model.network),
        "examples": [{"picture": data_url(x), "label": names[y], "answer": names[z]} for x, y, z in examples],
        "filters": filter_sheet(model.network, columns=8, most=SHOWN_FILTERS),
        "gradients": [
            {"layer": str(architecture.layers[index]), "size": size}
            for index, size in zip(architecture.weighted, glimpse.gradient_norms, strict=True)
        ],
    }
    return frame
