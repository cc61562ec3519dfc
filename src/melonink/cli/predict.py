"""`melonink predict`"""

import json
from typing import Annotated

import typer

import melonink
from melonink.cli import options, terminal

_AT_ONCE = 10_000


def predict(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Pictures, tables or folders.")],
    model_path: options.ModelPath = None,
    as_json: options.Json = False,
) -> None:
    """Name the one digit on each picture or table row.

    A file that cannot be read is reported, the others are answered, and the exit status is 1.
    """
    from melonink import data

    model, line = melonink.load(model_path), _json_line if as_json else _line

    def look_at(file: str) -> melonink.Recognition | data.Dataset:
        if data.is_picture(file):
            return model.recognize(file)
        return data.load(file, split="test", ink=model.ink, labelled=False)

    files = [file for name in files for file in _pictures_or_itself(name)]
    for file, found in terminal.answers(look_at, files, "Recognizing"):
        if isinstance(found, data.Dataset):
            terminal.note(*found.warnings)
            for first in range(0, len(found), _AT_ONCE):
                rows = found.take(slice(first, first + _AT_ONCE))
                terminal.say("\n".join(map(line, rows.sources, model.recognize_prepared(rows.images))))
        else:
            terminal.say(line(file, found))
            if found.several:
                terminal.note(f"{file} holds several digits; `melonink read` reads them all.")


def _pictures_or_itself(name: str) -> list[str]:
    """A folder's pictures are answered one by one, so that each gets the answer that it gets alone."""
    from melonink.data.names import has_picture_suffix

    found = melonink.data.files_in(name)
    pictures = list(filter(has_picture_suffix, found))
    if pictures and (other := next((file for file in found if not has_picture_suffix(file)), None)):
        terminal.note(f"Only the pictures in {name} are answered; name a file such as {other} by itself.")
    return pictures or [name]


def _line(source: str, answer: "melonink.Recognition") -> str:
    return f"{source}: {answer}"


def _json_line(source: str, answer: "melonink.Recognition") -> str:
    """Three times as fast as dumping a dictionary, which would take longer than recognizing the row."""
    label, confidence = json.dumps(answer.label), answer.confidence
    return f'{{"source": {json.dumps(source)}, "label": {label}, "confidence": {confidence:.6f}}}'
