"""How pictures, files and events travel between the server and the page."""

import base64
import json
from collections.abc import AsyncIterable
from typing import Annotated, Any, TypeVar

import numpy as np
from fastapi import Body, Response
from fastapi.responses import StreamingResponse
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from pydantic import BeforeValidator

from melonink.diagnosis import inspection
from melonink.display import data_url
from melonink.engine.network import Network

Json = dict[str, Any]

_T = TypeVar("_T")
Sent = Annotated[_T, Body(embed=True)]
"""A route's parameter that the page sends as a key of the request's JSON."""

# From opaque blue through transparent to opaque red, which part well for the color-blind too.
_SIGNED = [(*((226, 58, 88) if level > 0 else (48, 128, 214)), 2 * abs(level)) for level in range(-127, 128)]
_PALETTE = np.array(_SIGNED, np.uint8).tobytes()


def _from_data_url(url: object) -> bytes:
    return base64.b64decode(str(url).partition("base64,")[2], validate=True)


PictureBytes = Annotated[bytes, BeforeValidator(_from_data_url)]
"""A field that the page fills with a data URL and the route reads as a picture file's bytes."""


def signed_png_url(values: ArrayLike, limit: float | None = None) -> str:
    """A map of weights or evidence: red above zero, blue below, and full color at ±`limit`.

    Zero is transparent, so one picture serves the light and the dark page.
    """
    signed = np.asarray(values, np.float32)
    strength = np.clip(signed / (limit or np.abs(signed).max() or 1), -1, 1)
    image = Image.fromarray(np.rint(127 + 127 * strength).astype(np.uint8))
    image.putpalette(_PALETTE, "RGBA")
    return data_url(image, compress_level=1)


def sheet(maps: NDArray[np.float32], columns: int, most: int) -> Json:
    """Up to `most` of (n, height, width) maps in rows on one picture, for the page's `maps` widget."""
    shown = maps[:most]
    padded = np.pad(shown, [(0, -len(shown) % columns), (0, 0), (0, 0)])
    rows = [np.hstack(tuple(row)) for row in padded.reshape(-1, columns, *maps.shape[1:])]
    picture = signed_png_url(np.vstack(rows))
    return {"picture": picture, "columns": columns, "count": len(shown), "total": len(maps)}


def filter_sheet(network: Network, columns: int, most: int) -> Json:
    """Every filter on its own scale, so that a unit with small weights shows its pattern too."""
    filters = inspection.filters(network)
    return sheet(filters / np.abs(filters).max(axis=(1, 2), keepdims=True, initial=1e-30), columns, most)


def as_file(content: bytes | str) -> Response:
    """For `download` in api.js. A browser never shows it as a page."""
    return Response(content, media_type="application/octet-stream")


def event_stream(events: AsyncIterable[Json]) -> StreamingResponse:
    """Server-sent events, for `listen` in api.js. They are drawn one at a time, while the page listens."""
    lines = (f"data: {json.dumps(event)}\n\n" async for event in events)
    return StreamingResponse(lines, media_type="text/event-stream")
