"""The ways in which a lesson's run can learn. Each yields its network at the start and after every epoch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from melonink import original, textbook
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.explain import inputs_of
from melonink.lessons.sets import Sets
from melonink.recipe import Recipe
from melonink.training import Examples, Run


class Score(NamedTuple):
    loss: float
    accuracy: float


@dataclass(frozen=True)
class Moment:
    passes: int  # over the training set
    rate: float
    judge: Callable[[Examples], Score]
    network: Network | None = None  # only where it is small enough to show


def engine(recipe: Recipe, sets: Sets) -> Iterator[Moment]:
    """The same `Run` that `melonink train` drives. These runs are too small to gain from threads."""
    run = Run(sets.training, recipe, threads=1, validation=sets.held_out if recipe.patience else None)
    yield Moment(0, recipe.learning_rate, partial(_judge, run.model().network))
    for progress in run:
        if progress.finished:
            passes = progress.epoch * run.feed.repeats
            yield Moment(passes, progress.rate, partial(_judge, run.model().network))


def tiny(recipe: Recipe, sets: Sets) -> Iterator[Moment]:
    """Standard BP on the engine with a single output, which a `Run`, made for classes, does not have."""
    points, rng = sets.training, np.random.default_rng(recipe.seed)
    architecture = Architecture((2,), parse_layers(recipe.layers), classes=1, loss=recipe.loss)
    low, high = recipe.start_range
    start = Network.random(architecture, rng, (low, high))
    trainer = Trainer(start, Optimizer(recipe.optimizer), batch_size=1, threads=1)
    repeats = recipe.epoch_size // len(points.labels)
    for epoch in range(recipe.epochs + 1):
        if epoch:
            order = rng.permuted(np.tile(np.arange(len(points.labels)), (repeats, 1)), axis=1)
            trainer.run(points.inputs, points.labels, order.ravel(), recipe.learning_rate)
        network = trainer.network()
        yield Moment(epoch * repeats, recipe.learning_rate, partial(_judge_one_output, network), network)


def literal(recipe: Recipe, sets: Sets, dropout: bool) -> Iterator[Moment]:
    """The original program's own arithmetic and settings. Of the recipe it takes the epochs and the seed."""
    rng, masks = np.random.default_rng(recipe.seed).spawn(2)
    xs, ys = _pairs(sets.training)
    net, last = textbook.Weights(*map(_single, textbook.start(784, 64, 10, rng, -1, 1))), None

    def drops(count: int) -> textbook.Array:
        return _single(original.dropout((count, 10), masks) if dropout else np.ones((count, 10)))

    def judge(net: textbook.Weights, examples: Examples) -> Score:
        xs, ys = _pairs(examples)
        _, y_hat = original.forward(net, xs, drops(len(xs)))
        return Score(textbook.error(y_hat, ys) / len(xs), np.mean(y_hat.argmax(axis=1) == examples.labels))

    yield Moment(0, original.ETA_OUTPUT, partial(judge, net))
    for epoch in range(1, recipe.epochs + 1):
        for k, drop in zip(rng.permutation(len(xs)), drops(len(xs)), strict=True):
            net, last, *_ = original.step(net, last, xs[k], ys[k], drop)
        yield Moment(epoch, original.ETA_OUTPUT, partial(judge, net))


def _pairs(digits: Examples) -> tuple[textbook.Array, textbook.Array]:
    return _single(inputs_of(digits.inputs)), _single(np.eye(10)[digits.labels])


def _single(values: textbook.Array) -> textbook.Array:
    """The original computes in single precision, which decides when its saturated outputs tie."""
    return values.astype("float32")


def _judge(network: Network, examples: Examples) -> Score:
    losses, answers = network.evaluate(examples.inputs, examples.labels, threads=1)
    return Score(float(losses.mean()), np.mean(answers == examples.labels))


def _judge_one_output(network: Network, examples: Examples) -> Score:
    """The answer is yes when ŷ is above ½, which is when the sigmoid's input is above 0."""
    says_yes = network.activations(examples.inputs, -1, threads=1)[:, 0] > 0
    return Score(_judge(network, examples).loss, np.mean(says_yes == (examples.labels == 0)))


LEARNERS: dict[str, Callable[[Recipe, Sets], Iterator[Moment]]] = {
    "engine": engine,
    "tiny": tiny,
    "original": partial(literal, dropout=False),
    "original with dropout": partial(literal, dropout=True),
}
