"""Writing the CSV that most MNIST tutorials read: a header, the label, then 784 pixels from 0 to 255."""

import re
from typing import IO

import numpy as np

from melonink.data.dataset import Dataset
from melonink.ink.form import SIDE

_FORMULA = re.compile(r"'*[-=+@].*")
_ROWS_AT_ONCE = 1000


def guard(text: str) -> str:
    """`text` as a spreadsheet must see it to show it as text, where it would otherwise run as a formula."""
    return f"'{text}" if _FORMULA.fullmatch(text) and not re.fullmatch(r"-[0-9]+", text) else text


def unguard(text: str) -> str:
    return text[1:] if guard(text[1:]) == text else text


def write(dataset: Dataset, stream: IO[bytes]) -> None:
    names = ["label"] * (dataset.labels is not None) + [f"pixel{at}" for at in range(SIDE * SIDE)]
    # Without this mark Excel shows Chinese labels as nonsense.
    mark = "" if "".join(dataset.classes).isascii() else "\ufeff"
    stream.write(f"{mark}{','.join(names)}\n".encode())
    starts = {name: _cell(name).encode() + b"," for name in dataset.classes} | {"": b""}
    # Looking up each value's text, padded with zero bytes, is many times faster than formatting it.
    texts = np.array([b"%d," % value for value in range(256)], "S4")
    for start in range(0, len(dataset), _ROWS_AT_ONCE):
        piece = dataset.take(slice(start, start + _ROWS_AT_ONCE))
        for name, row in zip(piece.label_names, texts[piece.images], strict=True):
            stream.write(starts[name] + row.tobytes().translate(None, b"\0")[:-1] + b"\n")


def _cell(name: str) -> str:
    text = guard(name)
    return text if re.fullmatch(r"[-\w]+", text) else '"' + text.replace('"', '""') + '"'
