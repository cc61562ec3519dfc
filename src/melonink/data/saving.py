"""`save` and `convert`: a data set into any of the formats that can be read."""

import gzip
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Literal, cast, get_args

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.formats import archive, bitmap, idx, npy, picture, table
from melonink.data.labels import as_numbers
from melonink.data.loading import Source, load
from melonink.data.names import is_named_emnist
from melonink.data.splits import Split
from melonink.errors import InputError
from melonink.files import PathLike, check_writable, draft_in, expanded, explained, replacing

Form = Literal["csv", "idx", "npz", "images", "original"]

_FORM_OF_NAME: dict[str, Form] = {
    r".*\.csv(\.gz)?": "csv",
    r".*\.npz": "npz",
    r".*(ubyte|[-.]idx3?)(\.gz)?": "idx",
    r".*\.zip|[^.]*": "images",
}


def save(dataset: Dataset, path: PathLike, form: Form | None = None) -> tuple[str, ...]:
    """Write a data set, whole or not at all, and return notes on what the form could not hold.

    Without `form` the name decides. `images` and `original` make a new folder, or a zip if the name ends so.
    """
    path = expanded(path)
    form = _checked_form(path, form)
    if form in ("csv", "idx") and is_named_emnist(path.name):  # every reader will expect them so
        dataset = replace(dataset, images=dataset.images.swapaxes(1, 2))
    if form == "idx":
        return _save_idx(dataset, path)
    if form in ("csv", "npz"):
        with _output(path) as stream:
            (table if form == "csv" else npy).write(dataset, stream)
        return ()
    _save_files((picture if form == "images" else bitmap).files(dataset), path)
    if form == "original" and ((dataset.images > 0) & (dataset.images < 255)).any():
        return ("The original's files hold only 0 and 1, so the gray levels were lost.",)
    return ()


def convert(
    *sources: Source, to: PathLike, form: Form | None = None, split: Split = "train", ink: bool | None = None
) -> tuple[Dataset, tuple[str, ...]]:
    """Load and save; return what was written and the notes. Pictures of 28×28 keep every pixel."""
    form = _checked_form(expanded(to), form)
    if expanded(to).resolve() in (
        expanded(path).resolve() for path in sources if not isinstance(path, Dataset)
    ):
        raise InputError(f"{to} is both read and written; choose another name for the output.")
    dataset = load(*sources, split=split, ink=ink, exact=True)
    return dataset, save(dataset, to, form)


def _checked_form(path: Path, form: Form | None) -> Form:
    """The form to write, once it is clear that `path` can take it."""
    if form is None:
        name = path.resolve().name.lower()
        form = next((form for pattern, form in _FORM_OF_NAME.items() if re.fullmatch(pattern, name)), None)
    if form is None or form not in get_args(Form):
        raise InputError(
            f"The form of {path} is unclear; end its name with .csv, .npz, .idx or .zip, "
            f"or choose one of {', '.join(get_args(Form))} with --to."
        )
    if form in ("images", "original") and path.suffix.lower() != ".zip":
        with explained(path):
            if path.exists() and (not path.is_dir() or any(path.iterdir())):
                raise InputError(f"{path} exists and is not an empty folder; choose a new name.")
        check_writable(path / "picture")
    else:
        check_writable(_idx_path(path) if form == "idx" else path)
    return form


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    with replacing(path) as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        with gzip.GzipFile("", "wb", archive.PACKING_LEVEL, file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


def _idx_path(path: Path) -> Path:
    return path / "images-idx3-ubyte" if path.is_dir() or not re.search(r"\.|idx|ubyte", path.name) else path


def _save_idx(dataset: Dataset, given: Path) -> tuple[str, ...]:
    """IDX takes two files. The user named only one, so the other replaces nothing but its old partner."""
    path = _idx_path(given)
    name, replaced = re.subn("images", "labels", path.name.replace("idx3", "idx1"))
    labels_path = path.with_name(name if replaced else re.sub(r"(?=[-.]idx)|$", "-labels", name, count=1))
    if path != given and path.exists():
        raise InputError(f"{path} exists; name that file as the output to replace it.")
    if labels_path.exists() and (dataset.labels is None or not path.exists()):
        raise InputError(f"{labels_path} would pass for the labels of {path.name}; choose another name.")
    numbers = as_numbers(dataset.classes)
    notes = [] if dataset.labels is None else [f"The labels are in {labels_path}."]
    if numbers is None:
        if len(dataset.classes) > 256:
            raise InputError(f"IDX holds 256 classes and not {len(dataset.classes):,}; use CSV or npz.")
        numbers = np.arange(len(dataset.classes), dtype=np.uint8)
        pairs = ", ".join(f"{number} is {name}" for number, name in enumerate(dataset.classes))
        notes.append(f"IDX holds only numbers as labels, so the names were lost: {pairs}.")
    with ExitStack() as outputs:  # neither file is replaced until both are written
        stream = outputs.enter_context(_output(path))
        idx.write(dataset.images, stream)
        stream.flush()
        if dataset.labels is not None:
            idx.write(numbers[dataset.labels], outputs.enter_context(_output(labels_path)))
    return tuple(notes)


def _save_files(files: Iterable[tuple[str, bytes]], path: Path) -> None:
    if path.suffix.lower() == ".zip":
        with replacing(path) as stream, archive.create(stream) as packed:
            for name, content in files:
                packed.writestr(name, content)
        return
    # An empty folder that exists is filled and not replaced: a shell or a file manager may be standing in it.
    existed = path.is_dir()
    draft = draft_in(path if existed else path.parent)
    try:
        with explained(path):
            draft.mkdir(parents=True)
            for name, content in files:
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(content)
            for source in list(draft.iterdir()) if existed else [draft]:
                source.rename(path / source.name if existed else path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
