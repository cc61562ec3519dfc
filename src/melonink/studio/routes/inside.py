"""A look inside the network. A picture is one that an answer gave as seen, so it is already prepared."""

from typing import Literal

import numpy as np
from fastapi import APIRouter

from melonink.diagnosis import inspection
from melonink.ink.decode import open_picture
from melonink.ink.normalize import resize
from melonink.studio.state import CurrentStudio
from melonink.studio.wire import Json, PictureBytes, Sent, filter_sheet, sheet, signed_png_url

router = APIRouter(prefix="/inside")

MOST_MAPS, MOST_UNITS = 64, 512
Columns = Literal[8, 16]
"""How many maps the page has room for in a row."""


@router.post("/evidence")
def evidence(model: Sent[str], picture: Sent[PictureBytes], studio: CurrentStudio) -> list[Json]:
    """The pixels that speak for and against each of the two likeliest classes."""
    chosen, image = studio.model(model), resize(open_picture(picture))
    [probabilities] = chosen.network.predict_proba(image[np.newaxis], threads=1)
    found = []
    for index in np.argsort(-probabilities, kind="stable")[:2].tolist():
        shares = inspection.evidence(chosen.network, image, index)
        limit = 0.6 * float(np.abs(shares).max())  # a single strong pixel should not pale all the others
        pro, contra = signed_png_url(shares.clip(min=0), limit), signed_png_url(shares.clip(max=0), limit)
        found.append({"label": chosen.classes[index], "pro": pro, "contra": contra})
    return found


@router.post("/stages")
def stages(
    model: Sent[str], picture: Sent[PictureBytes], columns: Sent[Columns], studio: CurrentStudio
) -> list[Json]:
    found = []
    for name, values in inspection.stages(studio.model(model).network, resize(open_picture(picture)), 1):
        if values.ndim == 3:
            maps = sheet(values, columns, MOST_MAPS)
        else:
            maps = sheet(values.reshape(-1, 1, 1), 3 * columns, MOST_UNITS)
        found.append({"name": name, "shape": values.shape, **maps})
    return found


@router.post("/filters")
def filters(model: Sent[str], columns: Sent[Columns], studio: CurrentStudio) -> Json:
    return filter_sheet(studio.model(model).network, columns, MOST_MAPS)
