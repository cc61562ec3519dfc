"""Picture files. Decoding them is the work of `ink.decode`."""

import itertools
import re
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.names import folder_name
from melonink.data.pixels import Images
from melonink.display import encoded
from melonink.errors import InputError
from melonink.ink.form import SIDE

SIGNATURE = (
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\x00\x00|II\*\x00|MM\x00\*|RIFF....WEBP|P[1-6]\s+[#0-9]|....ftyp"
)

_PLAIN_PNG = re.compile(
    rb"""\x89PNG\r\n\x1a\n
    \0\0\0\rIHDR \0\0\0\x1c \0\0\0\x1c \x08\0\0\0\0 ....  # 28 by 28, 8-bit gray
    (?P<length>....) IDAT (?P<packed>.*) ....            # and nothing but its pixels
    \0\0\0\0IEND ....""",
    re.DOTALL | re.VERBOSE,
)
_FILES_AT_ONCE = 500
_ROW = 1 + SIDE  # a row of a PNG starts with a byte that says how it was filtered, from 0 to 4


def read_plain(files: Sequence[File]) -> Iterator[tuple[int, Images]]:
    """The index and the picture of each file that is a PNG of MNIST's form.

    Opening so small a picture takes Pillow longer than decoding it, so they are stacked into one tall
    picture. A filter refers to the row above, which at the top of a PNG counts as zeros: a row of zeros
    therefore goes between them.
    """
    from PIL import Image

    found = ((index, rows) for index, file in enumerate(files) if (rows := _filtered_rows(file)))
    while portion := dict(itertools.islice(found, _FILES_AT_ONCE)):
        stack = zlib.compress(b"".join(bytes(_ROW) + rows for rows in portion.values()), level=0)
        tall = Image.frombytes("L", (SIDE, (1 + SIDE) * len(portion)), stack, "zip", "L")
        images = np.asarray(tall).reshape(-1, 1 + SIDE, SIDE)[:, 1:]
        usual_scale = images.max(axis=(1, 2)) > 1  # `ink.decode` scales the others
        yield from itertools.compress(zip(portion, images, strict=True), usual_scale)


def _filtered_rows(file: File) -> bytes | None:
    """None for a damaged file too, which `ink.decode` will then explain."""
    try:
        plain = file.name.endswith(".png") and _PLAIN_PNG.fullmatch(file.head(1024))
        if not plain or int.from_bytes(plain["length"]) != len(plain["packed"]):
            return None
        rows = zlib.decompress(plain["packed"], bufsize=1024)
    except (InputError, zlib.error):
        return None
    return rows if len(rows) == SIDE * _ROW and max(rows[::_ROW]) <= 4 else None


def files(dataset: Dataset) -> Iterator[tuple[str, bytes]]:
    """A PNG for each picture, in a folder for each class."""
    folders: dict[str, str] = {}
    for label in dataset.classes:
        folders[label] = folder_name(label, folders.values())
    for position, (label, image) in enumerate(zip(dataset.label_names, dataset.images, strict=True), 1):
        yield f"{folders[label]}/{position:05}.png" if label else f"{position:05}.png", encoded(image)
