"""The strokes of the one digit on a photo, without its shadows, ruled lines and desk."""

import math

from PIL import Image

from melonink.ink.form import Picture
from melonink.ink.marks import FAINTEST, Mark, find_marks, join, likeliest_marks, painted
from melonink.ink.paper import bare_paper, darkness, odds_of_light_ink, with_dark_ink
from melonink.ink.rules import erase_rules, find_rules

_MOST_PARTS = 30


def pen_strokes(picture: Picture) -> Picture | None:
    """Light on black. None for a close-up, whose strokes are as wide as shadows or as long as rules."""
    image = Image.fromarray(picture)
    gray = with_dark_ink(image, odds_of_light_ink(image) > 1)
    side = math.sqrt(gray.size)
    samples = likeliest_marks(gray, side / 8) + likeliest_marks(gray, side / 60)
    if not samples:
        return None
    pen = max(samples, key=lambda mark: mark.prominence * mark.size).stroke
    paper = bare_paper(gray, round(2 * pen + 2))
    dark = darkness(gray, paper)
    level = find_rules(dark, 0.96 * gray.shape[1], level=True)
    upright = find_rules(dark, 0.96 * gray.shape[0], level=False)
    marks = find_marks(erase_rules(dark, level, upright, pen), pen, least=2)
    # The others are the grain of the desk, or noise in the dark.
    marks = [
        mark for mark in marks if mark.grain < 0.3 and mark.contrast * mark.light(paper) > 255 * FAINTEST
    ]
    if not marks:
        return None
    main = max(marks, key=lambda mark: _merit(mark, paper))
    largest = max(marks, key=lambda mark: mark.area * (mark.contrast * mark.light(paper)) ** 2)
    # Beside a digit this large, what ran from edge to edge was no rule but one of its strokes.
    is_tight = (level.any() or upright.any()) and largest.size > 0.75 * min(gray.shape)
    if is_tight or main.size < max(8, 4 * main.stroke):
        return None
    parts = [main]
    for mark in sorted(marks, key=lambda mark: max(mark.gaps(main)))[:_MOST_PARTS]:
        if _goes_with(mark, main, paper) and max(mark.gaps(digit := join(parts))) < digit.size / 2:
            parts.append(mark)
    return painted(parts, gray.shape)


def _merit(mark: Mark, paper: Picture) -> float:
    """High for a tall, slender mark in dark and crisp ink, on bright paper and away from the edge."""
    ink = mark.contrast * mark.crispness * mark.light(paper)
    return ink**2 * mark.height * min(mark.size / mark.stroke, 12) / (5 if mark.is_cut_off(paper) else 1)


def _goes_with(mark: Mark, main: Mark, paper: Picture) -> bool:
    """By the same pen and on the same paper."""
    alike = (
        min(mark.contrast / main.contrast, mark.crispness / main.crispness, mark.stroke / main.stroke) > 0.5
    )
    return alike and mark.light(paper) > main.light(paper) / 2 and not mark.is_cut_off(paper)
