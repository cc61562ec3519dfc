"""How a model reads handwriting that it never trained on, refuses what is no digit, and learns a writer.

    python benchmarks/handwriting.py DATA_FOLDER [MODEL]

docs/model-card.md says what the folder holds.
"""

import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline

import melonink
from melonink import data
from melonink.ink.decode import open_picture
from melonink.ink.normalize import normalize, normalize_all

PAD = 160


def on_pad(strokes, width):
    """Strokes as a drawing pad shows them. Pillow draws them, so that our own rasterizer earns no credit."""
    points = np.concatenate(strokes)
    scale = 0.75 * PAD / max(np.ptp(points, axis=0).max(), 1e-9)
    pen = max(1, round(width * 0.75 * PAD))
    pad = Image.new("L", (PAD, PAD), "white")
    draw = ImageDraw.Draw(pad)
    for stroke in strokes:
        path = ((np.array(stroke) - points.min(axis=0)) * scale + PAD / 8).tolist()
        draw.line([tuple(point) for point in path], "black", pen)
        for point in path:
            draw.circle(point, (pen - 1) / 2, "black")
    return np.asarray(pad)


def pen_digits(folder):
    """Normalized pictures, labels and writers, drawn with pens from 2% to 12% of the digit's size."""
    with gzip.open(folder / "pen-strokes.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    widths = np.random.default_rng(0).uniform(0.02, 0.12, len(rows))
    images = [normalize(on_pad(row["strokes"], width)) for row, width in zip(rows, widths, strict=True)]
    return np.stack(images), *(np.array([row[key] for row in rows]) for key in ("label", "writer"))


def digit_sets(folder, pen):
    mnist = data.mnist("test")
    yield "MNIST", mnist.images, mnist.labels
    yield "pen", pen[0][::3], pen[1][::3]
    paths = sorted(folder.glob("paint/*/*"))
    labels = np.array([int(path.parent.name) for path in paths])
    yield "paint", np.stack([normalize(open_picture(path)) for path in paths]), labels
    for name in ("european", "optdigits", "usps-test", "canvas"):
        with np.load(folder / f"{name}.npz") as arrays:
            images = arrays["images"]
            yield name, normalize_all(images * (255 // images.max())), arrays["labels"]


def non_digits(count=400):
    """Made here and drawn by Pillow. The model trains on noise and scribbles too, but never on these."""
    rng = np.random.default_rng(0)

    def blank():
        light = rng.uniform(0, 255) + rng.uniform(-40, 40) * np.linspace(-1, 1, PAD)
        return rng.normal(light, rng.choice([0, 2, 6]), (PAD, PAD)).clip(0, 255)

    def noise():
        values = rng.random(2 * (rng.choice([14, 28, 56, 112]),))
        return 255 * (values if rng.random() < 0.5 else values < rng.uniform(0.05, 0.5))

    def zigzags():
        return on_pad([rng.random((rng.integers(8, 25), 2))], rng.uniform(0.02, 0.08))

    def curls():
        heading = np.repeat(rng.normal(0, 0.45, rng.integers(12, 30)), 10).cumsum()
        return on_pad([np.c_[np.cos(heading), np.sin(heading)].cumsum(axis=0)], rng.uniform(0.02, 0.08))

    def tangles():
        knots = rng.random((rng.integers(8, 20), 2))
        curve = CubicSpline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, 150))
        return on_pad([curve], rng.uniform(0.02, 0.08))

    for make in (blank, noise, zigzags, tangles, curls):
        yield make.__name__, np.stack([normalize(make().astype(np.uint8)) for _ in range(count)])


def calibration_error(confidence, right, bins=15):
    """The mean gap between confidence and accuracy, over equal bins of confidence (Guo et al., 2017)."""
    bin_of = np.minimum(confidence * bins, bins - 1).astype(int)
    return abs(np.bincount(bin_of, confidence - right)).sum() / len(right)


def share_labelled(model, images):
    return np.mean([answer.label is not None for answer in model.recognize_prepared(images)])


def heading(*names):
    print(f"\n| {' | '.join(names)} |\n{'| --- ' * len(names)}|")


def errors(model, images, labels):
    return int(
        np.sum(
            np.array(model.classes)[model.network.predict_proba(images).argmax(axis=1)] != labels.astype(str)
        )
    )


def print_reading(model, sets):
    heading("set", "digits", "errors", "accuracy", "given a label", "calibration error")
    for name, images, labels in sets:
        probabilities = model.network.predict_proba(images)
        right = np.array(model.classes)[probabilities.argmax(axis=1)] == labels.astype(str)
        gap = calibration_error(probabilities.max(axis=1), right)
        print(
            f"| {name} | {len(right):,} | {(~right).sum()} | {right.mean():.2%} "
            f"| {share_labelled(model, images):.2%} | {gap:.2%} |"
        )
    heading("not a digit", "pictures", "refused")
    for name, images in non_digits():
        print(f"| {name} | {len(images)} | {1 - share_labelled(model, images):.1%} |")


def print_teaching(model, images, labels, writers):
    """The five worst-read writers each teach their first three of every digit; the rest are scored."""
    mnist = data.mnist("test")
    wrong = {
        writer: errors(model, images[writers == writer], labels[writers == writer]) for writer in set(writers)
    }
    heading("writer", "other digits", "errors before", "errors after", "MNIST after", "seconds")
    for writer in sorted(wrong, key=lambda writer: (-wrong[writer], writer))[:5]:
        shown = np.concatenate(
            [np.flatnonzero((writers == writer) & (labels == digit))[:3] for digit in range(10)]
        )
        rest = np.setdiff1d(np.flatnonzero(writers == writer), shown)
        start = time.perf_counter()
        taught = model.teach(data.Dataset.from_arrays(images[shown], labels[shown], ink=True, exact=True))
        seconds = time.perf_counter() - start
        before, after = (errors(one, images[rest], labels[rest]) for one in (model, taught))
        kept = 1 - errors(taught, mnist.images, mnist.labels) / len(mnist)
        print(f"| {writer} | {len(rest)} | {before} | {after} | {kept:.2%} | {seconds:.1f} |")


def print_thirty_drawings(folder):
    mnist = data.mnist("test")
    heading("thirty drawings, seed", "MNIST", "seconds")
    for seed in range(3):
        start = time.perf_counter()
        model = melonink.train(folder, seed=seed)
        seconds = time.perf_counter() - start
        print(
            f"| {seed} | {1 - errors(model, mnist.images, mnist.labels) / len(mnist):.2%} | {seconds:.1f} |"
        )


def main(folder, model_path=None):
    model, handwriting = melonink.load(model_path), Path(folder) / "handwriting"
    pen = pen_digits(handwriting)
    print_reading(model, digit_sets(handwriting, pen))
    print_teaching(model, *pen)
    print_thirty_drawings(Path(folder) / "files" / "TrainData")


if __name__ == "__main__":
    main(*sys.argv[1:])
