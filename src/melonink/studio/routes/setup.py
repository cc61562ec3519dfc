"""What the Train view asks before a run: presets, shapes, and a look at the data and its distortions."""

import secrets
from typing import Annotated

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from melonink import data, presets
from melonink.display import data_url
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.files import explained
from melonink.ink.augment import augment
from melonink.ink.decode import open_picture
from melonink.ink.form import SIDE
from melonink.ink.normalize import resize
from melonink.recipe import CHOICES, RANGES
from melonink.studio.state import CurrentStudio
from melonink.studio.uploads import Uploads, unpacked
from melonink.studio.wire import Json, PictureBytes, Sent
from melonink.training import Examples, default_preset

router = APIRouter(prefix="/setup")

SAMPLES, VARIANTS = 8, 7


class Distortion(BaseModel):
    pictures: Annotated[list[PictureBytes], Field(min_length=1, max_length=SAMPLES)]
    strength: Annotated[float, Field(ge=0, le=RANGES["augment"][1])]


@router.get("")
def choices() -> Json:
    return {"presets": {name: presets.preset(name).to_dict() for name in presets.names()}, "choices": CHOICES}


@router.post("/layers")
def shapes(layers: Sent[str], classes: Sent[int], rejects: Sent[bool] = False) -> Json:
    network = Architecture((SIDE, SIDE), parse_layers(layers), classes, rejects=rejects)
    rows = zip(network.shapes, network.parameter_counts, strict=True)
    return {"layers": [{"shape": shape, "parameters": count} for shape, count in rows]}


@router.post("/data")
def describe(sources: Sent[list[str]], studio: CurrentStudio) -> Json:
    dataset = data.load(*studio.places(sources))
    by_class = np.argsort(Examples.of(dataset).labels, kind="stable")  # it says so if labels are missing
    middles = [part[len(part) // 2] for part in np.array_split(by_class, SAMPLES) if len(part)]
    return {
        "count": len(dataset),
        "classes": len(dataset.classes),
        "samples": [data_url(image) for image in dataset.images[middles]],
        "warnings": dataset.warnings,
        "preset": default_preset(dataset),
    }


@router.post("/files")
def keep_files(files: Uploads, studio: CurrentStudio) -> Json:
    """Dropped data stays in the workspace, so that the command of a run on it can be repeated."""
    folder = studio.workspace.root / "data"
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with unpacked(files, within=folder) as path:
        Examples.of(data.load(path))
        (home := folder / secrets.token_hex(4)).mkdir()
        return {"path": str(path.rename(home / path.name))}


@router.post("/augment")
def augment_preview(distortion: Distortion) -> Json:
    """For each picture a row of what training would make of it, new on every call."""
    images = np.stack([resize(open_picture(picture)) for picture in distortion.pictures])
    indices = np.repeat(np.arange(len(images)), VARIANTS)
    seeds = np.random.default_rng().integers(2**63, size=len(indices), dtype=np.uint64)
    distorted = augment(images, indices, seeds, distortion.strength).reshape(-1, VARIANTS, SIDE, SIDE)
    return {"rows": [[data_url(image) for image in row] for row in distorted]}
