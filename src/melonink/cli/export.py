"""`melonink export`"""

from pathlib import Path
from typing import Annotated

import typer

import melonink
from melonink.cli import options, terminal


def export(
    output: Annotated[Path, typer.Argument(metavar="OUT.onnx", help="The file to write.")],
    model_path: options.ModelPath = None,
) -> None:
    """Write a model as ONNX, for other programs to run."""
    from melonink.interop import export

    model = melonink.load(model_path)
    export.export(model, output)
    terminal.note(export.input_form(model))
    terminal.say(output)
