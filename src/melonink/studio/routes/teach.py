"""Teaching a model the user's handwriting. The result is a new model; the one it came from stays."""

from dataclasses import asdict

import numpy as np
from fastapi import APIRouter
from numpy.typing import NDArray

from melonink.data import Dataset
from melonink.diagnosis.evaluation import evaluate
from melonink.errors import InputError
from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json, Sent
from melonink.teaching import Check, teach_and_check

router = APIRouter(prefix="/teach")


@router.post("")
def teach(model: Sent[str], studio: CurrentStudio, ids: Sent[list[str] | None] = None) -> Json:
    """Teach the drawings with these ids, or all. A check counts what is read right of pictures not taught."""
    before, drawings = studio.model(model), studio.dataset("drawings")
    labels = np.array(drawings.label_names)
    chosen = known = np.isin(labels, before.classes)  # a collection may hold letters beside its digits
    if ids:
        paths = {str(found.path) for found in studio.workspace.drawings.list() if found.id in ids}
        chosen = known & [source in paths for source in drawings.sources]
    if not chosen.any():
        raise InputError("None of the drawings has a label that this model knows; train a new one on them.")

    def part(among: NDArray[np.bool_]) -> Dataset:
        return Dataset.from_arrays(drawings.images[among], labels[among], before.ink)

    examples, others = part(chosen), known & ~chosen
    taught = teach_and_check(before, examples)
    checks = list(taught.checks)
    if count := int(others.sum()):
        right = (count - len(evaluate(each, part(others)).mistakes) for each in (before, taught.model))
        checks.insert(0, Check("others", count, *right))
    path = studio.workspace.models.add("my-handwriting", taught.model.to_bytes())
    return {
        "id": path.stem,
        "count": len(examples),
        "misread": len(evaluate(taught.model, examples).mistakes),
        "checks": [asdict(check) for check in checks],
    }
