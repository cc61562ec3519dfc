"""From a network's scores to an answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Above this, "not a digit" is likelier than all the classes together.
REJECTED_ABOVE = 0.5
_SURE = 0.9


@dataclass(frozen=True, eq=False, repr=False)
class Recognition:
    """What a model makes of one picture."""

    classes: tuple[str, ...]
    probabilities: NDArray[np.float32]  # one for each class; they sum to 1
    rejection: float  # the probability that it is none of the classes; 1 for a blank
    image: NDArray[np.uint8]  # the 28×28 picture that the network saw
    several: bool = False  # the picture holds more than one digit, which is a job for `Model.read`

    @property
    def label(self) -> str | None:
        """The likeliest class, or None for "not a digit"."""
        if self.several or self.rejection > REJECTED_ABOVE:
            return None
        return self.classes[self.probabilities.argmax()]

    @property
    def confidence(self) -> float:
        """The probability of the label, and 0 when there is none."""
        return 0.0 if self.label is None else self.probabilities.item(self.probabilities.argmax())

    @property
    def runner_up(self) -> str | None:
        """The second likeliest class, when there is a label."""
        if self.label is None:
            return None
        return self.classes[int(np.argsort(-self.probabilities, kind="stable")[1])]

    def __str__(self) -> str:
        if self.label is None:
            return "several digits" if self.several else "not a digit"
        doubt = f", or else {self.runner_up}" if self.confidence < _SURE else ""
        return f"{self.label} ({self.confidence:.1%}{doubt})"

    def __repr__(self) -> str:
        return f"<Recognition: {self}>"

    def _repr_html_(self) -> str:
        from melonink import display

        shares = dict(zip(self.classes, self.probabilities.tolist(), strict=True))
        return display.card(str(self), display.pictures([self.image], ["as seen"], 112), display.bars(shares))
