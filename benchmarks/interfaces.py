"""The time of every command and library call, on a tiny input, a usual one and ten times that.

python benchmarks/interfaces.py start|commands|library [--rounds N]

Memory is read with `os.wait4`, so `start` and `commands` need Linux or macOS.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path

DIGITS = (600, 60_000, 600_000)
PICTURES = (30, 300, 3_000)

# Each has {digits} for an .npz file or {pictures} for a folder of PNGs.
COMMANDS = (
    "train {digits} --preset cnn --epochs 1 --set epoch_size=0",
    "train {digits} --preset book --epochs 1 --set epoch_size=0",
    "train {pictures}",
    "teach {pictures}",
    "eval {digits} --model cnn.safetensors",
    "eval {pictures} --report report.html",
    "predict {digits} --model cnn.safetensors --json",
    "predict {pictures} --json",
    "read {pictures} --json",
    "data info {digits}",
    "data convert {digits} converted.npz",
)
RUNS = {
    "`book`": {"preset": "book"},
    "accumulated BP": {"preset": "book", "batch_size": 0},
    "RMSProp": {"preset": "mlp", "layers": "dense:128 relu", "optimizer": "rmsprop"},
    "dropout": {"preset": "mlp", "layers": "dense:128 relu dropout:0.2"},
    "batch norm": {"preset": "mlp", "layers": "dense:128 batchnorm relu"},
    "`cnn`": {"preset": "cnn"},
    "`cnn`, augmented": {"preset": "cnn", "augment": True},
}


def write_inputs():
    import numpy as np
    from PIL import Image

    import melonink
    from melonink.data import mnist

    for count in DIGITS:
        part = mnist().take(np.arange(count) % len(mnist()))
        np.savez(f"{count}.npz", images=part.images, labels=part.labels)
    for count in PICTURES:
        for number, label in enumerate(mnist().labels[:count]):
            (folder := Path(str(count), str(label))).mkdir(parents=True, exist_ok=True)
            Image.fromarray(~mnist().images[number]).resize((280, 280)).save(folder / f"{number}.png")
    melonink.train(epochs=1).save("cnn.safetensors")


def process(*arguments, **environment):
    """Seconds and peak megabytes of one Python process."""
    began = time.perf_counter()
    variables = os.environ | {"MELONINK_WORKSPACE": "workspace"} | environment
    with Path("log").open("w") as log:
        child = subprocess.Popen([sys.executable, *arguments], stdout=log, stderr=log, env=variables)
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(Path("log").read_text()[-2000:])
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def command(words, rounds, **environment):
    results = [process("-m", "melonink", *words.split(), **environment) for _ in range(rounds)]
    return map(statistics.median, zip(*results, strict=True))


def call(function, rounds):
    def once():
        began = time.perf_counter()
        function()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(rounds))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*header):
    print()
    row(*header)
    row(*["---"] * len(header))


def start(rounds):
    one, first_step = "predict 30/5/0.png", "train 600.npz --preset cnn --epochs 1 --set epoch_size=0"
    table("whole process", "seconds", "peak MB", "target or floor")

    def floor(modules):
        seconds = call(partial(process, "-c", f"import numba, typer, {modules}"), 5 * rounds)
        return f"{seconds:.2f} s to import the libraries"

    for name, words, repeats, target, environment in (
        ("`melonink --help`", "--help", 5 * rounds, "0.2 s", {}),
        ("`melonink predict`, one picture", one, 5 * rounds, "1 s", {}),
        ("the same after installing", one, 1, "10 s", {"NUMBA_CACHE_DIR": "first-answer"}),
        ("ten training steps after installing", first_step, 1, "25 s", {"NUMBA_CACHE_DIR": "first-step"}),
        ("`melonink train`", "train", 3 * rounds, "400 MB", {}),
        ("`melonink explain`", "explain", 3 * rounds, floor("PIL.Image"), {}),
        ("`melonink export`", "export model.onnx", 3 * rounds, floor("onnx"), {}),
    ):
        seconds, megabytes = command(words, repeats, **environment)
        row(name, f"{seconds:.2f}", f"{megabytes:.0f}", target)


def commands(rounds):
    print(f"DIGITS is an .npz file of {DIGITS} digits, PICTURES a folder of {PICTURES} PNGs of 280×280.")
    table("seconds (peak MB)", "tiny", "usual", "tenfold", "tenfold / usual")
    for pattern in COMMANDS:
        sizes = (pattern.format(digits=f"{d}.npz", pictures=p) for d, p in zip(DIGITS, PICTURES, strict=True))
        results = [tuple(command(words, rounds)) for words in sizes]
        cells = (f"{seconds:.2f} ({megabytes:.0f})" for seconds, megabytes in results)
        name = pattern.format(digits="DIGITS", pictures="PICTURES")
        row(f"`{name}`", *cells, f"{results[2][0] / results[1][0]:.1f}")


def library(rounds):
    import numpy as np
    import safetensors.numpy
    from PIL import Image

    import melonink
    from melonink import data, training

    def compare(name, floor_name, pairs):
        cells = (f"{1000 * call(ours, n):,.1f} ({1000 * call(floor, n):,.1f})" for ours, floor, n in pairs)
        row(name, *cells, floor_name)

    def epoch(dataset, settings):
        options = {"epochs": 1, "epoch_size": 0, "validation": 0} | settings
        trainer, order = training.plan(dataset, **options).trainer, np.random.permutation(len(dataset))
        return (
            partial(melonink.train, dataset, **options),
            partial(trainer.run, dataset.images, dataset.labels, order, 0.001),
            rounds * (1 if len(dataset) == DIGITS[-1] else 3),
        )

    sets, cnn = [data.load(f"{count}.npz") for count in DIGITS], melonink.load("cnn.safetensors")
    table("milliseconds (floor)", *(f"{count:,} digits" for count in DIGITS), "floor")
    for name, settings in RUNS.items():
        compare(f"`train`, one epoch: {name}", "the engine's steps", (epoch(one, settings) for one in sets))
    bare = [partial(cnn.network.predict_proba, one.images) for one in sets]
    for name, calls in {
        "`evaluate`": [partial(melonink.evaluate, cnn, one) for one in sets],
        "`recognize_all`": [partial(cnn.recognize_all, one) for one in sets],
    }.items():
        compare(name, "`predict_proba`", zip(calls, bare, [3 * rounds] * 3, strict=True))

    model, path = melonink.load(), melonink.model.DEFAULT_MODEL
    table("milliseconds (floor)", "28×28", "280×280", "2,800×2,800", "floor")
    files = [f"{side}.png" for side in (28, 280, 2800)]
    for file in files:
        Image.open("30/5/0.png").resize((int(file[:-4]),) * 2).save(file)
    for name in ("recognize", "read"):
        pairs = ((partial(getattr(model, name), f), lambda f=f: Image.open(f).load(), 9) for f in files)
        compare(f"`{name}`", "Pillow decoding the file", pairs)
    table("milliseconds (floor)", "the bundled model", "floor")
    compare("`load`", "safetensors", [(melonink.load, partial(safetensors.numpy.load_file, path), 9)])
    bare_save = partial(safetensors.numpy.save_file, dict(model.network.tensors), "bare")
    compare("`save`", "safetensors, with no flush to disk", [(partial(model.save, "saved"), bare_save, 9)])


if __name__ == "__main__":
    parts = {"start": start, "commands": commands, "library": library}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        with ProcessPoolExecutor(1) as other:  # a child's peak memory starts from its parent's
            other.submit(write_inputs).result()
        parts[arguments.part](arguments.rounds)
