"""The ways in which a lesson's run can learn. Each yields its network at the start and after every epoch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from melonink import original, textbook
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network, Outcome
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.explain import inputs_of
from melonink.lessons.sets import Sets
from melonink.recipe import Recipe
from melonink.training import Examples, Run


@dataclass(frozen=True)
class Moment:
    passes: int  # over the training set
    rate: float
    judge: Callable[[Examples], Outcome]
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
    trainer = Trainer(
        Network.random(architecture, rng, (low, high)), Optimizer(recipe.optimizer), 1, threads=1
    )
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
    xs, targets = inputs_of(sets.training.inputs), np.eye(10)
    net, last = textbook.start(784, 64, 10, rng, -1, 1), None

    def drop(*shape: int) -> textbook.Array:
        return original.dropout(shape, masks) if dropout else np.ones(shape)

    def judge(net: textbook.Weights, examples: Examples) -> Outcome:
        _, y_hat = original.forward(net, inputs_of(examples.inputs), drop(len(examples.labels), 10))
        losses = [textbook.error(*pair) for pair in zip(y_hat, targets[examples.labels], strict=True)]
        return Outcome(np.array(losses, np.float32), y_hat.argmax(axis=1).astype(np.int32))

    for epoch in range(recipe.epochs + 1):
        for k in rng.permutation(len(xs)) if epoch else ():
            net, last, *_ = original.step(net, last, xs[k], targets[sets.training.labels[k]], drop(10))
        yield Moment(epoch, original.ETA_OUTPUT, partial(judge, net))


def _judge(network: Network, examples: Examples) -> Outcome:
    return network.evaluate(examples.inputs, examples.labels, threads=1)


def _judge_one_output(network: Network, examples: Examples) -> Outcome:
    """The answer is yes when ŷ is above ½, which is when the sigmoid's input is above 0."""
    says_yes = network.activations(examples.inputs, -1, threads=1)[:, 0] > 0
    return Outcome(_judge(network, examples).losses, np.where(says_yes, 0, -1).astype(np.int32))


LEARNERS: dict[str, Callable[[Recipe, Sets], Iterator[Moment]]] = {
    "engine": engine,
    "tiny": tiny,
    "original": partial(literal, dropout=False),
    "original with dropout": partial(literal, dropout=True),
}
