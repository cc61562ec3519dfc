"""Labelled pictures, ready for a network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from melonink.data.labels import Labels, check_class_count, encode, in_order, positions
from melonink.data.pixels import Images, as_bytes, as_pictures, check_size
from melonink.data.preparation import looks_like_ink, prepare, spread
from melonink.errors import InputError
from melonink.ink.form import SIDE

_MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class Sources:
    """A name for each picture: `3_04.png` for a file of one, `train.csv#12` for the twelfth of many.

    Names are made on request, since 600,000 strings would take longer than reading their pictures.
    """

    files: NDArray[np.object_]
    positions: NDArray[np.int32]
    """Counted from 1; 0 where the picture is the whole file."""

    @classmethod
    def within(cls, file: str, count: int) -> "Sources":
        return cls(np.array([file], object).repeat(count), np.arange(1, count + 1, dtype=np.int32))

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> str:
        file, position = str(self.files[index]), self.positions[index]
        return f"{file}#{position}" if position else file

    def __iter__(self) -> Iterator[str]:
        return (self[index] for index in range(len(self)))


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Pictures in the form that a network sees, with their labels and where they came from."""

    images: Images
    """uint8, (n, 28, 28)."""
    labels: Labels | None
    """For each picture an index into `classes`, or None if the pictures have no labels."""
    classes: tuple[str, ...]
    ink: bool
    """Whether the pictures were normalized as handwriting, or only resized."""
    sources: Sources
    notes: tuple[str, ...] = ()
    """How the files were understood."""
    warnings: tuple[str, ...] = ()
    """What was left out or had to be assumed. Whoever loads data for a person shows these."""

    @classmethod
    def from_arrays(
        cls,
        images: ArrayLike,
        labels: ArrayLike | None = None,
        ink: bool | None = None,
        *,
        name: str = "the array",
        exact: bool = False,
    ) -> "Dataset":
        """Pictures of any one size and scale, as (n, height, width) or a row each; labels of any type.

        `ink=None` decides from the pictures. With `exact`, pictures of 28×28 are not normalized.
        """
        stored = as_stored(as_pictures(np.asarray(images), name), labels, ink, name)
        return replace(stored, images=prepare(stored.images, stored.ink, exact))

    @classmethod
    def merge(cls, parts: Sequence["Dataset"]) -> "Dataset":
        """Every example of every part, in order. Classes of the same name become one."""
        if len(parts) == 1:
            return parts[0]
        check_size((sum(map(len, parts)),), 1, "The merged data")
        if len({part.ink for part in parts}) > 1:
            other = next(part for part in parts if not part.ink)
            raise InputError(
                f"{other.name} does not look like handwriting but the rest does; "
                "choose one treatment with --ink or --no-ink."
            )
        labelled = [(part.labels, part.classes) for part in parts if part.labels is not None]
        if 0 < len(labelled) < len(parts):
            other = next(part for part in parts if part.labels is None)
            raise InputError(f"Labels are missing from {other.name} but not from the rest; leave it out.")
        classes = in_order(name for part in parts for name in part.classes)
        check_class_count(len(classes), "The merged data")
        labels = [positions(names, classes)[indices] for indices, names in labelled]
        files, places = [part.sources.files for part in parts], [part.sources.positions for part in parts]
        return cls(
            np.concatenate([part.images for part in parts]),
            np.concatenate(labels) if labels else None,
            classes,
            parts[0].ink,
            Sources(np.concatenate(files), np.concatenate(places)),
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            tuple(warning for part in parts for warning in part.warnings),
        )

    @property
    def name(self) -> str:
        """Something to call the set in a message: its first file."""
        return str(self.sources.files[0]) if len(self) else "the data"

    @property
    def counts(self) -> dict[str, int]:
        """How many examples each class has."""
        if self.labels is None:
            return {}
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    @property
    def label_names(self) -> list[str]:
        """The class of each picture; "" for each if there are no labels."""
        return [""] * len(self) if self.labels is None else [self.classes[at] for at in self.labels.tolist()]

    def take(self, indices: ArrayLike | slice) -> "Dataset":
        """The examples chosen by indices, a mask or a slice. The classes stay as they are."""
        chosen = indices if isinstance(indices, slice) else np.asarray(indices)
        if not isinstance(chosen, slice) and chosen.size == 0:
            chosen = slice(0)
        labels = None if self.labels is None else self.labels[chosen]
        sources = Sources(self.sources.files[chosen], self.sources.positions[chosen])
        return replace(self, images=self.images[chosen], labels=labels, sources=sources)

    def without_labels(self) -> "Dataset":
        return replace(self, labels=None, classes=())

    def noting(self, *notes: str, warnings: Sequence[str] = ()) -> "Dataset":
        """The same examples, with more said about them."""
        return replace(self, notes=(*notes, *self.notes), warnings=(*warnings, *self.warnings))

    def leaving_out(self, problems: Sequence[InputError]) -> "Dataset":
        """The same examples, with a warning for each file that gave none."""
        warnings = [f"Left out: {problem}" for problem in problems[:_MOST_NAMED]]
        if len(problems) > _MOST_NAMED:
            warnings.append(f"Left out: {len(problems) - _MOST_NAMED:,} more files.")
        return self.noting(warnings=warnings)

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        classes = "no labels" if self.labels is None else f"{len(self.classes)} classes"
        return f"<Dataset of {len(self):,} pictures, {classes}, {'ink' if self.ink else 'not ink'}>"

    def _repr_html_(self) -> str:
        from melonink import display

        first = self.take(slice(20))
        counts = display.table(["class", "pictures"], self.counts.items()) if self.classes else ""
        return display.card(repr(self).strip("<>"), display.pictures(first.images, first.label_names), counts)


def as_stored(pictures: NDArray[Any], labels: ArrayLike | None, ink: bool | None, name: str) -> Dataset:
    """Half-way to a data set: the pixels are bytes and the labels classes, but `prepare` is still to come."""
    count, height, width = pictures.shape[:3]
    check_size(pictures.shape, 1, name)
    indices, classes = (None, ()) if labels is None else encode(labels, name)
    if indices is not None and len(indices) != count:
        raise InputError(
            f"{name} has {count:,} pictures but {len(indices):,} labels; give one label for each picture."
        )
    images, scale = as_bytes(pictures, lambda index: f"{name}, picture {index + 1}")
    if ink is None:
        ink = looks_like_ink(images[spread(count)])
    resized = "" if height == width == SIDE else f", and were brought to {SIDE}×{SIDE}"
    notes = (f"The pictures are {width}×{height}{resized}.", *scale)
    return Dataset(images, indices, classes, ink, Sources.within(name, count), notes)
