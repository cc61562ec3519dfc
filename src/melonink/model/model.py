"""A network together with what its inputs and outputs mean."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from melonink import display, limits
from melonink.data import Dataset
from melonink.data import load as load_data
from melonink.data.preparation import prepare_one
from melonink.engine.layers import format_layers
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.files import PathLike, expanded, write_atomically
from melonink.ink.form import SIDE
from melonink.model import file
from melonink.model.history import History
from melonink.model.recognition import Recognition, recognitions
from melonink.recipe import Recipe
from melonink.threads import on_all_cores

if TYPE_CHECKING:  # pictures need Pillow and SciPy, for which training on MNIST should not wait
    from melonink.ink.decode import PictureSource
    from melonink.reading import Reading, Watcher

BUNDLED = Path(__file__).parents[1] / "bundled"
DEFAULT_MODEL = BUNDLED / "digits.safetensors"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Immutable, so any number of threads may use one. Training and teaching give a new model."""

    network: Network
    classes: tuple[str, ...]
    ink: bool = True  # pictures are normalized as ink; otherwise they are only resized
    recipe: Recipe = field(default_factory=Recipe)
    history: History = field(default_factory=History)
    data: tuple[str, ...] = ()  # what it was last trained on: "mnist", or full paths with ~ for the home

    def __post_init__(self) -> None:
        outputs = self.network.architecture.classes
        if not len(set(self.classes)) == len(self.classes) == outputs >= 2:
            raise InputError(f"The network needs {outputs} different class names, and at least two.")

    @property
    def layers(self) -> str:
        """The hidden layers, as `--layers` takes them."""
        return format_layers(self.network.architecture.hidden)

    def prepare(self, picture: "PictureSource") -> NDArray[np.uint8]:
        """The 28×28 picture that the network sees, from a path, bytes, a PIL image or an array."""
        from melonink.ink.decode import open_picture

        return prepare_one(open_picture(picture), self.ink)

    def recognize(self, picture: "PictureSource") -> Recognition:
        """The one digit on a picture of any size or color."""
        from melonink.ink.decode import open_picture
        from melonink.reading.single import one_digit

        opened = open_picture(picture)
        [answer] = self.recognize_prepared(prepare_one(opened, self.ink)[np.newaxis])
        if not self.ink:
            return answer
        image = one_digit(opened, answer.image, answer.label, lambda: self.read(opened))
        if image is None:
            return replace(answer, label=None, confidence=0.0, several=True)
        return answer if image is answer.image else self.recognize_prepared(image[np.newaxis])[0]

    def recognize_all(self, pictures: "Iterable[PictureSource] | Dataset") -> list[Recognition]:
        """`recognize` for each of many pictures, on all cores."""
        if isinstance(pictures, str | os.PathLike | bytes):
            raise InputError("Give a list of pictures; for a folder or table, `melonink.data.load(path)`.")
        if isinstance(pictures, np.ndarray) and pictures.shape[1:] == (SIDE, SIDE) and len(pictures):
            pictures = Dataset.from_arrays(pictures, ink=self.ink)
        if isinstance(pictures, Dataset):
            return self.recognize_prepared(load_data(pictures, ink=self.ink).images)
        return [answer() for answer in on_all_cores(self.recognize, pictures, _file_size)]

    def recognize_prepared(self, images: NDArray[np.uint8], threads: int | None = None) -> list[Recognition]:
        """The answers for (n, 28, 28) pictures as `prepare` gives them."""
        images = np.asarray(images)
        return recognitions(images, self.network.score(images, threads), self.classes)

    def read(self, picture: "PictureSource", watch: "Watcher | None" = None) -> "Reading":
        """Every handwritten digit on a photo, scan or drawing, as lines of text and as boxes."""
        from melonink.ink.decode import open_picture
        from melonink.reading import read

        if not self.ink:
            raise InputError("This model was not trained on handwriting; read with one that was.")
        return read(open_picture(picture), self.network.score, self.classes, watch)

    def teach(self, data: Any, labels: ArrayLike | None = None) -> "Model":
        """A new model that knows one person's hand: `teach("drawings/")`, or `teach("seven.png", 7)`.

        Without `labels`, `data` is labelled files or a `Dataset`. With them, it is a picture for each, or
        a list of pictures that share one label.
        """
        from melonink.teaching import teach

        if labels is None:
            return teach(self, load_data(data, ink=self.ink))
        if np.ndim(labels) == 0:
            data = data if isinstance(data, list | tuple) else [data]
            labels = np.repeat(labels, len(data))
        images = np.array([self.prepare(picture) for picture in data], np.uint8)
        return teach(self, Dataset.from_arrays(images, labels, self.ink))

    def save(self, path: PathLike) -> None:
        """Write one safetensors file. A kill or a full disk leaves the old file as it was."""
        write_atomically(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        return file.encode(self)

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "This file") -> "Model":
        """Errors call the file `name`."""
        with file.blamed_on(name):
            return cls(**file.decode(content))

    def __repr__(self) -> str:
        parameters = sum(self.network.architecture.parameter_counts)
        return f"<Model {self.layers!r}: {len(self.classes)} classes, {parameters:,} parameters>"

    def _repr_html_(self) -> str:
        architecture = self.network.architecture
        shapes = ("×".join(map(str, shape)) for shape in architecture.shapes)
        rows = zip(architecture.layers, shapes, architecture.parameter_counts, strict=True)
        layers = display.table(["layer", "output", "parameters"], rows)
        return display.card(repr(self)[1:-1], layers, self.history._repr_html_())


def load(path: PathLike | Model | None = None) -> Model:
    """Open a model file, or without a path the digit model that comes with melonink. A model stays itself."""
    if isinstance(path, Model):
        return path
    if not isinstance(path, str | os.PathLike | None):
        raise InputError(f"A model is needed here, not {type(path).__name__}; give one, or its file.")
    path = DEFAULT_MODEL if path is None else expanded(path)
    if not path.is_file():
        raise InputError(f"There is no model file {path}; check the path, or make one with `melonink train`.")
    if path.stat().st_size > 5 * limits.MAX_PARAMETERS:  # four bytes each, and room for the description
        raise InputError(f"{path} is too large for a model of at most {limits.MAX_PARAMETERS:,} parameters.")
    return Model.from_bytes(path.read_bytes(), str(path))


def _file_size(picture: "PictureSource") -> int:
    return Path(picture).stat().st_size if isinstance(picture, str | os.PathLike) else 0
