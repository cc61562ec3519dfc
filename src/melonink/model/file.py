"""A model as one safetensors file. docs/model-format.md describes it.

Such a file is untrusted input. Nothing in it is executed, its shapes are checked against its layers because
kernels check no bounds, and whatever is wrong with it becomes one sentence.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy

from melonink.engine.architecture import Architecture
from melonink.engine.layers import parse_layers
from melonink.engine.network import Network
from melonink.errors import InputError
from melonink.model.history import History
from melonink.recipe import Recipe

if TYPE_CHECKING:
    from melonink.model import Model

FORMAT_VERSION = 1


def encode(model: "Model") -> bytes:
    architecture = model.network.architecture
    description = {
        "format_version": FORMAT_VERSION,
        "layers": model.layers,
        "loss": architecture.loss,
        "rejects": architecture.rejects,
        "classes": model.classes,
        "input_shape": architecture.input_shape,
        "ink": model.ink,
        "recipe": model.recipe.to_dict(),
        "history": model.history.to_list(),
        "data": model.data,
    }
    # One key, because safetensors writes several in random order, and equal models should be equal files.
    return safetensors.numpy.save(dict(model.network.tensors), {"melonink": json.dumps(description)})


def decode(content: bytes) -> dict[str, Any]:
    """The fields of a `Model`. Call it within `blamed_on`, since damage can raise nearly anything."""
    tensors = safetensors.numpy.load(content)
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    description = json.loads(header["__metadata__"]["melonink"])
    if description["format_version"] != FORMAT_VERSION:
        raise InputError(f"It has format version {int(description['format_version'])}; upgrade melonink.")
    if any(tensor.dtype != np.float32 for tensor in tensors.values()):
        raise InputError("Its tensors must all be float32.")
    match description:
        case {
            "layers": str(layers),
            "loss": str(loss),
            "rejects": bool(rejects),
            "classes": list(classes),
            "input_shape": [int()] | [int(), int()] as shape,
            "ink": bool(ink),
            "recipe": dict(recipe),
            "history": list(history),
            "data": list(data),
        } if all(isinstance(text, str) for text in classes + data):
            sides = tuple(map(int, shape))
            architecture = Architecture(sides, parse_layers(layers), len(classes), loss, rejects)
            return {
                "network": Network(architecture, tensors),
                "classes": tuple(classes),
                "ink": ink,
                "recipe": Recipe.from_dict(recipe),
                "history": History.from_list(history),
                "data": tuple(data),
            }
    raise TypeError("an entry is missing or of the wrong type")


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Whatever goes wrong within becomes one sentence about the file `name`."""
    try:
        yield
    except InputError as error:
        reason = str(error)
        raise InputError(f"{name} cannot be used as a model: {reason[0].lower()}{reason[1:]}") from None
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{name} is damaged or is not a melonink model; copy it again.") from error
