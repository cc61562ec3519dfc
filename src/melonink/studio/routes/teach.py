"""Teaching a model the user's handwriting. The result is a new model; the one it came from stays."""

from dataclasses import asdict

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel

from melonink.data import Dataset
from melonink.model import Model
from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json

router = APIRouter(prefix="/teach")


class Lesson(BaseModel):
    model: str
    drawings: list[str] | None = None
    """Ids; all of the drawings if there are none."""


@router.post("")
def teach(lesson: Lesson, studio: CurrentStudio) -> Json:
    """Each check is how many drawings that it did not train on were read right, before and after."""
    from melonink.teaching import teach_and_check

    before, drawings = studio.model(lesson.model), studio.dataset("drawings")
    chosen = np.ones(len(drawings), bool)
    if lesson.drawings:
        paths = {str(found.path) for found in studio.workspace.drawings.list() if found.id in lesson.drawings}
        chosen = np.array([source in paths for source in drawings.sources])
    taught = teach_and_check(before, drawings.take(chosen))
    checks = [asdict(check) for check in taught.checks]
    if len(others := drawings.take(~chosen)):
        scores = {"before": _read_right(before, others), "after": _read_right(taught.model, others)}
        checks.insert(0, {"name": "others", "count": len(others), **scores})
    path = studio.workspace.models.add("my-handwriting", taught.model.to_bytes())
    return {"id": path.stem, "count": int(chosen.sum()), "checks": checks}


def _read_right(model: Model, drawings: Dataset) -> int:
    assert drawings.labels is not None
    answers = model.network.predict_proba(drawings.images).argmax(axis=1)
    return int(np.sum(np.take(model.classes, answers) == np.take(drawings.classes, drawings.labels)))
