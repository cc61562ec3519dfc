"""From a network's scores to an answer."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from melonink import display
from melonink.engine.network import Scores
from melonink.errors import InputError

_REJECTED_ABOVE = 0.5  # "not a digit" is then likelier than all the classes together
_SURE = 0.9


@dataclass(slots=True, eq=False, repr=False)
class Recognition:
    """What a model makes of one picture."""

    label: str | None  # the likeliest class, or None for "not a digit"
    confidence: float  # the probability of the label, and 0 when there is none
    rejection: float  # the probability that it is none of the classes; 1 for a blank
    probabilities: NDArray[np.float32]  # one for each of `classes`; they sum to 1
    image: NDArray[np.uint8]  # the 28×28 picture that the network saw
    classes: tuple[str, ...]
    several: bool = False  # the picture holds more than one digit, which is a job for `Model.read`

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
        shares = dict(zip(self.classes, self.probabilities.tolist(), strict=True))
        return display.card(str(self), display.pictures([self.image], ["as seen"], 112), display.bars(shares))


def recognitions(images: NDArray[np.uint8], scores: Scores, classes: tuple[str, ...]) -> list[Recognition]:
    """The answer for each image. Even a network with no score for "not a digit" refuses a blank."""
    probabilities = scores.probabilities
    if np.isnan(probabilities).any():
        raise InputError("The model's weights are so large that its sums overflow; train it anew.")
    blank = images.min(axis=(1, 2)) == images.max(axis=(1, 2))
    rejections = np.where(blank, 1.0, scores.rejection)
    accepted = rejections <= _REJECTED_ABOVE
    labels = np.where(accepted, np.array(classes, object)[probabilities.argmax(axis=1)], np.array(None))
    confidences = np.where(accepted, probabilities.max(axis=1), 0)
    columns = labels.tolist(), confidences.tolist(), rejections.tolist(), probabilities, images
    return list(map(Recognition, *columns, repeat(classes)))
