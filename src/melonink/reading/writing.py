"""Tell writing from folds, shadows and the desk, by comparing each mark with the page's clearest digits."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from melonink.reading.judge import Guess, Score, judge
from melonink.reading.marks import FAINTEST, Mark, weighted_quantile


@dataclass(frozen=True)
class Hand:
    """The usual measures of this page's digits."""

    height: float
    stroke: float
    contrast: float
    crispness: float
    grain: float


@dataclass(frozen=True)
class Writing:
    marks: list[Mark]
    hand: Hand
    guesses: dict[Mark, Guess]
    """The network's view of each mark that could be a digit by itself."""


def find_writing(marks: list[Mark], shape: tuple[int, ...], score: Score) -> Writing | None:
    """The marks that a pen made on a sheet of this shape, or None if there are none."""
    marks = [mark for mark in marks if mark.contrast > 2 * FAINTEST]
    guesses = {guess.mark: guess for guess in judge([mark for mark in marks if _has_shape(mark)], score)}
    if not guesses:
        return None
    hand = _usual_hand(list(guesses.values()), shape)
    marks = [mark for mark in marks if _is_written(mark, guesses.get(mark), hand, shape)]
    return Writing(_without_frames(marks, hand), hand, guesses) if marks else None


def _has_shape(mark: Mark) -> bool:
    return mark.height >= max(8, 2 * mark.stroke)


def _at_edge(mark: Mark, shape: tuple[int, ...]) -> bool:
    return min(mark.top, mark.left, shape[0] - mark.bottom, shape[1] - mark.right) <= 0


def _usual_hand(guesses: list[Guess], shape: tuple[int, ...]) -> Hand:
    """Medians in which a mark counts for more the darker, crisper and more clearly a digit it is."""
    marks = [guess.mark for guess in guesses]
    weights = [
        (guess.confidence + 0.02)
        * (mark.contrast * mark.crispness) ** 2
        * min(mark.height / mark.stroke, 10) ** 2
        * mark.height
        * (0.1 if mark.is_bare_stroke else 1)
        * (0.1 if _at_edge(mark, shape) else 1)
        for guess, mark in zip(guesses, marks, strict=True)
    ]
    measures = np.array([(m.height, m.stroke, m.contrast, m.crispness, m.grain) for m in marks])
    return Hand(*(weighted_quantile(values, weights) for values in measures.T))


def _is_written(mark: Mark, guess: Guess | None, hand: Hand, shape: tuple[int, ...]) -> bool:
    """Made with the same pen on the same paper, or else so clearly a digit that it may be in another pen."""
    contrast, height = mark.contrast / hand.contrast, mark.height / hand.height
    if mark.crispness < 0.55 * hand.crispness or mark.size < 0.7 * hand.stroke:
        return False
    if _at_edge(mark, shape) and height < 0.6 and hand.height < 0.7 * shape[0]:
        return False  # cut off; on a tight crop it may be a piece of a digit
    if guess and guess.confidence > 0.9 and not mark.is_bare_stroke and mark.height > 5 * mark.stroke:
        return contrast > 0.25 and mark.grain < hand.grain + 0.2
    return (
        contrast > 0.5 and mark.grain < hand.grain + 0.15 and mark.stroke < 2.5 * hand.stroke and height < 3
    )


def _without_frames(marks: list[Mark], hand: Hand) -> list[Mark]:
    """Without the boxes and rings around other writing."""
    corners = np.array([(mark.left, mark.top, -mark.right, -mark.bottom) for mark in marks])
    heights = np.array([mark.height for mark in marks])

    def is_frame(index: int) -> bool:
        mark = marks[index]
        large = heights > 0.3 * min(mark.height, 2 * hand.height)
        return any(
            ndimage.binary_fill_holes(mark.ink)[int(marks[i].y) - mark.top, int(marks[i].x) - mark.left]
            for i in np.flatnonzero(large & (corners > corners[index]).all(axis=1))
        )

    return [mark for index, mark in enumerate(marks) if not (_has_shape(mark) and is_frame(index))]
