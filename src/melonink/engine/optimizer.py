"""How a gradient becomes a step. The arithmetic is in `kernels.optimizers`."""

from dataclasses import dataclass

from melonink.errors import InputError

OPTIMIZERS = ("sgd", "momentum", "rmsprop", "adam")


@dataclass(frozen=True)
class Optimizer:
    name: str = "adam"
    momentum: float = 0.9
    """The share of the last step that the "momentum" optimizer repeats."""
    weight_decay: float = 0.0
    """Each step also takes learning rate × decay × weight off each weight, as the book's 5.17 asks."""
    layer_rates: tuple[float, ...] = ()
    """A multiplier of the learning rate for each dense or convolutional layer, the output included."""
    bias_momentum: bool = True

    def __post_init__(self) -> None:
        if self.name not in OPTIMIZERS:
            raise InputError(f"The optimizer {self.name!r} is unknown: use {', '.join(OPTIMIZERS)}.")
