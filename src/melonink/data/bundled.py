"""The MNIST files inside the package, so that nothing is ever downloaded. mnist/README.md has the credit."""

import functools
import zlib
from pathlib import Path

import numpy as np

from melonink.data.dataset import Dataset, Sources
from melonink.data.pixels import Images
from melonink.data.splits import Split
from melonink.ink.form import SIDE


def mnist(split: Split = "train") -> Dataset:
    """The 60,000 training digits or the 10,000 test digits. Every call gives the same read-only arrays."""
    return _unpacked(split)


@functools.cache
def _unpacked(split: Split) -> Dataset:
    prefix, count = {"train": ("train", 60_000), "test": ("t10k", 10_000)}[split]
    images = _values(f"{prefix}-images-idx3-ubyte.gz", count * SIDE * SIDE).reshape(count, SIDE, SIDE)
    labels = _values(f"{prefix}-labels-idx1-ubyte.gz", count).astype(np.int32)
    labels.flags.writeable = False
    sources = Sources.within(f"mnist-{split}", count)
    credit = f"The {split} set of MNIST, by LeCun, Cortes and Burges (CC BY-SA 3.0)."
    return Dataset(images, labels, tuple("0123456789"), ink=True, sources=sources, notes=(credit,))


def _values(name: str, count: int) -> Images:
    """The bytes after the header. One call unpacks them, and leaves other threads free meanwhile."""
    packed = Path(__file__).with_name("mnist").joinpath(name).read_bytes()
    return np.frombuffer(zlib.decompress(packed, wbits=31, bufsize=count + 16), np.uint8)[-count:]
