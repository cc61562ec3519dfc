"""melonink beside PyTorch, JAX, scikit-learn and ONNX Runtime, on the same networks and float32 data.

    python benchmarks/speed.py [main] [shapes] [recognition] [process] [busy] [kernels] [--fashion FOLDER]

Without a part, all run. The sides take turns, and each figure is the median of the rounds after a warm-up.
It needs the `bench` dependency group, installs nothing, and wants an otherwise idle machine.
"""

import argparse
import functools
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import speed_peers as peers

from melonink import data, presets
from melonink.engine.architecture import Architecture
from melonink.engine.jit import LANES
from melonink.engine.layers import Dense, parse_layers
from melonink.engine.network import Network
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.threads import thread_count

CORES = thread_count(None)


@dataclass(frozen=True)
class Case:
    spec: str
    batch_size: int
    optimizer: str = "adam"
    rate: float = 1e-3
    loss: str = "cross-entropy"
    momentum: float = 0.3
    examples: int = 60_000
    """Of one round. Times are scaled to an epoch of 60,000."""

    @property
    def architecture(self):
        return Architecture((28, 28), parse_layers(self.spec), 10, self.loss)

    def network(self):
        return Network.random(self.architecture, np.random.default_rng(0))

    def trainer(self, threads=None):
        return Trainer(
            self.network(), Optimizer(self.optimizer, self.momentum), self.batch_size, threads=threads
        )

    def __str__(self):
        return f"`{self.spec}`, {self.optimizer}, batch {self.batch_size}"


ONLINE = Case("dense:64 sigmoid", 1, "momentum", 0.1, "squared", examples=6_000)
MLP = Case("dense:256 relu", 128)
CNN = Case(presets.preset("cnn").layers, 64, examples=12_800)


def ours(case, x, labels, threads=None):
    trainer = case.trainer(threads)
    rng, piece = np.random.default_rng(0), trainer.steps_per_call * case.batch_size

    def epoch():
        order = rng.permutation(len(x))
        for start in range(0, len(x), piece):
            trainer.run(x, labels, order[start : start + piece], case.rate)

    return epoch, lambda x: trainer.network().predict_proba(x).argmax(1)


def medians(functions, rounds):
    """Seconds for each function. One that proves twice as slow as the fastest peer runs only one round."""
    times = {name: [] for name in functions}
    for function in functions.values():
        function()
    for _ in range(rounds):
        fastest = min(
            (min(seen) for name, seen in times.items() if seen and "melonink" not in name), default=0
        )
        for name, function in functions.items():
            if "melonink" in name or not times[name] or min(times[name]) < 2 * fastest:
                time.sleep(0.1)  # the last side's threads spin for a while before they sleep
                start = time.perf_counter()
                function()
                times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seen) for name, seen in times.items()}


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


@functools.cache
def floats(source, split):
    dataset = data.load(source, split=split)
    return dataset.images / np.float32(255), dataset.labels


def compare_training(case, rounds, source="mnist"):
    x, labels = (array[: case.examples] for array in floats(source, "train"))
    sides = {"melonink": ours(case, x, labels), "JAX scan": peers.jax(case, x, labels, scan=True)}
    if case.batch_size > 1:
        sides["JAX"] = peers.jax(case, x, labels, scan=False)
    if "conv" in case.spec:
        del sides["JAX scan"]  # XLA runs a convolution inside a loop many times slower
    sides |= {f"PyTorch ×{threads}": peers.pytorch(case, x, labels, threads) for threads in {1, CORES}}
    hidden = case.architecture.hidden
    if len(hidden) == 2 and isinstance(hidden[0], Dense) and case.optimizer != "rmsprop":
        sides["scikit-learn"] = peers.scikit_learn(case, x, labels)
    seconds = medians({name: side[0] for name, side in sides.items()}, rounds)
    test_x, test_labels = (array[:2000] for array in floats(source, "test"))
    mine, *others = ["melonink", *sorted(seconds.keys() - {"melonink"}, key=seconds.get)]

    def shown(name):
        return f"{seconds[name] * 60_000 / len(x):.2f}"

    def scored(name):
        return f"{shown(name)} ({(sides[name][1](test_x) == test_labels).mean():.1%})"

    slower = ", ".join(f"{name} {shown(name)}" for name in others[1:])
    title = str(case) + (", Fashion-MNIST" if source != "mnist" else "")
    row(
        title,
        scored(mine),
        f"{others[0]} {scored(others[0])}",
        f"**{seconds[others[0]] / seconds[mine]:.1f}×**",
        slower,
    )


