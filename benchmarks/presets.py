"""What each preset reaches on MNIST's test set, and what augmentation costs.

python benchmarks/presets.py [PRESET...] [--seeds N]
"""

import argparse
import statistics
import time

import melonink

TARGETS = {"book": 96.8, "classic": 93.5, "mlp": 98.3, "cnn": 99.2}


def timed(**options):
    began = time.perf_counter()
    model = melonink.train(**options)
    return model, time.perf_counter() - began


def accuracies(names, seeds):
    print(f"| preset | epochs | test accuracy of seeds 0 to {seeds - 1}, % | lowest | target | seconds |")
    print("| --- " * 6 + "|")
    for name in names:
        models, seconds = zip(*(timed(preset=name, seed=seed) for seed in range(seeds)), strict=True)
        scores = [100 * melonink.evaluate(model).accuracy for model in models]
        each = ", ".join(f"{score:.2f}" for score in scores)
        figures = f"**{min(scores):.2f}** | {TARGETS.get(name, '')} | {statistics.median(seconds):.1f}"
        print(f"| `{name}` | {len(models[0].history)} | {each} | {figures} |", flush=True)


def augmentation():
    rounds = [[timed(preset="cnn", epochs=1, augment=on)[1] for on in (False, True)] for _ in range(5)]
    plain, augmented = map(statistics.median, zip(*rounds, strict=True))
    print("\n| an epoch of `cnn`, seconds | with augmentation | ratio | target |")
    print("| --- " * 4 + "|")
    print(f"| {plain:.2f} | {augmented:.2f} | **{augmented / plain:.2f}** | 1.25 at most |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=list(TARGETS))
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    melonink.train(epochs=1, augment=True)  # so that no timing includes compilation
    accuracies(arguments.presets, arguments.seeds)
    augmentation()
