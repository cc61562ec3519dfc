"""What the caller wants from the files."""

from dataclasses import dataclass

from melonink.data.splits import Split


@dataclass(frozen=True)
class Request:
    """The options of `load`, which explains them."""

    split: Split = "train"
    ink: bool | None = None
    labelled: bool = True
    exact: bool = False
    """Leave pictures of 28×28 as they are stored, so that converting a file changes no pixel."""
