"""Arrays with a description, as one safetensors file: the container of models and checkpoints.

Such a file is untrusted input. Nothing in it is executed, and whatever is wrong with it becomes one sentence.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from melonink.errors import InputError

FORMAT_VERSION = 1


def pack(tensors: Mapping[str, NDArray[Any]], description: Mapping[str, Any]) -> bytes:
    # One key, because safetensors writes several in random order, and equal models should be equal files.
    metadata = {"melonink": json.dumps({"format_version": FORMAT_VERSION, **description})}
    return safetensors.numpy.save(
        {name: np.require(a, requirements="C") for name, a in tensors.items()}, metadata
    )


@contextmanager
def unpacked(
    content: bytes, name: str, kind: str
) -> Iterator[tuple[dict[str, NDArray[Any]], dict[str, Any]]]:
    """The arrays and the description. An entry that the block finds missing or odd counts as damage too."""
    try:
        tensors = safetensors.numpy.load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        description = json.loads(header["__metadata__"]["melonink"])
        if description["format_version"] != FORMAT_VERSION:
            raise InputError(f"It has format version {int(description['format_version'])}; upgrade melonink.")
        yield tensors, description
    except InputError as error:
        raise InputError(
            f"{name} cannot be used as a {kind}: {str(error)[0].lower()}{str(error)[1:]}"
        ) from None
    except (
        safetensors.SafetensorError,
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{name} is damaged or is not a melonink {kind}; copy it again, or train anew."
        ) from error
