"""The network that a run starts from: random weights, or those of a model to continue."""

import numpy as np

from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.model import Model
from melonink.recipe import Recipe
from melonink.training.examples import Examples
from melonink.training.feed import random_stream


def first_network(examples: Examples, recipe: Recipe, start: Model | None) -> Network:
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