TRAINING_COLUMNS = ("work", "melonink", "fastest peer", "ratio", "other peers")


def main_paths(options):
    table("Training, seconds an epoch (and test accuracy after the rounds)", *TRAINING_COLUMNS)
    for case in (ONLINE, MLP, CNN):
        compare_training(case, options.rounds)


def random_case(rng):
    def activation():
        return rng.choice(["relu", "relu", "tanh", "sigmoid"])

    words = []
    for _ in range(rng.integers(3)):
        conv = f"conv:{rng.integers(3, 41)}:{rng.choice(['3', '5', '3:same', '4'])}"
        words += [conv, *rng.permutation(["pool", activation()])]
    words += [f"dense:{rng.integers(20, 400)} {activation()}" for _ in range(rng.integers(1, 3))]
    optimizer = str(rng.choice(["sgd", "momentum", "rmsprop", "adam"]))
    case = Case(
        " ".join(words),
        int(rng.integers(8, 200)),
        optimizer,
        0.05 if optimizer in ("sgd", "momentum") else 1e-3,
    )
    return replace(case, examples=case.batch_size * (30 if "conv" in case.spec else 100))


def shapes(options):
    table(
        f"Other shapes, likewise; those after Fashion-MNIST are drawn with seed {options.seed}",
        *TRAINING_COLUMNS,
    )
    for case in (
        Case("dense:64 sigmoid", 1, "sgd", 0.1, "squared", examples=3_000),
        Case("dense:64 sigmoid", 60_000, "sgd", 2.0, "squared"),
        Case("dense:1024 tanh dense:1024 tanh", 256, examples=5_120),
        Case("dense:500 tanh dropout:0.2 dense:300 relu", 17, "rmsprop", examples=1_700),
        Case("conv:6:5 relu pool conv:20:5 relu pool dense:84 relu", 17, examples=3_400),
        Case("conv:20:3 relu conv:20:3 relu pool conv:40:3 relu conv:40:3 relu", 50, examples=1_000),
        Case("conv:32:3:same batchnorm relu pool conv:64:3:same batchnorm relu pool", 64, examples=1_280),
    ):
        compare_training(case, options.rounds)
    for case in (replace(MLP, examples=25_600), replace(CNN, examples=6_400)) if options.fashion else ():
        compare_training(case, options.rounds, options.fashion)
    rng = np.random.default_rng(options.seed)
    for _ in range(6):
        compare_training(random_case(rng), options.rounds)


def recognition(options):
    import onnxruntime

    from melonink import train
    from melonink.interop.export import to_onnx

    model, (x, labels) = train(preset="cnn", epochs=1), floats("mnist", "test")
    sides = {"melonink": model.network.predict_proba}
    for threads in {1, CORES}:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(to_onnx(model).SerializeToString(), settings)
        name = session.get_inputs()[0].name
        sides[f"ONNX Runtime ×{threads}"] = lambda x, run=session.run, name=name: run(None, {name: x})[0]

    def work(side, size, count):
        return lambda: [side(x[start : start + size]) for start in range(0, count, size)]

    table("Recognition with the `cnn` network, µs an image", "work", "melonink", "fastest peer", "ratio")
    for title, count, sizes in (("one image", 2000, [1]), ("10,000 images", 10_000, [25, 100, 10_000])):
        functions = {
            f"{name}, {size} a call": work(side, size, count)
            for name, side in sides.items()
            for size in sizes
        }
        seconds = medians(functions, 2 * options.rounds + 1)
        mine = seconds[f"melonink, {sizes[-1]} a call"]
        peer = min((name for name in seconds if "melonink" not in name), key=seconds.get)
        scores = [(sides[name](x).argmax(1) == labels).mean() for name in ("melonink", peer.split(",")[0])]
        theirs = f"{peer}: {seconds[peer] / count * 1e6:.1f} ({scores[1]:.1%})"
        row(title, f"{mine / count * 1e6:.1f} ({scores[0]:.1%})", theirs, f"**{seconds[peer] / mine:.2f}×**")


