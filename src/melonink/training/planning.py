"""From a caller's options to a run: choose the recipe, override its settings, and load the data."""

import math
import os
from pathlib import Path
from typing import Any

from melonink import data as datasets
from melonink import presets
from melonink.data import Dataset
from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.errors import InputError
from melonink.files import PathLike, expanded
from melonink.ink.form import SIDE
from melonink.model import Model, load
from melonink.recipe import Recipe
from melonink.training.run import Run

SMALL_SET = 20_000  # below this many drawings, distorting them gains more than it costs


def plan(
    *data: PathLike | Dataset,
    preset: str | None = None,
    recipe: Recipe | PathLike | None = None,
    start: Model | PathLike | None = None,
    ink: bool | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Run:
    """The run before its first step. `settings` override that part of the preset or recipe."""
    start = None if start is None else load(start)
    base = _chosen_recipe(preset, recipe, start)
    # A wrong setting, or a network that cannot be built, should not wait for the data.
    _architecture((base or Recipe()).changed(**settings))

    data = data or ("mnist",)
    dataset = datasets.load(*data, split="train", ink=start.ink if start and ink is None else ink)
    sources = [_source(part) for part in data if not isinstance(part, Dataset)]

    base = base or presets.preset(default_preset(dataset))
    if settings.get("augment") is True and base.augment:
        del settings["augment"]  # the recipe knows how strongly
    if recipe is None:
        base = _refitted(base, base.changed(**settings))
    return Run(dataset, base.changed(**settings), start, threads, sources=sources)


def default_preset(dataset: Dataset) -> str:
    return "small" if dataset.ink and len(dataset) < SMALL_SET else "cnn"


def usual_rate(recipe: Recipe) -> float:
    """A learning rate that suits the recipe's optimizer. Adam and RMSProp scale each step themselves.

    Plain steps are shorter for a small, noisy batch, and longer for the squared error's gentle slopes.
    """
    if recipe.optimizer not in ("sgd", "momentum"):
        return Recipe.learning_rate
    rate = 0.1 if recipe.optimizer == "sgd" else 0.02
    for_batch = min(1, math.sqrt((recipe.batch_size or 64) / 64))
    for_loss = 5 if recipe.loss == "squared" else 1
    return round(rate * for_batch * for_loss, 4)


def _chosen_recipe(
    preset: str | None, recipe: Recipe | PathLike | None, start: Model | None
) -> Recipe | None:
    """None leaves the choice to the data."""
    if preset is not None and recipe is not None:
        raise InputError("A preset is a recipe with a name, so give one or the other.")
    if not isinstance(recipe, Recipe | str | os.PathLike | None):
        raise InputError("recipe must be a Recipe or a TOML file; give single settings as keywords.")
    if preset is not None:
        recipe = presets.preset(preset)
    elif isinstance(recipe, str | os.PathLike):
        recipe = Recipe.read(recipe)
    if start:
        return (recipe or start.recipe).changed(layers=start.layers, loss=start.network.architecture.loss)
    return recipe


def _refitted(preset: Recipe, wanted: Recipe) -> Recipe:
    """A preset's rates suit its own optimizer and layers. Others get usual ones, unless rates are given."""
    if preset.optimizer != wanted.optimizer:
        preset = preset.changed(learning_rate=usual_rate(wanted))
    if preset.layer_rates and len(preset.layer_rates) != len(_architecture(wanted).weighted):
        preset = preset.changed(layer_rates=())
    return preset


def _architecture(recipe: Recipe) -> Architecture:
    return Architecture((SIDE, SIDE), parse_layers(recipe.layers), classes=2)


def _source(location: PathLike) -> str:
    """Where the data can be found again. Models get handed on, so it does not name the user's home."""
    if location == "mnist":
        return "mnist"
    path, home = expanded(location).resolve(), Path.home().resolve()
    return ("~" / path.relative_to(home) if path.is_relative_to(home) else path).as_posix()
