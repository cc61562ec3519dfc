"""How a sweep gains from a second worker, in processes and on Dask: `python benchmarks/sweeps.py`.

Every row runs the same trials of the `cnn` preset on a part of MNIST: they are drawn at random from one seed
and none is pruned, since a search's own choices would give the rows different work. The clock includes
starting local workers and sending the data; the cluster is already up.
"""

import logging
import tempfile
import time
from pathlib import Path

import optuna
from distributed import LocalCluster

import melonink
from melonink import data
from melonink.interop.sweep import Sweep

TRIALS, PICTURES = 16, 15_000


def trials_a_minute(workers, scheduler=None):
    with tempfile.TemporaryDirectory() as folder:
        recipe = melonink.preset("cnn").changed(validation=0.1, epochs=2)
        sweep = Sweep(data.mnist("train").take(slice(PICTURES)), recipe, Path(folder, "study"))
        sweep.study.sampler, sweep.study.pruner = optuna.samplers.RandomSampler(0), optuna.pruners.NopPruner()
        began = time.perf_counter()
        return 60 * len(list(sweep.run(TRIALS, workers, scheduler))) / (time.perf_counter() - began)


def on_dask(workers):
    private = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(
        n_workers=workers, threads_per_worker=1, silence_logs=logging.ERROR, **private
    ) as cluster:
        return trials_a_minute(workers, cluster.scheduler_address)


def main():
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    melonink.train(data.mnist("test").take(slice(100)), preset="cnn", augment=True, validation=0)  # compiles
    print("| workers are | trials a minute with one | with two | ratio |\n| --- | --- | --- | --- |")
    for name, measure in [("local processes", trials_a_minute), ("on Dask", on_dask)]:
        one, two = measure(1), measure(2)
        print(f"| {name} | {one:.1f} | {two:.1f} | {two / one:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
