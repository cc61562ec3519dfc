"""`melonink predict`"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from melonink.cli import options, terminal
from melonink.errors import InputError

if TYPE_CHECKING:
    from melonink.model import Model
    from melonink.recognition import Recognition


def predict(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Pictures, tables or folders.")],
    model_path: options.ModelPath = None,
    as_json: options.Json = False,
) -> None:
    """Name the one digit on each picture or table row.

    A file that cannot be read is reported, the others are answered, and the exit status is 1.
    """
    from melonink.model import load

    model, failed = load(model_path), False
    for file in terminal.track(files, "Recognizing"):
        try:
            answers = _answers(model, file)
        except (InputError, OSError) as error:
            terminal.complain(error)
            failed = True
            continue
        for source, answer in answers:
            _show(source, answer, as_json)
    if failed:
        raise typer.Exit(1)


def _answers(model: "Model", file: str) -> Iterable[tuple[str, "Recognition"]]:
    from melonink import data

    if data.is_picture(Path(file)):
        return [(file, model.recognize(file))]
    dataset = data.load(file, split="test", ink=model.ink, labelled=False)
    terminal.note(*dataset.warnings)
    return zip(dataset.sources, model.recognize_all(dataset.images), strict=True)


def _show(source: str, answer: "Recognition", as_json: bool) -> None:
    if answer.several:
        terminal.note(f"{source} holds several digits; `melonink read` reads them all.")
    if as_json:
        terminal.say_json(
            {"source": source, "label": answer.label, "confidence": round(answer.confidence, 6)}
        )
    else:
        terminal.say(f"{source}: {answer}")
