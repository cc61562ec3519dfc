"""A run from beginning to end: choose the recipe, load the data, train until done or interrupted."""

import logging
import math
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from melonink import data as datasets
from melonink import presets
from melonink.data import Dataset
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.errors import InputError
from melonink.files import PathLike
from melonink.ink.form import SIDE
from melonink.model import Model, load
from melonink.recipe import Recipe
from melonink.training.checkpoint import Checkpoint
from melonink.training.progress import Progress
from melonink.training.run import Run
from melonink.training.verdict import judge

SMALL_SET = 20_000  # below this many drawings, distorting them gains more than it costs
_PLAIN_RATES = {"sgd": 0.1, "momentum": 0.02}  # Adam and RMSProp scale each step, and need far lower rates


def train(
    *data: PathLike | Dataset,
    preset: str | None = None,
    recipe: Recipe | PathLike | None = None,
    start: Model | PathLike | None = None,
    ink: bool | None = None,
    threads: int | None = None,
    on_event: Callable[[Progress], object] | None = None,
    **settings: Any,
) -> Model:
    """Train on `data`, merged, or without any on MNIST. Ctrl-C returns the model as far as it has come.

    `settings` are fields of `Recipe`, and override that part of the preset or recipe.
    """
    run = plan(*data, preset=preset, recipe=recipe, start=start, ink=ink, threads=threads, **settings)
    log = logging.getLogger("melonink")
    for note in run.notes:
        log.warning(note)
    finish(run, on_event)
    if not run.done:
        log.warning("Training was interrupted after %d of %d steps.", run.position.step, run.steps)
    return run.model()


def plan(
    *data: PathLike | Dataset,
    preset: str | None = None,
    recipe: Recipe | PathLike | None = None,
    start: Model | PathLike | None = None,
    ink: bool | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Run:
    """The run that `train` would make with these arguments, before its first step."""
    if start is not None and not isinstance(start, Model):
        start = load(start)
    chosen = _chosen_recipe(preset, recipe, start)
    # A wrong setting, or a network that cannot be built, should not wait for the data.
    Architecture((SIDE, SIDE), parse_layers((chosen or Recipe()).changed(**settings).layers), classes=2)
    data = data or ("mnist",)
    dataset = datasets.load(*data, split="train", ink=start.ink if start and ink is None else ink)
    chosen = chosen or presets.preset(default_preset(dataset))
    if settings.get("augment") is True and chosen.augment:
        del settings["augment"]  # the recipe knows how strongly
    sources = [_source(part) for part in data if not isinstance(part, Dataset)]
    if recipe is None:
        chosen = _refitted(chosen, chosen.changed(**settings))
    return Run(dataset, chosen.changed(**settings), start, threads, sources=sources)


def _refitted(preset: Recipe, wanted: Recipe) -> Recipe:
    """A preset's rates suit its own optimizer and layers. Others get usual ones, unless rates are given."""
    if preset.optimizer != wanted.optimizer:
        preset = preset.changed(learning_rate=_usual_rate(wanted))
    weighted = Architecture((SIDE, SIDE), parse_layers(wanted.layers), classes=2).weighted
    return preset if len(preset.layer_rates) == len(weighted) else preset.changed(layer_rates=())


def _usual_rate(recipe: Recipe) -> float:
    """Plain steps are shorter for a small, noisy batch, and longer for the squared error's gentle slopes."""
    if recipe.optimizer not in _PLAIN_RATES:
        return Recipe.learning_rate
    factor = min(1, math.sqrt((recipe.batch_size or 64) / 64)) * (5 if recipe.loss == "squared" else 1)
    return round(_PLAIN_RATES[recipe.optimizer] * factor, 4)


def _chosen_recipe(
    preset: str | None, recipe: Recipe | PathLike | None, start: Model | None
) -> Recipe | None:
    """None leaves the choice to the data."""
    if preset is not None and recipe is not None:
        raise InputError("A preset is a recipe with a name, so give one or the other.")
    if preset is not None:
        recipe = presets.preset(preset)
    elif recipe is not None and not isinstance(recipe, Recipe):
        recipe = Recipe.read(recipe)
    if start:
        return (recipe or start.recipe).changed(layers=start.layers, loss=start.network.architecture.loss)
    return recipe


def _source(location: PathLike) -> str:
    """Where the data can be found again. Models get handed on, so it does not name the user's home."""
    if location == "mnist":
        return "mnist"
    path, home = Path(location).resolve(), Path.home().resolve()
    return ("~" / path.relative_to(home) if path.is_relative_to(home) else path).as_posix()


def default_preset(dataset: Dataset) -> str:
    return "small" if dataset.ink and len(dataset) < SMALL_SET else "cnn"


def finish(
    run: Run, on_event: Callable[[Progress], object] | None = None, checkpoint: Checkpoint | None = None
) -> None:
    """Train until the run is done, or until Ctrl-C."""
    with _noting_ctrl_c() as pressed:
        for event in run:
            if on_event:
                on_event(event)
            if checkpoint and not run.done and (pressed.is_set() or checkpoint.due):
                checkpoint.save()
            if pressed.is_set():
                break
    if run.done:
        judge(run)


@contextmanager
def _noting_ctrl_c() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a flag, because an exception could leave a step half counted."""
    pressed = threading.Event()
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield pressed
        return

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
