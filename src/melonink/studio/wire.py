"""How pictures, files and events travel between the server and the page."""

import base64
import json
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from fastapi.responses import StreamingResponse
from numpy.typing import ArrayLike, NDArray
from pydantic import BeforeValidator

from melonink.display import png_url

Json = dict[str, Any]

_POSITIVE, _NEGATIVE = (226, 58, 88), (48, 128, 214)  # red and blue part well for the colour-blind too


def _from_data_url(url: object) -> bytes:
    return base64.b64decode(str(url).partition("base64,")[2], validate=True)


PictureBytes = Annotated[bytes, BeforeValidator(_from_data_url)]
"""A field that the page fills with a data URL and the route reads as a picture file's bytes."""


def signed_png_url(values: ArrayLike, limit: float | None = None) -> str:
    """A map of weights or evidence: red above zero, blue below, and full colour at ±`limit`.

    Zero is transparent, so one picture serves the light and the dark page.
    """
    signed = np.asarray(values, np.float32)
    strength = np.minimum(np.abs(signed) / (limit or np.abs(signed).max() or 1), 1)
    colours = np.where(signed[..., None] > 0, _POSITIVE, _NEGATIVE)
    return png_url(np.dstack([colours, 255 * strength]).astype(np.uint8))


def strip(maps: NDArray[np.float32], most: int) -> Json:
    """Up to `most` of (n, height, width) maps side by side in one picture, for the page's `maps` widget."""
    shown = maps[:most]
    return {"picture": signed_png_url(np.hstack(tuple(shown))), "count": len(shown), "total": len(maps)}


def each_at_full_strength(maps: NDArray[np.float32]) -> NDArray[np.float32]:
    """Every map on its own scale, so that a unit with small weights shows its pattern too."""
    return np.asarray(maps / np.maximum(np.abs(maps).max(axis=(1, 2), keepdims=True), 1e-30), np.float32)


def event(content: Json) -> str:
    return f"data: {json.dumps(content)}\n\n"


def event_stream(events: Iterable[Json]) -> StreamingResponse:
    """Server-sent events, for `listen` in api.js. They are drawn one at a time, while the page listens."""
    return StreamingResponse(map(event, events), media_type="text/event-stream")
