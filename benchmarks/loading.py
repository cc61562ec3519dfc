"""How fast data loads, beside what people would otherwise use, and in how much memory.

    python benchmarks/loading.py

The files are made from the bundled MNIST in a temporary folder (600 MB). Our times include telling the form
of the file and normalizing the pictures; the peers only parse. Memory needs Linux.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from melonink import data

ROUNDS = 3

PEAK_OF_LOADING = """
import sys, time
from melonink import data
start = time.perf_counter()
data.load(sys.argv[1])
print(time.perf_counter() - start, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def with_pillow(folder):
    return np.array([np.asarray(Image.open(path)) for path in sorted(folder.glob("*/*.png"))])


def with_pillow_resized(folder):
    pictures = (Image.open(path).convert("L").resize((28, 28)) for path in sorted(folder.glob("*/*.png")))
    return np.array([np.asarray(picture) for picture in pictures])


def draw(digits, folder):
    """Dark on white and ten times as large, as from a paint program."""
    for number, (label, image) in enumerate(zip(digits.label_names, digits.images, strict=True)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(~image).resize((280, 280)).convert("RGB").save(folder / label / f"{number}.png")


def with_loadtxt(folder):
    return np.array([np.loadtxt(path, np.uint8, delimiter=",") for path in sorted(folder.iterdir())])


def seconds(read, path):
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def report(title, ours, peer, theirs):
    print(f"| {title} | {ours:.2f} | {peer} | {theirs:.2f} | {theirs / ours:.1f}× |")


def compare(folder):
    train, test = data.mnist("train"), data.mnist("test")
    data.save(train, folder / "train.csv")
    data.save(test, folder / "pictures")
    data.save(test, folder / "original", "original")
    draw(test.take(slice(1000)), folder / "drawings")
    print("| data | melonink, s | peer | peer, s | ratio |\n| --- | --- | --- | --- | --- |")
    for title, name, peer, read in (
        ("MNIST as CSV, 110 MB", "train.csv", "`pandas.read_csv`", pd.read_csv),
        ("10,000 PNG files", "pictures", "a loop over `Image.open`", with_pillow),
        ("10,000 of the original's files", "original", "a loop over `numpy.loadtxt`", with_loadtxt),
        ("1,000 PNG files of 280×280", "drawings", "a loop over `Image.resize`", with_pillow_resized),
    ):
        rounds = [(seconds(data.load, folder / name), seconds(read, folder / name)) for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        report(title, ours, peer, theirs)


def compare_saving(folder):
    train, path = data.mnist("train"), folder / "train.npz"
    ours = seconds(lambda path: data.save(train, path), path)
    theirs = seconds(lambda path: np.savez_compressed(path, images=train.images, labels=train.labels), path)
    report("writing MNIST as npz", ours, "`numpy.savez_compressed`", theirs)


def scale(folder):
    print("\n| pictures in IDX | s | pixels, MB | peak memory, MB |\n| --- | --- | --- | --- |")
    for count in (60_000, 600_000):
        data.save(data.mnist().take(np.arange(count) % 60_000), path := folder / "many.idx")
        answer = subprocess.check_output([sys.executable, "-c", PEAK_OF_LOADING, path], text=True)
        elapsed, kibibytes = map(float, answer.split())
        print(f"| {count:,} | {elapsed:.2f} | {count * 784 / 1e6:.0f} | {kibibytes * 1024 / 1e6:.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        compare(Path(name))
        compare_saving(Path(name))
        scale(Path(name))
