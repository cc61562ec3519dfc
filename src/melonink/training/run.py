"""The training loop, as an object that its caller drives."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from melonink.data import Dataset
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.errors import DivergedError, InputError
from melonink.model import Epoch, History, Model
from melonink.recipe import Recipe
from melonink.training import schedule
from melonink.training.examples import Examples, remarks, split, with_extras
from melonink.training.feed import Feed, random_stream
from melonink.training.progress import Progress
from melonink.training.state import Position, State

_EXPLODED = 100  # times the first loss. Adam can blow a network up without ever reaching infinity
_SHOWN = 16  # examples in each event


class Run:
    """Iterate over it to train. Between two events it can be left alone, stepped, or asked for its model.

    `start` is a model to continue from. `validation` replaces the share that the recipe would hold out.
    `sources` are the paths of the data, for the model to remember.
    """

    def __init__(
        self,
        data: Dataset | Examples,
        recipe: Recipe,
        start: Model | None = None,
        threads: int | None = None,
        validation: Dataset | Examples | None = None,
        sources: Iterable[str] = (),
    ) -> None:
        examples = Examples.of(data).numbered_as(start.classes) if start else Examples.of(data)
        network = _first_network(examples, recipe, start)
        share = recipe.validation if validation is None else 0.0
        training, held_out = split(examples, share, random_stream(recipe, "split"))
        self.recipe, self.examples, self.start, self.threads = recipe, examples, start, threads
        self.sources = tuple(sources)
        self.notes = (
            *(data.warnings if isinstance(data, Dataset) else ()),
            *remarks(examples, held_out, share),
        )
        self.validation = (
            examples.take(held_out)
            if validation is None
            else Examples.of(validation).numbered_as(examples.classes)
        )
        self.feed = Feed(
            *with_extras(examples, training, recipe, random_stream(recipe, "extras")), recipe, threads
        )
        self.steps = recipe.epochs * self.feed.steps_per_epoch
        self._earlier = start.history if start else History()
        self._epochs_before = self._earlier[-1].number if self._earlier else 0
        optimizer = Optimizer(
            recipe.optimizer, recipe.momentum, recipe.weight_decay, recipe.layer_rates, recipe.bias_momentum
        )
        dropout_seed = int(random_stream(recipe, "dropout", self._epochs_before).integers(2**31))
        self.trainer = Trainer(network, optimizer, self.feed.batch_size, dropout_seed, threads)
        self.position = Position()
        self.epochs: list[Epoch] = []  # those that this run has finished
        self.first = network
        self.best = network  # of the best epoch, when the recipe has patience

    @property
    def stopped_early(self) -> bool:
        return 0 < self.recipe.patience < len(self.epochs) - self.position.best_epoch

    @property
    def done(self) -> bool:
        return self.position.step == self.steps or self.stopped_early

    @property
    def history(self) -> History:
        return History((*self._earlier, *self.epochs))

    def model(self) -> Model:
        """The weights as they are now; once a run with patience is done, those of its best epoch."""
        network = self.best if self.done and self.recipe.patience else self.trainer.network()
        return Model(
            network, self.examples.classes, self.examples.ink, self.recipe, self.history, self.sources
        )

    def state(self) -> State:
        best = {f"best/{name}": array for name, array in self.best.tensors.items() if self.recipe.patience}
        return State(self.trainer.state() | best, replace(self.position), History(self.epochs))

    def restore(self, state: State) -> None:
        """Go on from the `state` of a run with the same data and recipe."""
        arrays = dict(state.arrays)
        if self.recipe.patience:
            best = {name: arrays.pop(f"best/{name}") for name in self.best.tensors}
            self.best = Network(self.best.architecture, best)
        self.trainer.restore(arrays)
        self.position, self.epochs = replace(state.position), list(state.epochs)

    def __iter__(self) -> Iterator[Progress]:
        while not self.done:
            yield self.advance(self.trainer.steps_per_call)

    def advance(self, steps: int = 1) -> Progress:
        """Take this many steps, or fewer if the epoch ends first."""
        if self.done or steps < 1:
            raise InputError("There is no step to take; to go on, start a new run from this one's model.")
        position, feed = self.position, self.feed
        first = position.step % feed.steps_per_epoch
        steps = min(steps, feed.steps_per_epoch - first)
        epoch = self._epochs_before + len(self.epochs) + 1
        inputs, labels, order = feed.batches(epoch, first, steps)
        rates = position.rate_factor * schedule.rates(
            self.recipe, position.step + np.arange(steps), self.steps
        )

        losses, answers = self.trainer.run(inputs, labels, order, rates)

        loss_sum = float(losses.sum(dtype=np.float64))
        correct = int(np.count_nonzero(answers == labels[order]))
        if position.step == 0:
            position.first_loss = float(losses[: feed.batch_size].mean())
        if loss_sum / len(order) > _EXPLODED * max(position.first_loss, 1):
            raise DivergedError("Training diverged: lower the learning rate.")
        position.step += steps
        position.loss_sum += loss_sum
        position.correct += correct
        rate = float(rates[-1])
        return Progress(
            step=position.step,
            steps=self.steps,
            epoch=epoch,
            epochs=self._epochs_before + self.recipe.epochs,
            rate=rate,
            loss=loss_sum / len(order),
            accuracy=correct / len(order),
            finished=self._finish_epoch(epoch, rate) if first + steps == feed.steps_per_epoch else None,
            losses=losses,
            inputs=inputs[order[-_SHOWN:]],
            labels=labels[order[-_SHOWN:]],
            answers=answers[-_SHOWN:],
        )

    def __repr__(self) -> str:
        return f"<Run {self.recipe.layers!r}: step {self.position.step:,} of {self.steps:,}>"

    def _finish_epoch(self, number: int, rate: float) -> Epoch:
        position, size = self.position, self.feed.epoch_size
        epoch = Epoch(number, rate, position.loss_sum / size, position.correct / size, *self._validate())
        position.loss_sum, position.correct = 0.0, 0
        if self.recipe.schedule == "adaptive" and self.epochs:
            position.rate_factor = schedule.adapted(position.rate_factor, self.epochs[-1].loss, epoch.loss)
        if self.recipe.patience and (
            not self.epochs or epoch.watched_loss < self.epochs[position.best_epoch].watched_loss
        ):
            position.best_epoch, self.best = len(self.epochs), self.trainer.network()
        self.epochs.append(epoch)
        return epoch

    def _validate(self) -> tuple[float | None, float | None]:
        inputs, labels = self.validation.inputs, self.validation.labels
        if not len(labels):
            return None, None
        losses, answers = self.trainer.network().evaluate(inputs, labels, self.threads)
        return float(losses.mean(dtype=np.float64)), float(np.mean(answers == labels))


def _first_network(examples: Examples, recipe: Recipe, start: Model | None) -> Network:
    if not len(examples.labels) or len(examples.classes) < 2:
        raise InputError("Training needs examples of at least two classes; add some with another label.")
    rejects = start.network.architecture.rejects if start else recipe.clutter > 0
    hidden = parse_layers(recipe.layers)
    architecture = Architecture(
        examples.inputs.shape[1:], hidden, len(examples.classes), recipe.loss, rejects
    )
    if start is None:
        return _random_network(architecture, recipe)
    if recipe.layers != start.layers:
        raise InputError(f"The model to continue has the layers {start.layers!r}, which cannot be changed.")
    if recipe.clutter and not rejects:
        raise InputError('The model to continue has no "not a digit" score to train; set clutter to 0.')
    if examples.ink != start.ink:
        raise InputError(f"The data is not in the form that the model takes; load it with ink={start.ink}.")
    return Network(architecture, start.network.tensors)


def _random_network(architecture: Architecture, recipe: Recipe) -> Network:
    uniform = (recipe.start_range[0], recipe.start_range[1]) if recipe.start_range else None
    network = Network.random(architecture, random_stream(recipe, "weights"), uniform)
    if uniform or recipe.loss != "squared":
        return network
    # Sigmoid outputs start at 1 / classes. From ½, all plunge together to where they are flat, and stay.
    name = f"{architecture.weighted[-1]}.bias"
    lowered = network.tensors[name] - np.log(architecture.classes - 1)
    return Network(architecture, {**network.tensors, name: lowered})
