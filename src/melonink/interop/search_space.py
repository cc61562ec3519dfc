"""What a sweep may change in a recipe."""

from dataclasses import replace
from typing import Any

from optuna import Trial

from melonink.engine.layers import Conv, Dense, Dropout, Layer, format_layers, parse_layers
from melonink.engine.optimizer import OPTIMIZERS
from melonink.recipe import Recipe
from melonink.training.planning import usual_rate


def suggest(trial: Trial, base: Recipe) -> Recipe:
    """The search is over a factor of the usual rate, which means the same for every optimizer."""
    optimizer = trial.suggest_categorical("optimizer", OPTIMIZERS)
    rate = usual_rate(base.changed(optimizer=optimizer)) * trial.suggest_float(
        "rate factor", 0.2, 10, log=True
    )
    width = trial.suggest_float("width", 0.5, 2, step=0.5)
    dropout = round(trial.suggest_float("dropout", 0, 0.5, step=0.05), 2)
    hidden = [_widened(layer, width) for layer in _without_last_dropout(base)[0]]
    return base.changed(
        layers=format_layers([*hidden, Dropout(dropout)] if dropout else hidden),
        optimizer=optimizer,
        learning_rate=float(f"{rate:.3g}"),
        augment=round(trial.suggest_float("augment", 0, 2.5, step=0.05), 2),
    )


def unchanged(base: Recipe) -> dict[str, Any]:
    """The choices that give `base` itself. They are tried first, so that a sweep cannot end below it."""
    return {
        "optimizer": base.optimizer,
        "rate factor": base.learning_rate / usual_rate(base),
        "width": 1.0,
        "dropout": _without_last_dropout(base)[1],
        "augment": base.augment,
    }


def _without_last_dropout(recipe: Recipe) -> tuple[list[Layer], float]:
    match parse_layers(recipe.layers):
        case (*layers, Dropout(rate=rate)):
            return layers, rate
        case layers:
            return list(layers), 0.0


def _widened(layer: Layer, factor: float) -> Layer:
    match layer:
        case Dense(units=units):
            return Dense(max(1, round(units * factor)))
        case Conv(channels=channels):
            return replace(layer, channels=max(1, round(channels * factor)))
    return layer
