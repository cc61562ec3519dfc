"""`load`: whatever a user names, as one data set."""

import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from melonink.data.bundled import mnist
from melonink.data.collection import Collection, Request, read_folder
from melonink.data.dataset import Dataset
from melonink.data.file import File, reading
from melonink.data.formats.archive import walk
from melonink.data.formats.kinds import kind_of
from melonink.data.names import is_clutter
from melonink.data.pairs import partners
from melonink.data.preparation import prepare
from melonink.data.splits import Split
from melonink.errors import InputError
from melonink.files import PathLike, expanded

Source = PathLike | Dataset


def load(
    *sources: Source,
    split: Split = "train",
    ink: bool | None = None,
    labelled: bool = True,
    exact: bool = False,
) -> Dataset:
    """Read files, folders, zips, `"mnist"` or data sets, and merge them.

    `split` chooses where a source has a training part and a test part. `ink` says whether the pictures are
    handwriting to be normalized; None decides from the pictures. With `labelled=False` the labels are not
    wanted, so that no picture is left out for lack of one. With `exact`, pictures of 28×28 keep every pixel.
    """
    request = Request(split, ink, labelled, exact)
    if not sources:
        raise InputError('No data was given; name a file, a folder or "mnist".')
    try:
        return Dataset.merge([_as_requested(part, request) for part in _parts(sources, request)])
    except MemoryError:
        names = " and ".join(map(str, sources[:3]))
        raise InputError(f"{names} does not fit in the free memory; use a part of it.") from None


def is_picture(path: PathLike) -> bool:
    """Whether `path` is a single picture file, rather than a table, an array or a folder."""
    return Path(path).is_file() and kind_of(File.at(Path(path))) == "picture"


def files_in(folder: PathLike) -> list[str]:
    """The files in and below a folder, in natural order and without clutter; none if it is no folder."""
    return [file.name for file in walk(Path(folder))] if Path(folder).is_dir() else []


def _located(source: Source) -> Path | Dataset | str:
    """A path that can be read, or else the data set or the word "mnist" as it was."""
    if isinstance(source, Dataset) or (isinstance(source, str) and source == "mnist"):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Data cannot be given as {type(source).__name__}; give each path as an argument of its own, "
            "and arrays as `Dataset.from_arrays(images, labels)`."
        )
    path = expanded(source)
    with reading(path):
        if source == "" or not path.exists():
            raise InputError(f"{source or 'An empty path'} does not exist; check the path.")
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{source} is a pipe or a device; save the data to a file first.")
    return path


def _parts(sources: Sequence[Source], request: Request) -> Iterator[Dataset]:
    # Files named in a row are read together: they may be pictures and their labels, or a shell's `*.png`.
    for are_files, group in itertools.groupby(map(_located, sources), _is_file):
        if are_files:
            yield from _named_files([source for source in group if isinstance(source, Path)], request)
            continue
        for source in group:
            if isinstance(source, Path):
                yield read_folder(str(source), walk(source), request)
            else:
                yield mnist(request.split) if isinstance(source, str) else source


def _is_file(source: object) -> bool:
    return isinstance(source, Path) and source.is_file()


def _named_files(paths: Sequence[Path], request: Request) -> list[Dataset]:
    """A file that the user named is never passed over, unless it is clutter that a wildcard caught."""
    paths = [path for path in paths if not is_clutter([path.name])] or paths
    beside = [partner for path in paths for partner in partners(path) if partner not in paths]
    found = Collection(map(File.at, [*paths, *beside]), request)
    if found.problems:
        raise found.problems[0]
    return found.parts


def _as_requested(part: Dataset, request: Request) -> Dataset:
    if request.ink is not None and request.ink != part.ink:
        part = replace(part, images=prepare(part.images, request.ink, request.exact), ink=request.ink)
    return part if request.labelled else part.without_labels()
