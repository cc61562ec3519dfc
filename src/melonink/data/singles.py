"""Files of one picture each."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from melonink.data.dataset import Dataset, Sources
from melonink.data.file import File
from melonink.data.formats import picture
from melonink.data.formats.kinds import kind_of
from melonink.data.labels import encode
from melonink.data.pixels import Images
from melonink.data.preparation import looks_like_ink, prepare, prepare_one, spread
from melonink.errors import InputError
from melonink.ink.form import SIDE
from melonink.threads import on_all_cores

Singles = Mapping[File, Images | None]
"""Text or an array is known to be one picture only once it is read, so then the picture stands here."""

_PICTURES_AT_ONCE = 5000


def read_singles(
    singles: Singles, labels: Mapping[File, str] | None, ink: bool | None, exact: bool
) -> tuple[Dataset, list[InputError]]:
    """The pictures that can be decoded, and what is wrong with each of the others."""
    ink = looks_like_ink(_sample(singles)) if ink is None else ink
    images, had_size, problems = _read_all(singles, ink)
    files = [file for index, file in enumerate(singles) if index not in problems]
    if problems:
        images, had_size = np.delete(images, list(problems), axis=0), np.delete(had_size, list(problems))
    for piece in np.array_split(np.flatnonzero(had_size), 1 + len(files) // _PICTURES_AT_ONCE):
        images[piece] = prepare(images[piece], ink, exact)
    indices, classes = (None, ()) if labels is None else encode([labels[f] for f in files], "The folder")
    sources = Sources(np.array([file.name for file in files], object), np.zeros(len(files), np.int32))
    notes = () if had_size.all() else (f"Other sizes and colors were brought to {SIDE}×{SIDE} gray.",)
    return Dataset(images, indices, classes, ink, sources, notes), list(problems.values())


def _read_all(singles: Singles, ink: bool) -> tuple[Images, NDArray[np.bool_], dict[int, InputError]]:
    """A photo is prepared at once. Those marked as having had the size are not: together it is faster."""
    files, problems = list(singles), {}
    images = np.empty((len(files), SIDE, SIDE), np.uint8)
    had_size = np.zeros(len(files), bool)
    for index, image in picture.read_plain(files):
        images[index], had_size[index] = image, True

    def read(index: int) -> None:
        image = _decoded(files[index], singles)
        had_size[index] = fits = image.shape == (SIDE, SIDE)
        images[index] = image if fits else prepare_one(image, ink)

    def size(index: int) -> int:
        return files[index].stored_size() if singles[files[index]] is None else 0

    others = np.flatnonzero(~had_size).tolist()
    for index, finish in zip(others, on_all_cores(read, others, size), strict=True):
        try:
            finish()
        except InputError as problem:
            problems[index] = problem
    return images, had_size, problems


def _decoded(file: File, singles: Singles) -> Images:
    from melonink.ink.decode import open_picture

    try:
        return open_picture(file.read(), file.name) if (given := singles[file]) is None else given
    except InputError:
        kind_of(file)  # it may know better: the file is empty, or an HTML page
        raise


def _sample(singles: Singles) -> Iterator[Images]:
    files = list(singles)
    for index in spread(len(files)) if len(files) > 1 else ():
        with suppress(InputError):
            yield _decoded(files[index], singles)
