"""`drawings/<label>/*.png`."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from melonink.data import Dataset
from melonink.data.file import File, reading
from melonink.data.labels import class_name, in_order
from melonink.data.names import folder_name, has_picture_suffix, label_of_folder
from melonink.data.pixels import Images
from melonink.data.preparation import prepare_one
from melonink.data.singles import read_singles
from melonink.display import encoded
from melonink.errors import InputError
from melonink.files import create_new
from melonink.ink.form import SIDE
from melonink.workspace.trash import discard, is_plain, missing, move_beside, recover, stamp


@dataclass(frozen=True)
class Drawing:
    label: str
    path: Path

    @classmethod
    def at(cls, path: Path) -> "Drawing":
        return cls(label_of_folder(path.parent.name), path)

    @property
    def id(self) -> str:
        """Its folder and name in hexadecimal, which is safe in any address or page."""
        return os.fsencode(f"{self.path.parent.name}/{self.path.name}").hex()


@dataclass(frozen=True)
class Drawings:
    folder: Path

    def add(self, label: str, picture: Images) -> Drawing:
        """Keep a picture as a 28×28 PNG: one of that size as it was drawn, any other normalized."""
        image = picture if picture.shape == (SIDE, SIDE) else prepare_one(picture, ink=True)
        return Drawing.at(create_new(self._folder_for(label), stamp(), ".png", encoded(image)))

    def add_all(self, dataset: Dataset) -> Sequence[Drawing]:
        if dataset.labels is None:
            raise InputError(f"Labels are missing from {dataset.name}; a drawing is kept under its label.")
        for label in dataset.classes:  # refuse a bad label before keeping anything
            self._folder_for(label)
        return [self.add(*example) for example in zip(dataset.label_names, dataset.images, strict=True)]

    def list(self) -> Sequence[Drawing]:
        """The newest first. No file is opened."""
        drawings = []
        for folder in _visible(self.folder):
            if label := label_of_folder(folder):
                parent = self.folder / folder
                drawings += [
                    Drawing(label, parent / name) for name in _visible(parent) if has_picture_suffix(name)
                ]
        return sorted(drawings, key=lambda drawing: drawing.path.name, reverse=True)

    def counts(self) -> dict[str, int]:
        counts = Counter(drawing.label for drawing in self.list())
        return {label: counts[label] for label in in_order(counts)}

    def find(self, id: str) -> Drawing:
        path = self.folder / _item(id)
        if not path.is_file():
            raise missing("That drawing")
        return Drawing.at(path)

    def relabel(self, id: str, label: str) -> Drawing:
        """Move a drawing to another label, which gives it another id."""
        path = self.find(id).path
        wanted = self._folder_for(label) / path.name
        return Drawing.at(path if wanted == path else move_beside(path, wanted))

    def delete(self, id: str) -> None:
        discard(self.folder, self.find(id).path.relative_to(self.folder))

    def restore(self, id: str) -> Drawing:
        return Drawing.at(recover(self.folder, _item(id)))

    def dataset(self) -> Dataset:
        """All the drawings, the oldest first. A damaged file is named in the warnings and left out."""
        labels = {File(str(drawing.path), drawing.path.parts): drawing.label for drawing in self.list()[::-1]}
        dataset, problems = read_singles(dict.fromkeys(labels), labels, ink=True, exact=False)
        return dataset.leaving_out(problems)

    def _folder_for(self, label: str) -> Path:
        if not (name := class_name(label)):
            raise InputError(f"{label[:20]!r} cannot be a label; type a digit, a letter or a word.")
        return self.folder / folder_name(name, _visible(self.folder))


def _item(id: str) -> Path:
    """The path inside `drawings` that an id stands for. Ids come from outside, so nothing is assumed."""
    with suppress(ValueError):
        folder, name = os.fsdecode(bytes.fromhex(id)).split("/")
        if is_plain(folder) and is_plain(name) and has_picture_suffix(name):
            return Path(folder, name)
    raise missing("That drawing")


def _visible(folder: Path) -> list[str]:
    with reading(folder), suppress(FileNotFoundError, NotADirectoryError):
        return [name for name in os.listdir(folder) if not name.startswith(".")]  # noqa: PTH208
    return []
