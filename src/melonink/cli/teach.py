"""`melonink teach`"""

from dataclasses import asdict
from typing import Annotated

import typer

import melonink
from melonink.cli import options, terminal
from melonink.errors import InputError

_CHECKED_ON = {"drawings": "your drawings, when left out of the teaching", "mnist": "MNIST's test digits"}


def teach(
    data: Annotated[list[str], typer.Argument(metavar="DATA", help="One person's labelled drawings.")],
    model_path: options.ModelPath = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Adapt a copy of a model to one person's handwriting."""
    from melonink.model import DEFAULT_MODEL
    from melonink.teaching import teach_and_check

    options.output_folder(output)
    model = melonink.load(model_path)
    if output and output.exists() and output.samefile(model_path or DEFAULT_MODEL):
        raise InputError(f"{output} is the model to teach from, and would be lost; choose another output.")
    dataset = melonink.data.load(*data, ink=model.ink)
    terminal.note(*dataset.warnings)
    taught = teach_and_check(model, dataset)
    path = options.save_model(taught.model, output, "taught")
    if as_json:
        checks = [asdict(check) for check in taught.checks]
        terminal.say_json({"model": str(path), "count": len(dataset), "checks": checks})
        return
    for check in taught.checks:
        figures = f"{check.before:,} before, {check.after:,} after, of {check.count:,}"
        terminal.note(f"Read right among {_CHECKED_ON[check.name]}: {figures}.")
    terminal.note("The taught model is saved as:")
    terminal.say(path)
