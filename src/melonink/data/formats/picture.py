"""Picture files. Decoding them is the work of `ink.decode`."""

import io
from collections.abc import Iterator

from PIL import Image

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.names import folder_names
from melonink.data.pixels import Images
from melonink.ink.decode import open_picture

SIGNATURE = (
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\x00\x00|II\*\x00|MM\x00\*|RIFF....WEBP|P[1-6]\s+[#0-9]|....ftyp"
)


def read(file: File) -> Images:
    return open_picture(file.read(), file.name)


def as_png(image: Images) -> bytes:
    content = io.BytesIO()
    Image.fromarray(image).save(content, "PNG")
    return content.getvalue()


def files(dataset: Dataset) -> Iterator[tuple[str, bytes]]:
    """A PNG for each picture, in a folder for each class."""
    folders = {label: f"{name}/" for label, name in folder_names(dataset.classes).items()} | {"": ""}
    for position, (label, image) in enumerate(zip(dataset.label_names, dataset.images, strict=True), 1):
        yield f"{folders[label]}{position:05}.png", as_png(image)
