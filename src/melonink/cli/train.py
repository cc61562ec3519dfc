"""`melonink train`"""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from melonink.cli import options, terminal
from melonink.errors import InputError

if TYPE_CHECKING:
    from melonink.training import Run


def train(
    data: Annotated[
        list[str] | None,
        Argument(metavar="[DATA...]", help="Files and folders to merge; `mnist`, the default, is bundled."),
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="book, classic, mlp, cnn, small or best.  [default: cnn; small for little data]",
        ),
    ] = None,
    recipe: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML recipe, in place of a preset.")
    ] = None,
    layers: Annotated[
        str | None, Option(metavar="SPEC", help='Hidden layers, as "dense:64 sigmoid".')
    ] = None,
    start: Annotated[Path | None, Option("--from", metavar="MODEL", help="Go on from this model.")] = None,
    resume: Annotated[bool, Option("--resume", help="Finish the same command's broken-off run.")] = False,
    loss: Annotated[str | None, Option(metavar="NAME", help="cross-entropy or squared.")] = None,
    optimizer: Annotated[str | None, Option(metavar="NAME", help="sgd, momentum, rmsprop or adam.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="X", help="The rate at its highest.")] = None,
    batch_size: Annotated[
        int | None, Option(metavar="N", help="Examples a step; 0 is the whole set.")
    ] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="Passes over the data.")] = None,
    validation: Annotated[float | None, Option(metavar="FRACTION", help="The share to hold out.")] = None,
    augment: Annotated[bool | None, Option(help="Distort each picture anew whenever it is shown.")] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Any setting of a recipe, as patience=3."),
    ] = None,
    ink: options.Ink = None,
    threads: options.Threads = None,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same model.")] = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Train a network and save it.

    An option overrides that part of the preset. Ctrl-C saves the work so far.
    """
    from melonink import training
    from melonink.progress_bar import ProgressBar
    from melonink.recipe import Recipe

    settings: dict[str, Any] = {
        "layers": layers,
        "loss": loss,
        "optimizer": optimizer,
        "learning_rate": learning_rate,
        "batch_size": batch_size,
        "epochs": epochs,
        "validation": validation,
        "augment": augment,
        "seed": seed,
    } | dict(map(_setting, assignments or []))
    try:
        Recipe.from_dict(settings)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None

    folder = options.output_folder(output)
    run = training.plan(
        *data or [], preset=preset, recipe=recipe, start=start, ink=ink, threads=threads, **settings
    )
    checkpoint = training.Checkpoint(run, folder)
    if resume:
        checkpoint.resume()
    elif checkpoint.path.exists():
        terminal.note("Starting anew, although --resume could go on from an unfinished run of this command.")
    terminal.note(*run.notes, _opening(run))
    began = time.perf_counter()
    with ProgressBar() as bar:
        training.finish(run, bar, checkpoint)
    seconds = time.perf_counter() - began
    path = options.save_model(run.model(), output, preset or "trained")
    _report(run, path, seconds, training.command(run.recipe, data or [], start, ink), as_json)
    if not run.done:
        terminal.note("Stopped. To finish this run, give the same command again with --resume.")
        raise typer.Exit(130)
    checkpoint.remove()


def _setting(assignment: str) -> tuple[str, Any]:
    """A value is read as a number, true, false or a [list] if it is one, and else as text."""
    name, _, value = assignment.partition("=")
    with suppress(ValueError, RecursionError):
        value = json.loads(value)
    return name.strip().replace("-", "_"), value


def _opening(run: "Run") -> str:
    held_out, repeats = len(run.validation.labels), run.feed.repeats
    return (
        f"Training {run.recipe.layers or 'no hidden layer'} on {run.feed.epoch_size // repeats:,} examples"
        + ", augmented" * bool(run.recipe.augment)
        + f", {repeats:,} times each an epoch" * (repeats > 1)
        + f", with {held_out:,} more held out" * bool(held_out)
        + "."
    )


def _report(run: "Run", path: Path, seconds: float, command: str, as_json: bool) -> None:
    history = run.history
    if run.stopped_early:
        terminal.note(
            f"The loss stopped falling; keeping epoch {run.epochs[run.position.best_epoch].number}."
        )
    if as_json:
        terminal.say_json(
            {
                "model": str(path),
                "finished": run.done,
                "seconds": round(seconds, 3),
                "count": len(run.examples.labels),
                "classes": run.examples.classes,
                "recipe": run.recipe.to_dict(),
                "history": history.to_list(),
                "command": command,
            }
        )
    else:
        terminal.note(f"Trained for {seconds:.1f} s. The model is saved as:")
        terminal.say(path)
