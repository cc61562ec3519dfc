"""Where a model goes wrong on some data, and which of that data's labels are in doubt."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from melonink.data import Dataset
from melonink.diagnosis import neighbors, report
from melonink.diagnosis.evaluation import LARGEST_MATRIX
from melonink.diagnosis.findings import Diagnosis, Example, diagnose
from melonink.display import data_url
from melonink.studio.state import CurrentStudio, Studio
from melonink.studio.wire import Json, PictureBytes, as_file
from melonink.workspace import Drawing

router = APIRouter(prefix="/diagnose")

MOST_SUSPECTS, MOST_PAIRS = 60, 40


class Misread(BaseModel):
    model: str
    pictures: Annotated[list[PictureBytes], Field(max_length=2000)]


@router.get("")
def diagnosis(model: str, data: str, studio: CurrentStudio) -> Json:
    found = _diagnose(studio, model, data)
    score = found.evaluation

    def shown(examples: list[Example]) -> list[Json]:
        return [
            one.to_dict()
            | {"picture": data_url(one.image), "drawing": Drawing.at(Path(one.source)).id if drawn else None}
            for one in examples
        ]

    drawn, whole = data == "drawings", len(score.classes) <= LARGEST_MATRIX
    pairs = found.cells if whole else [pair[:2] for pair in score.commonest_mistakes(MOST_PAIRS)]
    return {
        "accuracy": score.accuracy,
        "count": score.count,
        "unknown": score.unknown,
        "warnings": found.dataset.warnings,
        "classes": score.classes if whole else None,
        "rows": [{"label": label, "accuracy": share} for label, share in score.per_class.items()],
        "cells": [
            {"label": label, "answer": answer, "count": score.pairs[label, answer]}
            | {"examples": shown(found.cells[label, answer])}
            for label, answer in pairs
        ],
        "mistakes": shown(found.mistakes),
        "suspects": shown(found.suspects[:MOST_SUSPECTS]),
        "doubted": len(found.suspects),
    }


@router.post("/neighbors")
def nearest(misread: Misread, studio: CurrentStudio) -> Json:
    """Asked for apart, since a pass over the whole training set takes longer than all the rest."""
    model = studio.model(misread.model)
    if (training := neighbors.training_data(model)) is None:
        return {"neighbors": None}
    found = neighbors.nearest(model.network, [model.prepare(one) for one in misread.pictures], training)
    return {"neighbors": list(map(_captioned, found))}


@router.get("/report")
def download_report(model: str, data: str, studio: CurrentStudio) -> Response:
    return as_file(report.render(_diagnose(studio, model, data)))


def _captioned(near: Dataset) -> list[Json]:
    rows = zip(near.images, near.label_names, strict=True)
    return [{"picture": data_url(image), "label": label} for image, label in rows]


def _diagnose(studio: Studio, model: str, data: str) -> Diagnosis:
    chosen = studio.model(model)
    return diagnose(chosen, studio.dataset(data, "test", chosen.ink))
