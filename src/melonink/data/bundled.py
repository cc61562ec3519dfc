"""The MNIST files inside the package, so that nothing is ever downloaded. mnist/README.md has the credit."""

from pathlib import Path

import numpy as np

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.formats import idx
from melonink.data.sources import Sources
from melonink.data.splits import Split


def mnist(split: Split = "train") -> Dataset:
    """The 60,000 training digits or the 10,000 test digits. They are the form that normalizing aims at."""
    folder = Path(__file__).with_name("mnist")
    prefix = {"train": "train", "test": "t10k"}[split]
    images = idx.read(File.at(folder / f"{prefix}-images-idx3-ubyte.gz"))
    labels = idx.read(File.at(folder / f"{prefix}-labels-idx1-ubyte.gz"))
    return Dataset(
        images,
        labels.astype(np.int32),
        classes=tuple("0123456789"),
        ink=True,
        sources=Sources.within(f"mnist-{split}", len(images)),
        notes=(f"The {split} set of MNIST, by LeCun, Cortes and Burges (CC BY-SA 3.0).",),
    )