def process(options):
    """Each side reads MNIST from disk, trains the `cnn` network for the same two epochs, and saves it."""
    from melonink import load

    x, labels = floats("mnist", "test")
    with tempfile.TemporaryDirectory() as name:
        folder, train = Path(name), data.mnist("train")
        np.savez(folder / "mnist.npz", images=train.images, labels=train.labels)
        commands = {
            "melonink": [
                "-m",
                "melonink",
                "train",
                "--epochs",
                "2",
                "--validation",
                "0",
                "-o",
                "ours.safetensors",
            ],
            "PyTorch": [
                Path(__file__).resolve().with_name("speed_pytorch_script.py"),
                "mnist.npz",
                "theirs.pt",
            ],
        }
        run = functools.partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        seconds = medians(
            {side: functools.partial(run, [sys.executable, *c]) for side, c in commands.items()},
            options.rounds,
        )
        mine = (load(folder / "ours.safetensors").network.predict_proba(x).argmax(1) == labels).mean()
        theirs = (peers.saved_pytorch_answers(CNN.architecture, folder / "theirs.pt", x) == labels).mean()
    table(
        "The whole process, from its start to a saved model, seconds", "melonink", "PyTorch script", "ratio"
    )
    ratio = seconds["PyTorch"] / seconds["melonink"]
    row(
        f"{seconds['melonink']:.1f} ({mine:.2%})",
        f"{seconds['PyTorch']:.1f} ({theirs:.2%})",
        f"**{ratio:.1f}×**",
    )


def busy(options):
    table(
        "Beside a busy process, seconds an epoch",
        "work",
        "one thread, idle machine",
        "default threads",
        "ratio",
    )
    for case in (MLP, CNN):
        x, labels = (array[: case.examples] for array in floats("mnist", "train"))
        alone = medians({"melonink": ours(case, x, labels, threads=1)[0]}, options.rounds)["melonink"]
        rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        try:
            shared = medians({"melonink": ours(case, x, labels)[0]}, options.rounds)["melonink"]
        finally:
            rival.kill()
        row(
            case,
            *(f"{seconds * 60_000 / len(x):.2f}" for seconds in (alone, shared)),
            f"**{shared / alone:.2f}**",
        )


def kernels(options):
    import speed_kernels

    peak = speed_kernels.peak()
    x, labels = floats("mnist", "train")
    table(
        f"Kernels on one core, whose peak is {peak:.0f} GFLOP/s",
        "network",
        "kernel",
        "µs an example",
        "share of the peak",
    )
    stack = Case("conv:32:3 relu conv:64:3 relu", 16)
    for title, case in {"MLP": MLP, "cnn": CNN, "3×3 stack": stack}.items():
        for name, seconds, multiply_adds in speed_kernels.profile(
            case.trainer(threads=1), x, np.int32(labels), case.rate
        ):
            share = f"{2 * multiply_adds / seconds / 1e9 / peak:.0%}" if multiply_adds else ""
            row(title, name, f"{seconds * 1e6:.1f}", share)


PARTS = {
    "main": main_paths,
    "shapes": shapes,
    "recognition": recognition,
    "process": process,
    "busy": busy,
    "kernels": kernels,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(2)))
    parser.add_argument("--fashion", help="a folder with Fashion-MNIST's IDX files")
    arguments = parser.parse_args()
    print(
        f"{platform.machine()}, {CORES} cores, vectors of {LANES} floats, Python {platform.python_version()}"
    )
    for part in arguments.parts or PARTS:
        PARTS[part](arguments)
