"""`melonink read`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from melonink.cli import options, terminal
from melonink.errors import InputError

if TYPE_CHECKING:
    from melonink.reading import Reading

_MOST_NAMED = 5


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures, or folders of them.")],
    model_path: options.ModelPath = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a copy of each picture there, with boxes.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Read every handwritten number on photos, scans and drawings.

    A file that cannot be read is reported, the others are answered, and the exit status is 1.
    """
    from melonink import data, display, files
    from melonink.data.names import has_picture_suffix
    from melonink.ink.decode import open_picture
    from melonink.model import load
    from melonink.reading.pictures import annotated

    def pictures_in(folder: str) -> list[str]:
        return list(filter(has_picture_suffix, data.files_in(folder)))

    model = load(model_path)
    if annotate:
        files.check_writable(annotate / "new")
    sources = [source for image in images for source in pictures_in(image) or [image]]

    def read_one(source: str) -> tuple["Reading", bytes]:
        if Path(source).is_dir():
            raise InputError(f"{source} holds no pictures; name a folder of PNG or JPEG files.")
        picture = open_picture(source)
        reading = model.read(picture)
        return reading, display.encoded(annotated(picture, reading), "jpeg", quality=88) if annotate else b""

    for source, (reading, copy) in terminal.answers(read_one, sources, "Reading"):
        if as_json:
            terminal.say_json({"source": source, **reading.to_dict()})
        else:
            terminal.say(f"{source}:\n{reading.text}\n" if sources != images[:1] else reading.text)
            terminal.note(*(f"{source}: {remark}" for remark in _remarks(reading)))
        if annotate:
            files.create_new(annotate, Path(source).stem, ".jpg", copy)


def _remarks(reading: "Reading") -> Iterator[str]:
    """What the text alone does not show."""
    doubts = [
        f"digit {place} of line {row} ({digit.label}, {digit.confidence:.0%})"
        for row, line in enumerate(reading.lines, 1)
        for place, digit in enumerate(line, 1)
        if digit.doubtful
    ]
    if doubts:
        more = f" and {len(doubts) - _MOST_NAMED} more" * (len(doubts) > _MOST_NAMED)
        yield f"doubtful: {', '.join(doubts[:_MOST_NAMED])}{more}."
    if reading.ignored:
        yield f"marks left out as no digits: {len(reading.ignored)}; --annotate shows them."
    if not reading.digits:
        yield "no digits found."
