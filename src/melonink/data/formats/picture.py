"""Picture files. Decoding them is the work of `ink.decode`."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.names import folder_names
from melonink.data.pixels import Images

SIGNATURE = (
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\x00\x00|II\*\x00|MM\x00\*|RIFF....WEBP|P[1-6]\s+[#0-9]|....ftyp"
)

_PLAIN_PNG = re.compile(
    rb"""\x89PNG\r\n\x1a\n
    \0\0\0\rIHDR \0\0\0(?P<width>[^\0]) \0\0\0(?P<height>[^\0]) \x08\0\0\0\0 ....  # small, 8-bit gray
    (?P<length>....) IDAT (?P<packed>.*) ....                                     # nothing but pixels
    \0\0\0\0IEND ....""",
    re.DOTALL | re.VERBOSE,
)


def read(file: File) -> Images:
    """Data sets are thousands of tiny PNGs, for which `Image.open` takes longer than the decoding itself."""
    from PIL import Image

    from melonink.ink.decode import open_picture

    content = file.read()
    if (plain := _PLAIN_PNG.fullmatch(content)) and int.from_bytes(plain["length"]) == len(plain["packed"]):
        width, height = ord(plain["width"]), ord(plain["height"])
        with suppress(ValueError):  # damaged; the ordinary way says so
            pixels = Image.frombytes("L", (width, height), plain["packed"], "zip", "L").tobytes()
            return open_picture(np.ndarray((height, width), np.uint8, pixels), file.name)
    return open_picture(content, file.name)


def as_png(image: Images) -> bytes:
    from PIL import Image

    content = io.BytesIO()
    Image.fromarray(image).save(content, "PNG")
    return content.getvalue()


def files(dataset: Dataset) -> Iterator[tuple[str, bytes]]:
    """A PNG for each picture, in a folder for each class."""
    folders = {label: f"{name}/" for label, name in folder_names(dataset.classes).items()} | {"": ""}
    for position, (label, image) in enumerate(zip(dataset.label_names, dataset.images, strict=True), 1):
        yield f"{folders[label]}{position:05}.png", as_png(image)
