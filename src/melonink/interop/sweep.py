"""A search for the best recipe, with Optuna. Only this process touches the study; `workers` train."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from pathlib import Path

from melonink import files, training
from melonink.data import Dataset
from melonink.errors import InputError
from melonink.interop.extras import extra
from melonink.interop.workers import Workers, local_workers
from melonink.model import Model
from melonink.recipe import Recipe
from melonink.training import Examples, Run, State

with extra("tune"):
    from optuna.trial import FrozenTrial, Trial, TrialState

    from melonink.interop import search_space
    from melonink.interop.study import open_study


class Sweep:
    """Trials of variations on `base`, all scored by accuracy on the same held-out part of the data.

    Every finished trial is in the file at `path`, and a new sweep on that file goes on from them.
    """

    def __init__(self, data: Dataset | Examples, base: Recipe, path: files.PathLike) -> None:
        self.base, self.examples = base.changed(patience=0), Examples.of(data)
        if not len(Run(self.examples, self.base, threads=1).validation.labels):
            raise InputError("No picture is held out to score trials on; add pictures or raise --validation.")
        self.study = open_study(Path(path), self.examples, self.base)
        self._best: tuple[int, State] | None = None  # a trial's number and its last state

    @property
    def finished(self) -> list[FrozenTrial]:
        """The trials that trained to their end or were pruned."""
        return self.study.get_trials(deepcopy=False, states=(TrialState.COMPLETE, TrialState.PRUNED))

    def run(
        self, trials: int, workers: int | None = None, scheduler: str | None = None
    ) -> Iterator[FrozenTrial]:
        """Give each trial as it ends, until the study has `trials` finished ones, earlier ones included."""
        if (count := trials - len(self.finished)) <= 0:
            return
        with self._workers(workers, scheduler) as pool:
            if not self.finished:
                self.study.enqueue_trial(search_space.unchanged(self.base))
            yield from self._search(pool, count)

    def best_model(self) -> Model:
        """The best trial's model. If that trial ran before this sweep resumed, its recipe makes it again."""
        if not self.study.get_trials(deepcopy=False, states=(TrialState.COMPLETE,)):
            raise InputError(
                "No trial has trained to its end; go on with the same --study and more --trials."
            )
        trial = self.study.best_trial
        run = Run(self.examples, recipe_of(trial))
        if self._best and self._best[0] == trial.number:
            run.restore(self._best[1])
        training.finish(run)
        if not run.done:
            raise KeyboardInterrupt
        return run.model()

    def _workers(self, count: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
        if scheduler is None:
            return local_workers(self.examples, count)
        from melonink.interop.cluster import dask_workers

        return dask_workers(self.examples, count, scheduler)

    def _search(self, workers: Workers, count: int) -> Iterator[FrozenTrial]:
        running: dict[Future[State | None], Trial] = {}
        while count or running:
            for _ in range(min(count, workers.capacity() - len(running))):
                count -= 1
                trial = self.study.ask()
                trial.set_user_attr("recipe", search_space.suggest(trial, self.base).to_dict())
                running[workers.submit(recipe_of(trial), None)] = trial
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                trial, state = running.pop(future), future.result()
                if ended := self._judge(trial, state):
                    yield ended
                else:
                    running[workers.submit(recipe_of(trial), state)] = trial

    def _judge(self, trial: Trial, state: State | None) -> FrozenTrial | None:
        """Record an epoch, and end the trial unless it deserves another."""
        if state is None:
            return self.study.tell(trial, state=TrialState.PRUNED)
        accuracy = state.epochs[-1].validation_accuracy or 0.0
        trial.report(accuracy, len(state.epochs))
        if len(state.epochs) < self.base.epochs:
            return self.study.tell(trial, state=TrialState.PRUNED) if trial.should_prune() else None
        ended = self.study.tell(trial, accuracy)
        if self.study.best_trial.number == trial.number:
            self._best = trial.number, state
        return ended


def recipe_of(trial: Trial | FrozenTrial) -> Recipe:
    return Recipe.from_dict(trial.user_attrs["recipe"])
