"""The training loop, as an object that its caller drives."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from melonink.data import Dataset
from melonink.engine.network import Network
from melonink.engine.optimizer import Optimizer
from melonink.engine.trainer import Trainer
from melonink.errors import InputError
from melonink.model import Epoch, History, Model
from melonink.recipe import Recipe
from melonink.training import divergence, schedule
from melonink.training.examples import Examples, remarks, split, with_extras
from melonink.training.feed import Feed, random_stream
from melonink.training.first_network import first_network
from melonink.training.progress import Position, Progress, State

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
        self.recipe, self.examples, self.start, self.threads = recipe, examples, start, threads
        self.sources = tuple(sources)
        self._first = self._best = first_network(examples, recipe, start)
        self._earlier = start.history if start else History()
        self._epochs_before = self._earlier[-1].number if self._earlier else 0

        share = recipe.validation if validation is None else 0.0
        training, held_out = split(examples, share, random_stream(recipe, "split"))
        self.validation = examples.take(held_out)
        if validation is not None:
            self.validation = Examples.of(validation).numbered_as(examples.classes)
        warnings = data.warnings if isinstance(data, Dataset) else ()
        self.notes = (*warnings, *remarks(examples, held_out, share))
        extended, training = with_extras(examples, training, recipe, random_stream(recipe, "extras"))
        self.feed = Feed(extended, training, recipe, threads)

        optimizer = Optimizer(
            recipe.optimizer, recipe.momentum, recipe.weight_decay, recipe.layer_rates, recipe.bias_momentum
        )
        dropout_seed = int(random_stream(recipe, "dropout", self._epochs_before).integers(2**31))
        self.trainer = Trainer(self._first, optimizer, self.feed.batch_size, dropout_seed, threads)
        self.steps = recipe.epochs * self.feed.steps_per_epoch
        self.position = Position()
        self.epochs: list[Epoch] = []  # those that this run has finished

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
        network = self._best if self.done and self.recipe.patience else self.trainer.network()
        return Model(
            network, self.examples.classes, self.examples.ink, self.recipe, self.history, self.sources
        )

    def judge(self) -> str | None:
        """For a run that is done: raise if its steps wrecked the network, or warn if it only guesses."""
        return divergence.check_network(self._first, self.model().network, self.examples, self.threads)

    def state(self) -> State:
        best = {f"best/{name}": array for name, array in self._best.tensors.items() if self.recipe.patience}
        return State(self.trainer.state() | best, replace(self.position), History(self.epochs))

    def restore(self, state: State) -> None:
        """Go on from the `state` of a run with the same data and recipe."""
        arrays = dict(state.arrays)
        if self.recipe.patience:
            best = {name: arrays.pop(f"best/{name}") for name in self._best.tensors}
            self._best = Network(self._best.architecture, best)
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
        rates = schedule.rates(self.recipe, position.step + np.arange(steps), self.steps)
        rates *= position.rate_factor

        losses, answers = self.trainer.run(inputs, labels, order, rates)

        loss_sum = float(losses.sum(dtype=np.float64))
        correct = int(np.count_nonzero(answers == labels[order]))
        if position.step == 0:
            position.first_loss = float(losses[: feed.batch_size].mean())
        divergence.check_loss(loss_sum / len(order), position.first_loss)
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
        is_best = not self.epochs or epoch.watched_loss < self.epochs[position.best_epoch].watched_loss
        if self.recipe.patience and is_best:
            position.best_epoch, self._best = len(self.epochs), self.trainer.network()
        self.epochs.append(epoch)
        return epoch

    def _validate(self) -> tuple[float | None, float | None]:
        inputs, labels = self.validation.inputs, self.validation.labels
        if not len(labels):
            return None, None
        losses, answers = self.trainer.network().evaluate(inputs, labels, self.threads)
        return float(losses.mean(dtype=np.float64)), float(np.mean(answers == labels))
