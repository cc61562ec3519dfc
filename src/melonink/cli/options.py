"""The options that several commands share, and what they do."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from melonink.model import Model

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
    """Where a new model will go. Call it before the work: it raises if nothing can be written there."""
    from melonink import files
    from melonink.workspace import Workspace

    path = output or Workspace().models.folder / "new"
    files.check_writable(path)
    return path.parent


def save_model(model: "Model", output: Path | None, stem: str) -> Path:
    """Save to `output`, or else in the workspace, under a name made of `stem` that no model has had."""
    from melonink.workspace import Workspace

    if output is None:
        return Workspace().models.add(stem, model.to_bytes())
    model.save(output)
    return output
