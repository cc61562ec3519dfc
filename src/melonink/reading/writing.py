"""Tell writing from folds, shadows and the desk, by comparing each mark with the page's clearest digits."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from melonink.ink.form import Picture
from melonink.ink.marks import FAINTEST, Mark, boxes, weighted_quantile
from melonink.reading.judge import Guess, Judge

# How strange a mark may be: anywhere, beside other writing, and if it is clearly a digit in another pen.
_ALONE, _IN_COMPANY, _CLEAR = 0.6, 1.5, 3.5
_CROWD = 600  # marks
_INWARD = (1, 1, -1, -1)  # the direction of each edge of a box


@dataclass(frozen=True)
class Hand:
    """The usual measures of this page's digits."""

    height: float
    stroke: float
    contrast: float
    crispness: float
    grain: float
    light: float


def find_writing(marks: list[Mark], paper: Picture, judge: Judge) -> tuple[list[Mark], float]:
    """The marks that a pen made on this paper, and the usual height of its digits."""
    marks = [mark for mark in marks if mark.contrast > 2 * FAINTEST]
    guesses = judge([mark for mark in marks if mark.height >= max(8, 2 * mark.stroke)])
    frames, brightest = _frames(guesses), int(paper.max())
    models = [
        guess for guess in guesses if guess.mark not in frames and _looks_like_ink(guess, paper, brightest)
    ]
    if not models:
        return [], 0
    hand = _usual_hand(models, paper)
    strangeness = {
        m: _strangeness(m, hand, paper) for m in marks if m.size > hand.stroke / 2 and m not in frames
    }
    clear = set(filter(judge.is_clear, strangeness))
    written = [
        mark for mark, strange in strangeness.items() if strange < (_CLEAR if mark in clear else _ALONE)
    ]
    doubtful = [mark for mark, strange in strangeness.items() if strange < _IN_COMPANY]
    if len(guesses) > max(_CROWD, 5 * len(clear)):
        # Fine print or speckled stone. Trying every cut and join there would only invent digits.
        sure = {guess.mark: guess.label for guess in guesses if guess.confidence > 0.99}
        letters = boxes([guess.mark for guess in guesses if guess.mark not in sure])
        written = [m for m in sure if m in clear and strangeness[m] < _ALONE]
        written = [mark for mark in written if (_gaps(mark, letters).max(axis=0) > mark.height / 2).all()]
        doubtful = [mark for mark in doubtful if sure.get(mark) == "1" or mark.height < 0.4 * hand.height]
    return written + _in_company(doubtful, written), hand.height


def _looks_like_ink(guess: Guess, paper: Picture, brightest: int) -> bool:
    """With nothing to compare it to. Without this, a bare sheet's darkest fold would be its handwriting."""
    mark = guess.mark
    on_sheet = mark.light(paper) > 0.4 * brightest and not mark.is_cut_off(paper)
    if guess.is_clear:
        return mark.grain < 0.2 and (on_sheet or mark.contrast > 8 * FAINTEST)
    sizable = mark.size > max(paper.shape) / 50
    return on_sheet and sizable and mark.grain < 0.12 and mark.contrast > 4 * FAINTEST


def _usual_hand(guesses: list[Guess], paper: Picture) -> Hand:
    """Medians in which a mark counts for more the darker, crisper and more clearly a digit it is."""
    marks = [guess.mark for guess in guesses]
    measures = np.array(
        [(m.height, m.stroke, m.contrast, m.crispness, m.grain, m.light(paper)) for m in marks]
    )
    height, stroke, contrast, crispness, _, light = measures.T
    weights = (contrast * crispness * np.minimum(height / stroke, 10)) ** 2 * height * light
    weights *= [(guess.confidence + 0.02) * (0.1 if guess.mark.is_bare_stroke else 1) for guess in guesses]
    return Hand(*(weighted_quantile(values, weights) for values in measures.T))


def _strangeness(mark: Mark, hand: Hand, paper: Picture) -> float:
    """A sum of squares, to which a mark adds 1 by being half as dark, half as crisp, and so on."""
    ratios = (
        (hand.contrast / mark.contrast, 2),
        (hand.crispness / mark.crispness, 2),
        (hand.light / mark.light(paper), 3),
        (mark.stroke / hand.stroke, 3),
        (mark.height / hand.height, 2.5 if mark.is_bare_stroke else 5),
    )
    strangeness = sum(max(0, math.log(ratio, unit)) ** 2 for ratio, unit in ratios)
    if mark.is_cut_off(paper):
        strangeness += _ALONE if mark.height > 0.6 * hand.height else _CLEAR
    return strangeness + (max(0, mark.grain - hand.grain) / 0.15) ** 2


def _in_company(candidates: list[Mark], written: list[Mark]) -> list[Mark]:
    """Those that stand in a row with written marks of their size, or all but touch one."""
    known, places = set(written), boxes(written)
    heights = places[:, 3] - places[:, 1]

    def has_company(mark: Mark) -> bool:
        across, down = _gaps(mark, places) / heights
        alike = (abs(np.log(heights / mark.height)) < 0.5) & (down < -0.3) & (across < 2)
        return bool((alike | (np.maximum(across, down) < 0.15)).any())

    return [mark for mark in candidates if mark not in known and has_company(mark)]


def _gaps(mark: Mark, places: NDArray[np.intp]) -> NDArray[np.intp]:
    """`Mark.gaps` to many boxes at once, as (2, n)."""
    left, top, right, bottom = places.T
    return np.maximum((left - mark.right, top - mark.bottom), (mark.left - right, mark.top - bottom))


def _frames(guesses: list[Guess]) -> set[Mark]:
    """The boxes and rings around digits."""
    digits = [guess for guess in guesses if guess.confidence > 0.5]
    inward = boxes([guess.mark for guess in digits]) * _INWARD

    def is_frame(mark: Mark) -> bool:
        inner = [
            guess.mark
            for guess in (digits[i] for i in np.flatnonzero((inward > boxes([mark]) * _INWARD).all(axis=1)))
            if guess.mark.contrast > 0.5 * mark.contrast
            and (guess.mark.height > 0.3 * mark.height or (guess.is_clear and guess.label != "0"))
        ]
        filled = scipy.ndimage.binary_fill_holes(mark.ink) if inner else mark.ink
        return any(filled[int(other.y) - mark.top, int(other.x) - mark.left] for other in inner)

    return {guess.mark for guess in guesses if is_frame(guess.mark)}
