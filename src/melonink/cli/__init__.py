"""The `melonink` command: parse a request, call the library, show the result.

A command imports the library inside its function, so that `--help` does not wait for NumPy and Numba.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import melonink
from melonink.cli import data, evaluate, explain, export, predict, read, studio, teach, terminal, train, tune
from melonink.errors import InputError

# Plain help, because importing Rich's formatter takes longer than all the rest.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(studio.studio)
app.command()(train.train)
app.command()(teach.teach)
app.command("eval")(evaluate.evaluate)
app.command()(predict.predict)
app.command()(read.read)
app.add_typer(data.app, name="data")
app.command()(explain.explain)
app.command()(export.export)
app.command()(tune.tune)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"melonink {melonink.__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A handwritten-digit laboratory. Without a command, it opens the studio in your browser."""
    if context.invoked_subcommand is None:
        studio.studio()


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0, with 1 for input that cannot be used, with 2 for a wrong call, or with 130 on Ctrl-C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the console may have no × or 七
    # Importing Numba makes a host of objects that live to the end. Searching them for garbage, again and
    # again and once more at exit, would take a good part of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on the engine's cores
    try:
        app(arguments, prog_name="melonink")
    except (InputError, OSError, MemoryError) as error:
        terminal.complain(error)
        sys.exit(1)
