"""What a run learns from and what it is scored on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from melonink.data import Dataset
from melonink.data.labels import positions
from melonink.errors import InputError
from melonink.recipe import Recipe

DIGITS = tuple("0123456789")
NO_CLASS = -1

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled inputs of any kind: pictures, or the rows of a table such as XOR."""

    inputs: NDArray[Any]  # uint8 (n, 28, 28), or float32 (n, features)
    labels: NDArray[np.int32]  # indices into `classes`
    classes: tuple[str, ...]
    ink: bool = False

    @classmethod
    def of(cls, data: "Dataset | Examples") -> "Examples":
        if isinstance(data, Examples):
            return data
        if data.labels is None:
            raise InputError(
                f"Labels are missing from {data.name}; use a label column, class folders or names like 3_04."
            )
        return cls(data.images, data.labels, data.classes, data.ink)

    def take(self, indices: Indices) -> Self:
        return replace(self, inputs=self.inputs[indices], labels=self.labels[indices])

    def numbered_as(self, classes: tuple[str, ...]) -> Self:
        """The same examples, with labels that count into a model's classes."""
        if classes == self.classes:
            return self
        if unknown := [name for name in self.classes if name not in classes]:
            raise InputError(f"The model has no class {listed(unknown)}; train a new model for this data.")
        return replace(self, labels=positions(self.classes, classes)[self.labels], classes=classes)

    def digest(self) -> bytes:
        digest = hashlib.sha256(repr((self.classes, self.ink)).encode())
        for array in (self.inputs, self.labels):
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()


def split(examples: Examples, share: float, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """The indices to train on and to hold out: `share` of each class, rounded down, so no class is lost."""
    held_out = np.zeros(len(examples.labels), bool)
    for label in range(len(examples.classes)) if share else ():
        members = np.flatnonzero(examples.labels == label)
        held_out[rng.permutation(members)[: int(share * len(members) + 1e-9)]] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def with_extras(
    examples: Examples, training: Indices, recipe: Recipe, rng: np.random.Generator
) -> tuple[Examples, Indices]:
    """Add the recipe's generated digits and clutter to the training part. Held-out digits lend no ink."""
    if not recipe.generated and not recipe.clutter:
        return examples, training
    if not examples.ink or (recipe.generated and not set(DIGITS) <= set(examples.classes)):
        raise InputError("Generated digits and clutter suit only handwritten 0 to 9; set both to 0.")
    inputs, labels = [examples.inputs], [examples.labels]
    if recipe.generated:
        from melonink.ink import styles

        images, digits = styles.generate(recipe.generated, rng)
        inputs.append(images)
        labels.append(positions(DIGITS, examples.classes)[digits])
    if recipe.clutter:
        from melonink.ink import clutter

        inputs.append(clutter.generate(examples.inputs[training], recipe.clutter, rng))
        labels.append(np.full(recipe.clutter, NO_CLASS, np.int32))
    extended = replace(examples, inputs=np.concatenate(inputs), labels=np.concatenate(labels, dtype=np.int32))
    return extended, np.concatenate([training, np.arange(len(examples.labels), len(extended.labels))])


def remarks(examples: Examples, held_out: Indices, share: float) -> list[str]:
    """What the user should know before waiting for a model: classes that are missing, or too small."""
    present = {examples.classes[label] for label in np.flatnonzero(np.bincount(examples.labels))}
    scored = {examples.classes[label] for label in np.unique(examples.labels[held_out])}
    expected = DIGITS if examples.ink and set(examples.classes) <= set(DIGITS) else examples.classes
    notes = []
    if missing := [name for name in expected if name not in present]:
        notes.append(
            f"The data has no example of {listed(missing)}; add some, or the model will not learn them."
        )
    if share and not scored:
        notes.append("Every class is too small to validate on, so all examples train and none is held out.")
    elif share and present - scored:
        notes.append(
            f"Too small to validate on, and left out of that score: {listed(sorted(present - scored))}."
        )
    return notes


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
