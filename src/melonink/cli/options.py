"""The options that several commands share, and what they do."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import melonink
from melonink.cli import terminal
from melonink.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
ModelPath = Annotated[
    Path | None, typer.Option("--model", metavar="MODEL", help="A model file.  [default: the bundled model]")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="MODEL",
        help="Where to save the model.  [default: a new name in the workspace]",
    ),
]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Threads to use.  [default: one a core]")
]
Ink = Annotated[
    bool | None,
    typer.Option(
        "--ink/--no-ink", help="Treat pictures as handwriting, or only resize them.  [default: decide]"
    ),
]


def output_folder(output: Path | None) -> Path:
    """Where a new model will go. Call it before the work: it raises if the model could not be saved."""
    from melonink import files
    from melonink.workspace import Workspace

    if output and _holds_something_else(output):  # as after `-o *.csv`
        raise InputError(f"{output} is not a model, and would be lost; choose another output.")
    path = output or Workspace().models.folder / "new"
    files.check_writable(path)
    return path.parent


def _holds_something_else(path: Path) -> bool:
    if path.suffix == ".safetensors" or not path.is_file() or not path.stat().st_size:
        return False
    with suppress(InputError):
        melonink.load(path)
        return False
    return True


def save_model(model: "melonink.Model", output: Path | None, stem: str) -> Path:
    """Save to `output`, or else in the workspace, under a name made of `stem` that no model has had."""
    from melonink.workspace import Workspace

    if output is None:
        return Workspace().models.add(stem, model.to_bytes())
    try:
        model.save(output)
    except InputError:  # the disk filled up or was taken out meanwhile
        with suppress(InputError):
            terminal.note(f"So that the work is not lost, the model is in {save_model(model, None, stem)}")
        raise
    return output
