"""Small pieces of HTML for notebooks and reports. They need no script and no network, and text stays text.

Each function takes plain values, so that any part of the package can describe itself in `_repr_html_`.
"""

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

_LINES = (("#1f8a5b", "none"), ("#d6455d", "6 4"))  # the dashes tell two curves apart without color


def encoded(picture: "NDArray[np.uint8] | Image", kind: str = "png", **options: int) -> bytes:
    """A picture as the bytes of a file. The options are Pillow's."""
    from PIL.Image import fromarray  # which training on MNIST never needs

    file = io.BytesIO()
    (fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(file, kind, **options)
    return file.getvalue()


def data_url(picture: "NDArray[np.uint8] | Image", kind: str = "png", **options: int) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(encoded(picture, kind, **options)).decode()}"


def card(title: str, *parts: str) -> str:
    """A title above other pieces from this module, which stand side by side where there is room."""
    style = "display:flex;flex-wrap:wrap;gap:1.5em;align-items:flex-start;margin-top:.5em"
    return f'<div><strong>{escape(title)}</strong><div style="{style}">{"".join(parts)}</div></div>'


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(str(cell))}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def pictures(images: Iterable[NDArray[np.uint8]], captions: Iterable[str], width: int = 56) -> str:
    """A gallery, each picture `width` screen pixels wide above its caption."""
    figures = "".join(
        f'<figure style="margin:0;text-align:center"><img src="{data_url(image)}" alt="" width="{width}" '
        f'style="max-width:100%;image-rendering:pixelated"><figcaption>{escape(caption)}</figcaption></figure>'
        for image, caption in zip(images, captions, strict=True)
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:.6em">{figures}</div>'


def bars(shares: Mapping[str, float]) -> str:
    """A bar for each name, for values from 0 to 1 such as probabilities."""
    rows = "".join(
        f'<tr><th>{escape(name)}</th><td><meter value="{share:.4f}"></meter></td><td>{share:.1%}</td></tr>'
        for name, share in shares.items()
    )
    return f"<table>{rows}</table>"


def curves(title: str, series: Mapping[str, Sequence[float]]) -> str:
    """A chart of one or two values over the epochs. Series without values are left out.

    It is a still picture, because a plotly chart would put five megabytes of script into each cell's output.
    """
    shown = {name: values for name, values in series.items() if len(values)}
    if not shown:
        return ""
    low, high = min(map(min, shown.values())), max(map(max, shown.values()))
    epochs = max(map(len, shown.values()))
    marks = [
        f'<text x="50" y="12">{escape(title)}</text>',
        '<path d="M50 20V160H310" fill="none" stroke="gray"/>',
        f'<g text-anchor="end"><text x="45" y="30">{high:.3g}</text><text x="45" y="155">{low:.3g}</text>',
        f'<text x="310" y="176">epoch {epochs}</text></g><text x="50" y="176">1</text>',
    ]
    for place, (name, values) in enumerate(shown.items()):
        color, dashes = _LINES[place]
        xs = np.interp(range(len(values)), (0, epochs - 1), (55, 305))
        ys = np.interp(values, (low, high), (152, 26))
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        pen = f'fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}"'
        marks += [
            f'<polyline points="{points}" {pen}/>',
            f'<circle cx="{xs[-1]:.1f}" cy="{ys[-1]:.1f}" r="3" fill="{color}"/>',
            f'<path d="M{50 + 130 * place} 190h18" {pen}/>',
            f'<text x="{72 + 130 * place}" y="194">{escape(name)}</text>',
        ]
    return (
        f'<svg width="320" height="200" role="img" font-size="12" fill="currentColor">{"".join(marks)}</svg>'
    )
