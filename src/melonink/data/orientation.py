"""Noticing pictures that are stored column by column, as EMNIST's are and as R and MATLAB flatten them."""

from dataclasses import replace

import numpy as np

from melonink.data.bundled import mnist
from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.names import is_named_emnist
from melonink.data.pixels import Images
from melonink.data.preparation import prepare, spread

_FEWEST_TO_JUDGE = 10


def set_upright(dataset: Dataset, file: File) -> Dataset:
    if not _is_transposed(dataset, file):
        return dataset
    note = "The pictures are stored transposed, as EMNIST's are, and were set upright."
    return replace(dataset, images=dataset.images.swapaxes(1, 2)).noting(note)


def _is_transposed(dataset: Dataset, file: File) -> bool:
    """Labelled digits show which way up they are, whatever the file's name. Otherwise the name decides."""
    named = is_named_emnist(file.parts[-1])
    if dataset.labels is None or not dataset.ink:
        return named
    digits = np.flatnonzero(np.isin(dataset.classes, list("0123456789"))[dataset.labels])
    if len(digits) < _FEWEST_TO_JUDGE:
        return named
    sample = dataset.take(digits[spread(len(digits), 200)])
    images = prepare(sample.images, ink=True)
    inked = images > 127
    if not named and np.mean(inked.any(axis=1).sum(axis=1) > inked.any(axis=2).sum(axis=1)) < 0.5:
        return False  # taller than wide, as upright digits are
    upright, turned = _recognized([images, images.transpose(0, 2, 1)], [int(n) for n in sample.label_names])
    return turned - upright > (-0.3 if named else 0.3)


def _recognized(versions: list[Images], digits: list[int]) -> list[float]:
    """For each version, the share of its pictures that are most like MNIST's average of their own digit."""
    known = mnist("test")
    averages = np.array([known.images[known.labels == digit].mean(axis=0).ravel() for digit in range(10)])
    averages /= np.linalg.norm(averages, axis=1, keepdims=True)
    answers = ((images.reshape(len(images), -1) @ averages.T).argmax(axis=1) for images in versions)
    return [float(np.mean(answer == digits)) for answer in answers]
