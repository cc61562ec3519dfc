"""Files of one picture each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.formats import picture
from melonink.data.formats.kinds import kind_of
from melonink.data.labels import encode
from melonink.data.pixels import SIDE, Images
from melonink.data.preparation import looks_like_ink, prepare_each, spread
from melonink.data.request import Request
from melonink.data.sources import Sources
from melonink.errors import InputError

_FILES_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Single:
    file: File
    bitmap: Images | None = None
    """Text or an array is known to be one picture only once it is read, so its picture is kept."""

    def decode(self) -> Images:
        try:
            return picture.read(self.file) if self.bitmap is None else self.bitmap
        except InputError:
            kind_of(self.file)  # it may know better: the file is empty, or an HTML page
            raise


def read_singles(
    singles: Sequence[Single], labels: Sequence[str] | None, request: Request
) -> tuple[Dataset, list[InputError]]:
    """The pictures that can be decoded, and what is wrong with each of the others."""
    ink = looks_like_ink(_sample(singles)) if request.ink is None else request.ink
    kept: list[int] = []
    problems: list[InputError] = []
    shapes = set()

    def pictures() -> Iterator[Images]:
        for index, single in enumerate(singles):
            if index % _FILES_AT_ONCE == 0:
                ahead = singles[index : index + _FILES_AT_ONCE]
                plain = picture.read_plain([each.file for each in ahead if each.file.name.endswith(".png")])
            try:
                yield (decoded := plain[single.file] if single.file in plain else single.decode())
                kept.append(index)
                shapes.add(decoded.shape)
            except InputError as problem:
                problems.append(problem)

    images = prepare_each(pictures(), ink, request.exact)
    indices, classes = (None, ()) if labels is None else encode([labels[at] for at in kept], "The folder")
    sources = Sources.of_files([singles[at].file.name for at in kept])
    notes = (f"Pictures of other sizes or in color were brought to {SIDE}×{SIDE} gray.",)
    return Dataset(images, indices, classes, ink, sources, notes if shapes - {(SIDE, SIDE)} else ()), problems


def _sample(singles: Sequence[Single]) -> Iterator[Images]:
    for index in spread(len(singles)) if len(singles) > 1 else ():
        with suppress(InputError):
            yield singles[index].decode()
