"""What stands between digits: points, commas and minus signs. Shape and place tell them, not the network."""

from melonink.ink.marks import Mark
from melonink.reading.lines import Line


def sign_of(mark: Mark, line: Line) -> str | None:
    """The sign that a small mark is, if it stands clear of the digits, where that sign belongs."""
    height = line.height_at(mark.x)
    top, middle, bottom = (line.depth(mark.x, y) for y in (mark.top, mark.y, mark.bottom))
    if any(_is_part_of(mark, body) for body in line.near(mark.x, 1)):
        return None
    if mark.width > max(1.7 * mark.height, 0.2 * height) and mark.height < 0.35 * height:
        doubled = any(
            other is not mark and other.width > mark.width / 2 and abs(other.x - mark.x) < mark.width / 2
            for other in line.crumbs
        )  # as in =
        return "-" if 0.25 < middle < 0.85 and mark.width < 1.5 * height and not doubled else None
    if middle < 0.65 or not 0.5 < top < 1.1 or mark.width > 0.4 * height:
        return None
    pen = min(line.near(mark.x, 2), key=lambda body: body.stroke)
    if (
        mark.area < min(0.6 * pen.stroke**2, (0.06 * height) ** 2) or mark.contrast < 0.6 * pen.contrast
    ):  # a speck in the paper
        return None
    has_tail = (
        mark.height > max(1.4 * mark.width, 0.2 * height) or mark.length > 0.3 * height > 3 * mark.stroke
    )
    return "," if has_tail and bottom > 1 else "." if mark.size < 0.35 * height else None


def _is_part_of(mark: Mark, body: Mark) -> bool:
    """Whether a mark all but touches a digit or lies in its middle columns; the point of 7.5 does not."""
    margin = round(0.08 * body.height)
    rows = slice(max(0, mark.top - margin - body.top), max(0, mark.bottom + margin - body.top))
    columns = slice(max(0, mark.left - margin - body.left), max(0, mark.right + margin - body.left))
    return abs(mark.x - body.x) < 0.25 * body.width or bool(body.ink[rows, columns].any())


def separators(digits: list[Mark], spaces: list[bool], signs: dict[Mark, str], line: Line) -> list[str]:
    """The text that comes before each digit of a line."""
    texts = []
    for previous, digit, apart in zip([None, *digits], digits, [True, *spaces], strict=False):
        height = line.height_at(digit.x)
        between = [mark for mark in signs if (previous.x if previous else -1) < mark.x < digit.x]
        dash = max((mark for mark in between if signs[mark] == "-"), key=lambda m: m.x, default=None)
        points = (mark for mark in between if signs[mark] != "-" and mark.x > (dash.x if dash else -1))
        point = max(points, key=lambda mark: mark.area, default=None)
        lead = [mark for mark in (dash, point) if mark]
        after = (digit.left - lead[-1].right) / height if lead else 0
        if lead and previous:
            before = (lead[0].left - previous.right) / height
            if not dash and after > max(0.7, 2 * before):  # "1, 2" is a list
                texts.append(signs[lead[0]] + " ")
                continue
            apart = before > max(0.7, 2 * after) or after > 1.5
        if apart:  # a number may start with a minus or a point that is close to it, but never with a comma
            lead = [mark for mark in lead if after < {"-": 1.2, ".": 0.5, ",": -9}[signs[mark]]]
        texts.append(" " * (apart and previous is not None) + "".join(signs[mark] for mark in lead))
    return texts
