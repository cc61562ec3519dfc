"""A reading, drawn over its picture."""

from PIL import Image, ImageDraw, ImageFont

from melonink.ink.form import Picture
from melonink.reading.result import Reading

_SURE, _DOUBTFUL, _IGNORED = "#1d6f47", "#c25e00", "#808080"
_LEAST_SIDE = 800  # a smaller picture is enlarged, to leave room for the labels


def annotated(picture: Picture, reading: Reading) -> Image.Image:
    """Digits boxed in green, doubtful ones in orange with a question mark, and ignored marks in gray."""
    image = Image.fromarray(picture).convert("RGB")
    zoom = max(1, _LEAST_SIDE // max(image.size))
    image = image.resize((zoom * image.width, zoom * image.height))
    pen, width = ImageDraw.Draw(image), max(image.size) // 800 + 1
    labelled = [(box, _IGNORED, "") for box in reading.ignored]
    for digit in reading.digits:
        label = digit.before.strip() + digit.label
        labelled.append((digit.box, *((_DOUBTFUL, label + "?") if digit.doubtful else (_SURE, label))))
    for box, color, label in labelled:
        x, y, across, down = (zoom * value for value in box)
        pen.rectangle((x - width, y - width, x + across + width, y + down + width), None, color, width)
        size = min(max(12, down // 3), 30 * width)
        place, font = (x, max(size, y - 2 * width)), ImageFont.load_default(size)
        pen.text(place, label, color, font, "ls", stroke_width=size // 12, stroke_fill="white")
    return image
