"""What a model remembers of its training: one record an epoch."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from melonink import display


@dataclass(frozen=True)
class Epoch:
    """The figures of one pass. It holds no clock time, so that a seed gives the same file every time."""

    number: int  # from 1, counting on through continued runs
    rate: float  # the learning rate of the last step
    loss: float  # the mean over the examples as they were trained on, with dropout and distortions
    accuracy: float
    validation_loss: float | None = None
    validation_accuracy: float | None = None

    @property
    def watched_loss(self) -> float:
        """The loss that early stopping goes by."""
        return self.loss if self.validation_loss is None else self.validation_loss

    def __str__(self) -> str:
        text = f"epoch {self.number}: loss {self.loss:.4f}, accuracy {self.accuracy:.2%}"
        if self.validation_loss is None:
            return text
        return f"{text}; validation loss {self.validation_loss:.4f}, accuracy {self.validation_accuracy:.2%}"


class History(tuple[Epoch, ...]):
    """The epochs in order."""

    def to_list(self) -> list[dict[str, Any]]:
        """Rows for JSON or `pandas.DataFrame`."""
        return [asdict(epoch) for epoch in self]

    @classmethod
    def from_list(cls, rows: list[dict[str, Any]]) -> Self:
        """Raises TypeError, ValueError or KeyError unless the rows are as `to_list` writes them."""
        return cls(_epoch(row) for row in rows)

    def __repr__(self) -> str:
        return f"<History up to {self[-1]}>" if self else "<History of no epochs>"

    def _repr_html_(self) -> str:
        def chart(figure: str) -> str:
            held_out = [getattr(epoch, f"validation_{figure}") for epoch in self]
            training = [getattr(epoch, figure) for epoch in self]
            return display.curves(
                figure, {"training": training, "validation": [] if None in held_out else held_out}
            )

        return display.card(f"Epochs of training: {len(self)}", chart("loss"), chart("accuracy"))


def _epoch(row: dict[str, Any]) -> Epoch:
    names = ["rate", "loss", "accuracy"]
    if row["validation_loss"] is not None:
        names += ["validation_loss", "validation_accuracy"]
    figures = {name: float(row[name]) for name in names}
    if not all(0 <= figure < 1e300 for figure in figures.values()) or not 0 < int(row["number"]) < 2**31:
        raise ValueError("a figure of the history is out of range")
    return Epoch(int(row["number"]), **figures)
