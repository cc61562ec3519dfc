"""Points, commas and minus signs. Shape and place tell them, not the network."""

from melonink.ink.marks import Mark
from melonink.reading.lines import Line


def sign_of(mark: Mark, line: Line) -> str | None:
    """The sign that a small mark is, if it stands clear of the digits, where that sign belongs."""
    height, pen = line.height_at(mark.x), min(line.near(mark.x, 2), key=lambda body: body.stroke)
    top, middle, bottom = (line.depth(mark.x, y) for y in (mark.top, mark.y, mark.bottom))
    is_long = mark.width > max(1.7 * mark.height, 0.2 * height)
    least_area = min(0.6 * pen.stroke**2, (0.06 * height) ** 2)
    is_speck = mark.area < least_area or mark.contrast < 0.6 * pen.contrast
    if (is_speck and not is_long) or any(_is_part_of(mark, body) for body in line.near(mark.x, 1)):
        return None
    if is_long or (mark.width > 1.2 * mark.height and middle < 0.75):  # a point would lie lower
        fits = 0.25 < middle < 0.85 and mark.height < 0.35 * height and mark.width < 1.5 * height
        return "-" if fits and not _is_doubled(mark, line) else None
    if not 0.5 < top < 1.1 or mark.width > 0.4 * height:
        return None
    is_upright = mark.height > max(1.4 * mark.width, 0.2 * height)
    if bottom > 1 and (is_upright or mark.length > 0.3 * height > 3 * mark.stroke):
        return ","
    return "." if mark.size < 0.35 * height else None


def _is_part_of(mark: Mark, body: Mark) -> bool:
    """Whether a mark all but touches a digit or lies in its middle columns; the point of 7.5 does not."""
    margin = round(0.08 * body.height)
    rows = slice(max(0, mark.top - margin - body.top), max(0, mark.bottom + margin - body.top))
    columns = slice(max(0, mark.left - margin - body.left), max(0, mark.right + margin - body.left))
    return abs(mark.x - body.x) < 0.25 * body.width or bool(body.ink[rows, columns].any())


def _is_doubled(dash: Mark, line: Line) -> bool:
    """As in =."""
    others = (mark for mark in line.crumbs if mark is not dash)
    return any(mark.width > dash.width / 2 > abs(mark.x - dash.x) for mark in others)
