"""How well and how fast photos of handwritten numbers are read, beside RapidOCR, and how that holds up.

    python benchmarks/photos.py FOLDER [--model MODEL] [--without-peer] [--changes] [--misses]

FOLDER holds the pictures and a labels.csv; docs/reading.md describes it.
"""

import argparse
import csv
import io
import multiprocessing
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

import melonink
from melonink import data
from melonink.ink.decode import open_picture


def scaled(factor):
    return lambda image: image.resize([round(side * factor) for side in image.size], Image.Resampling.LANCZOS)


def turned(degrees):
    """Nothing is cut off; the new corners get the picture's usual color."""

    def turn(image):
        usual = tuple(np.median(np.asarray(image)[::8, ::8], axis=(0, 1)).astype(int).tolist())
        return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=usual)

    return turn


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()


CHANGES = {
    "scaled to 60%": scaled(0.6),
    "scaled to 150%": scaled(1.5),
    "turned 4° left": turned(4),
    "turned 4° right": turned(-4),
    "dimmed to half": lambda image: ImageEnhance.Brightness(image).enhance(0.5),
    "JPEG of quality 40": lambda image: as_jpeg(image, 40),
}


def edit_distance(first, second):
    row = list(range(len(second) + 1))
    for i, a in enumerate(first):
        above, row = row, [i + 1]
        for j, b in enumerate(second):
            row.append(min(above[j] + (a != b), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def errors(text, label):
    found, wanted = re.sub(r"[^0-9]", "", text), label["digits"]
    return edit_distance(*(map(sorted, (found, wanted)) if label["order"] == "any" else (found, wanted)))


def measure(read, labels, prepare, show_misses=False):
    """Photos exactly right, digit errors, and the mean seconds that `read` took."""
    counts, seconds = [], 0.0
    for label in labels:
        source = prepare(label["path"])
        start = time.perf_counter()
        text = read(source)
        seconds += time.perf_counter() - start
        counts.append(errors(text, label))
        if show_misses and counts[-1]:
            print(f"<!-- {label['file']}: {counts[-1]} wrong in {text!r} -->")
    return f"{counts.count(0)} of {len(labels)} | {sum(counts)} | {1000 * seconds / len(labels):.0f} ms"


def rapidocr():
    from rapidocr import RapidOCR

    # It reads these photos better without its test for upside-down lines.
    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
    return lambda path: "\n".join(engine(path).txts or ())


def page_of_digits(count):
    """Rows of 40 of MNIST's test digits, at twice their size."""
    rows = data.mnist("test").images[:count].reshape(-1, 40, 28, 28)
    ink = np.pad(rows, ((0, 0), (0, 0), (4, 4), (0, 0))).swapaxes(1, 2).reshape(-1, 40 * 28)
    return scaled(2)(Image.fromarray(~np.pad(ink, 28)))


def time_and_memory(model_path, path):
    """The second reading of one file, and the peak memory of the whole process (Linux only)."""
    model = melonink.load(model_path)
    model.read(path)
    start = time.perf_counter()
    count = len(model.read(path).digits)
    seconds, status = time.perf_counter() - start, Path("/proc/self/status")
    peak = (
        f"{int(re.search(r'VmHWM:.*?([0-9]+)', status.read_text())[1]) // 1024} MB" if status.exists() else ""
    )
    return f"{count:,} | {1000 * seconds:.0f} ms | {peak}"


def sizes(model_path, photo):
    pictures = {"a photo scaled to 12 megapixels": scaled((12e6 / photo.width / photo.height) ** 0.5)(photo)}
    pictures |= {f"a page of {count:,} digits": page_of_digits(count) for count in (240, 1000, 2000)}
    print("\n| | digits found | time | peak memory |\n| --- | --- | --- | --- |")
    for name, picture in pictures.items():
        with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as fresh:
            picture.save(path := Path(folder, "page.jpg"), quality=90)
            print(f"| {name} | {fresh.apply(time_and_memory, (model_path, path))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--without-peer", action="store_true", help="leave RapidOCR out")
    parser.add_argument("--changes", action="store_true", help="measure changed copies of the photos instead")
    parser.add_argument("--misses", action="store_true", help="print what was misread")
    asked = parser.parse_args()
    with (asked.folder / "labels.csv").open(encoding="utf-8") as file:
        labels = [{**row, "path": asked.folder / row["file"]} for row in csv.DictReader(file)]
    numbers = [label for label in labels if label["kind"] == "numbers"]
    others = [label for label in labels if label["kind"] != "numbers"]
    model = melonink.load(asked.model)

    def ours(source):
        return model.read(source).text

    def opened(path):
        return Image.fromarray(open_picture(path)).convert("RGB")

    def row(name, read, labels, prepare=str):
        read(prepare(labels[0]["path"]))  # warms up
        print(f"| {name} | {measure(read, labels, prepare, asked.misses)} |", flush=True)

    print("| | exactly right | digit errors | time a photo |\n| --- | --- | --- | --- |")
    row("melonink", ours, numbers)
    if asked.changes:
        for name, change in CHANGES.items():
            row(name, ours, numbers, lambda path, change=change: change(opened(path)))
        return
    if not asked.without_peer:
        row("RapidOCR", rapidocr(), numbers)
    row("melonink, single digits and drawings", ours, others)
    sizes(asked.model, opened(numbers[0]["path"]))


if __name__ == "__main__":
    main()
