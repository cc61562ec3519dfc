"""Join the top and the bottom of a digit that a dry pen or an erased rule has parted.

Pieces side by side are left to `choice`. Those above each other would start lines of their own.
"""

import numpy as np

from melonink.ink.marks import Mark, boxes, join
from melonink.reading.judge import Judge


def mended(marks: list[Mark], height: float, judge: Judge) -> list[Mark]:
    """Stacks of marks become one where they have a digit's size and the network takes them for one."""
    parts = [mark for mark in marks if mark.size > 0.25 * height and mark.height < 0.85 * height]
    left, top, right, bottom = boxes(parts).T
    stacks: dict[Mark, tuple[Mark, ...]] = {mark: (mark,) for mark in parts}
    for mark in parts:
        shared = np.minimum(right, mark.right) - np.maximum(left, mark.left)
        gap = np.maximum(top - mark.bottom, mark.top - bottom)
        stacked = (shared > 0.4 * np.minimum(right - left, mark.width)) & (gap < 0.15 * height)
        for index in np.flatnonzero(stacked):
            stack = tuple(dict.fromkeys(stacks[mark] + stacks[parts[index]]))
            if len(stack) <= 4 and max(m.bottom for m in stack) - min(m.top for m in stack) < 1.3 * height:
                stacks.update(dict.fromkeys(stack, stack))

    wholes = {join(stack): stack for stack in dict.fromkeys(stacks.values()) if len(stack) > 1}
    digits = [guess.mark for guess in judge(list(wholes)) if guess.confidence > 0.8]
    used = {part for digit in digits for part in wholes[digit]}
    return [mark for mark in marks if mark not in used] + digits
