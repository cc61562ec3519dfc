"""Files of one picture each."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from melonink.data.dataset import Dataset, Sources
from melonink.data.file import File
from melonink.data.formats import picture
from melonink.data.formats.kinds import kind_of
from melonink.data.labels import encode
from melonink.data.parallel import on_all_cores
from melonink.data.pixels import Images
from melonink.data.preparation import looks_like_ink, prepare, prepare_one, spread
from melonink.errors import InputError
from melonink.ink.form import SIDE

_PICTURES_AT_ONCE = 5000


def read_singles(
    singles: Mapping[File, Images | None], labels: Mapping[File, str] | None, ink: bool | None, exact: bool
) -> tuple[Dataset, list[InputError]]:
    """The pictures that can be decoded, and what is wrong with each of the others.

    Text or an array is known to be one picture only once it is read, so `singles` holds those pictures.
    """
    files = list(singles)
    as_ink = looks_like_ink(_sample(singles)) if ink is None else ink
    images = np.empty((len(files), SIDE, SIDE), np.uint8)
    had_size, kept = np.ones(len(files), bool), np.ones(len(files), bool)

    def read(index: int, image: Images | None = None) -> None:
        """A photo is made small at once. Pictures of 28×28 wait, since together they are prepared faster."""
        image = _decoded(files[index], singles) if image is None else image
        had_size[index] = image.shape == (SIDE, SIDE)
        images[index] = image if had_size[index] else prepare_one(image, as_ink)

    others, problems = [], []
    for index, (given, plain) in enumerate(zip(singles.values(), picture.read_plain(files), strict=True)):
        if given is None and plain is None:
            others.append(index)
        else:
            read(index, plain)
    for index, finish in zip(
        others, on_all_cores(read, others, lambda at: files[at].stored_size()), strict=True
    ):
        try:
            finish()
        except InputError as problem:
            problems.append(problem)
            kept[index] = False
    for piece in np.array_split(np.flatnonzero(had_size & kept), 1 + len(files) // _PICTURES_AT_ONCE):
        images[piece] = prepare(images[piece], as_ink, exact)
    good = list(itertools.compress(files, kept))
    indices, classes = (None, ()) if labels is None else encode([labels[file] for file in good], "The folder")
    sources = Sources(np.array([file.name for file in good], object), np.zeros(len(good), np.int32))
    notes = (
        ()
        if had_size.all()
        else (f"Pictures of other sizes or in color were brought to {SIDE}×{SIDE} gray.",)
    )
    return Dataset(images[kept] if problems else images, indices, classes, as_ink, sources, notes), problems


def _decoded(file: File, singles: Mapping[File, Images | None]) -> Images:
    from melonink.ink.decode import open_picture

    try:
        return open_picture(file.read(), file.name) if (given := singles[file]) is None else given
    except InputError:
        kind_of(file)  # it may know better: the file is empty, or an HTML page
        raise


def _sample(singles: Mapping[File, Images | None]) -> Iterator[Images]:
    files = list(singles)
    for index in spread(len(files)) if len(files) > 1 else ():
        with suppress(InputError):
            yield _decoded(files[index], singles)
