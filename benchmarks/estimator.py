"""MeloninkClassifier beside scikit-learn's MLPClassifier: `python benchmarks/estimator.py`.

Both get the same network, batch size, number of epochs and scaled float32 table, and use Adam at their own
default rate. MLPClassifier is timed at one thread and at all, and its better time counts.
"""

import statistics
import time
import warnings

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import melonink
from melonink import data

BATCH = 128


def tables():
    """(name, hidden units, epochs, (x_train, x_test, y_train, y_test))"""
    train, test = data.mnist("train"), data.mnist("test")
    rows = [part.images.reshape(-1, 784) / np.float32(255) for part in (train, test)]
    yield "MNIST", 256, 3, (*rows, train.labels, test.labels)
    dense = datasets.make_classification(20_000, 100, n_informative=30, n_classes=5, random_state=0)
    for name, units, epochs, (x, y) in [
        ("iris", 64, 200, datasets.load_iris(return_X_y=True)),
        ("breast cancer", 64, 200, datasets.load_breast_cancer(return_X_y=True)),
        ("8×8 digits", 64, 100, datasets.load_digits(return_X_y=True)),
        ("dense, generated", 128, 15, dense),
    ]:
        x = StandardScaler().fit_transform(x).astype(np.float32)
        yield name, units, epochs, train_test_split(x, y, test_size=0.3, random_state=0, stratify=y)


def measure(classifier, split, threads=None):
    """The median seconds of a fit and the mean accuracy, over the seeds."""
    x_train, x_test, y_train, y_test = split
    seconds, scores = [], []
    for seed in range(3 if len(x_train) > 10_000 else 15):
        with threadpool_limits(threads):
            began = time.perf_counter()
            classifier.set_params(random_state=seed).fit(x_train, y_train)
            seconds.append(time.perf_counter() - began)
        scores.append(classifier.score(x_test, y_test))
    return statistics.median(seconds), statistics.mean(scores)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    melonink.MeloninkClassifier(epochs=1).fit(np.eye(4), [0, 1, 0, 1])  # loads the machine code
    print("| table | hidden units, epochs | MLPClassifier | melonink | faster by | accuracy: theirs, ours |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, units, epochs, split in tables():
        batch = min(BATCH, len(split[0]))
        peer = MLPClassifier([units], batch_size=batch, max_iter=epochs, n_iter_no_change=epochs)
        ours = melonink.MeloninkClassifier(f"dense:{units} relu", batch_size=batch, epochs=epochs)
        seconds, score = measure(ours, split)
        peer_seconds, peer_score = min(measure(peer, split, threads) for threads in (1, None))
        rows, columns = split[0].shape
        print(
            f"| {name}, {rows:,}×{columns} | {units}, {epochs} | {peer_seconds:.3f} s | {seconds:.3f} s "
            f"| {peer_seconds / seconds:.1f}× | {peer_score:.2%}, {score:.2%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
