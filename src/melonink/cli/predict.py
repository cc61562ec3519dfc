"""`melonink predict`"""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from melonink.cli import options, terminal

if TYPE_CHECKING:
    from melonink.model import Model, Recognition

_AT_ONCE = 10_000


def predict(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Pictures, tables or folders.")],
    model_path: options.ModelPath = None,
    as_json: options.Json = False,
) -> None:
    """Name the one digit on each picture or table row.

    A file that cannot be read is reported, the others are answered, and the exit status is 1.
    """
    from melonink.model import load

    model = load(model_path)

    def answer(file: str) -> None:
        for sources, answers in _answers(model, file):
            terminal.say("\n".join(map(_json_line if as_json else _line, sources, answers)))

    terminal.answer_each(
        [file for name in files for file in _pictures_or_itself(name)], answer, "Recognizing"
    )


def _pictures_or_itself(name: str) -> list[str]:
    """A folder's pictures are answered one by one, so that each gets the answer that it gets alone."""
    from melonink.data.names import has_picture_suffix

    found = options.files_in(name)
    pictures = list(filter(has_picture_suffix, found))
    if pictures and (other := next((file for file in found if not has_picture_suffix(file)), None)):
        terminal.note(f"Only the pictures in {name} are answered; name a file such as {other} by itself.")
    return pictures or [name]


def _answers(model: "Model", file: str) -> Iterator[tuple[Iterable[str], list["Recognition"]]]:
    """Names and answers, a portion at a time."""
    from melonink import data

    if data.is_picture(file):
        answer = model.recognize(file)
        if answer.several:
            terminal.note(f"{file} holds several digits; `melonink read` reads them all.")
        yield [file], [answer]
        return
    dataset = data.load(file, split="test", ink=model.ink, labelled=False)
    terminal.note(*dataset.warnings)
    for first in range(0, len(dataset), _AT_ONCE):
        portion = dataset.take(slice(first, first + _AT_ONCE))
        yield portion.sources, model.recognize_prepared(portion.images)


def _line(source: str, answer: "Recognition") -> str:
    return f"{source}: {answer}"


def _json_line(source: str, answer: "Recognition") -> str:
    return json.dumps({"source": source, "label": answer.label, "confidence": round(answer.confidence, 6)})
