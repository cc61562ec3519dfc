"""The one description of a training run, shared by the CLI, the studio, the sweeps and the model file."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from melonink.engine.architecture import LOSSES
from melonink.engine.layers import format_layers, parse_layers
from melonink.engine.optimizer import OPTIMIZERS
from melonink.errors import InputError
from melonink.files import PathLike

CHOICES = {
    "loss": LOSSES,
    "optimizer": OPTIMIZERS,
    "schedule": ("constant", "linear", "cosine", "adaptive"),
}

RANGES = {
    "learning_rate": (0, 1e30),
    "layer_rates": (0, 1_000_000),
    "momentum": (0, 0.9999),
    "weight_decay": (0, 1000),
    "batch_size": (0, 1_000_000_000),
    "epochs": (1, 100_000),
    "epoch_size": (0, 10_000_000),
    "warmup": (0, 1),
    "start_range": (-1000, 1000),
    "validation": (0, 0.9),
    "patience": (0, 100_000),
    "augment": (0, 3),
    "generated": (0, 1_000_000),
    "clutter": (0, 1_000_000),
    "seed": (0, 2**63 - 1),
}


@dataclass(frozen=True)
class Recipe:
    """Everything that decides which model comes out of some data. A recipe that exists is valid."""

    layers: str = "dense:64 relu"  # the hidden layers; the output layer is added
    loss: str = "cross-entropy"  # on softmax outputs, or "squared" on sigmoid outputs (5.4)
    optimizer: str = "adam"
    learning_rate: float = 0.001
    layer_rates: tuple[float, ...] = ()  # a factor on the rate for each layer with weights
    momentum: float = 0.9
    bias_momentum: bool = True  # the original program gives momentum to weights only
    weight_decay: float = 0.0
    batch_size: int = 64  # 1 is standard BP; 0 is the whole set, accumulated BP
    epochs: int = 10
    epoch_size: int = 0  # a set with fewer examples is repeated until an epoch has at least this many
    warmup: float = 0.0  # the share of all steps over which the rate rises from zero
    schedule: str = "constant"
    start_range: tuple[float, ...] = ()  # (low, high) of uniform starting weights; empty for He or Glorot
    shuffle: bool = True
    validation: float = 0.0  # the share of each class that is held out and scored after every epoch
    patience: int = 0  # stop after this many epochs with no lower loss, and keep the best; 0 never stops
    augment: float = 0.0  # how strongly pictures are distorted; True is 1
    generated: int = 0  # how many digits to add in styles that MNIST lacks
    clutter: int = 0  # how many non-digits to add; any at all give the model a "not a digit" score
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = _checked(field.name, getattr(self, field.name), field.default)
            object.__setattr__(self, field.name, value)
        object.__setattr__(self, "layers", format_layers(parse_layers(self.layers)))
        if self.learning_rate == 0:
            raise InputError("learning_rate must be above 0, or nothing would be learned.")
        if self.start_range and (len(self.start_range) != 2 or self.start_range[0] > self.start_range[1]):
            raise InputError("start_range must be [low, high], such as [-0.1, 0.1].")

    def changed(self, /, **settings: Any) -> Self:
        """A copy with other settings. None leaves a setting as it is, like an option that was not given."""
        known = [field.name for field in fields(self)]
        if unknown := [name for name in settings if name not in known]:
            raise InputError(f"A recipe has no setting {unknown[0]!r}; it has {', '.join(known)}.")
        return replace(self, **{name: value for name, value in settings.items() if value is not None})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Self:
        return cls().changed(**settings)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """From a TOML file, in whatever encoding the user's editor saved it."""
        from melonink.data.formats.text import decode

        text = str(decode(Path(path).read_bytes(), str(path)))
        try:
            return cls.from_dict(tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not a TOML recipe: {error}.") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _checked(name: str, value: Any, default: object) -> object:
    """`value` as a plain Python value of the same kind as the setting's default, if it is in range."""
    if isinstance(default, tuple):
        if isinstance(value, list | tuple):
            return tuple(_checked(name, item, 0.0) for item in value)
        wanted = "a list of numbers"
    elif isinstance(default, bool):
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    elif isinstance(default, str):
        if isinstance(value, str) and value in CHOICES.get(name, [value]):
            return value
        wanted = f"one of {', '.join(CHOICES[name])}" if name in CHOICES else 'text such as "dense:64 relu"'
    else:
        low, high = RANGES[name]
        whole = isinstance(default, int)
        is_number = isinstance(value, Integral if whole else Real)
        if is_number and low <= value <= high:
            return int(value) if whole else float(value)
        wanted = f"a {'whole number' if whole else 'number'} from {low:,} to {high:,}"
    raise InputError(f"{name} must be {wanted}, not {value!r:.40}.")
