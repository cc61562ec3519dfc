"""The runs that the workspace has kept."""

from fastapi import APIRouter

from melonink import training
from melonink.errors import InputError
from melonink.recipe import Recipe
from melonink.studio import runs
from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json

router = APIRouter(prefix="/runs")


@router.get("")
def every_run(studio: CurrentStudio) -> Json:
    """Without their curves, which only the few chosen runs need."""
    listed, damaged = [], []
    for model in studio.shelf.summaries()[0]:
        try:
            record = runs.read(studio.workspace, model.digest)
        except InputError as error:
            damaged.append(str(error))
            continue
        if record:
            facts = record.model_dump(include={"data", "stopped", "seconds"})
            facts["loss"] = record.curves.training.loss[-1]
            listed.append({"id": model.id, "epochs": model.epochs, "accuracy": model.accuracy, **facts})
    return {"runs": listed, "damaged": damaged}


@router.get("/one")
def one_run(id: str, studio: CurrentStudio) -> Json:
    record = runs.read(studio.workspace, studio.shelf.summary(id).digest)
    if record is None:
        raise InputError(f"{id} was not trained in this studio, so it has no run to show.")
    # The model that it continued may have another name by now.
    start = next((one.id for one in studio.shelf.summaries()[0] if one.digest == record.start_digest), None)
    start_path = studio.shelf.path(start) if start else record.start
    command = training.command(Recipe.from_dict(record.recipe), map(studio.locate, record.data), start_path)
    return {**record.model_dump(), "id": id, "command": command, "start": start or record.start}
