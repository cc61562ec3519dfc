"""`melonink train`"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import melonink
from melonink.cli import options, terminal
from melonink.errors import InputError

if TYPE_CHECKING:
    from melonink.training import Run


def _preset_names(incomplete: str) -> list[str]:
    from melonink import presets

    return [name for name in presets.names() if name.startswith(incomplete)]


def train(
    context: typer.Context,
    data: Annotated[
        list[str] | None,
        Argument(metavar="DATA", help="Files and folders to merge; `mnist`, the default, is bundled."),
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            metavar="NAME",
            autocompletion=_preset_names,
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
    data, settings = data or [], _settings(context.params)
    folder = options.output_folder(output)
    with _unpacking_mnist(not data or "mnist" in data):
        from melonink import training
    run = training.plan(
        *data, preset=preset, recipe=recipe, start=start, ink=ink, threads=threads, **settings
    )
    checkpoint = training.Checkpoint(run, folder, output.name if output else "")
    if resume:
        checkpoint.resume()
    elif checkpoint.path.exists():
        terminal.note("Starting anew, although --resume could go on from an unfinished run of this command.")
    terminal.note(*run.notes, _opening(run))

    began = time.perf_counter()
    with melonink.ProgressBar() as bar:
        training.finish(run, bar, checkpoint)
    seconds = time.perf_counter() - began

    if run.done:
        path = options.save_model(run.model(), output, preset or "trained")
        checkpoint.remove()
    else:  # Ctrl-C may mean "not that file!", so an unfinished model replaces nothing
        path = options.save_model(run.model(), None if output and output.exists() else output, "unfinished")
    _report(run, path, seconds, training.command(run.recipe, data, start, ink), as_json)
    if not run.done:
        terminal.note("Stopped. To finish this run, give the same command again with --resume.")
        raise typer.Exit(130)


def _settings(given: dict[str, Any]) -> dict[str, Any]:
    """The options that are named like a setting of a recipe, and those of `--set`.

    What is wrong whatever the files hold is a wrong call, and exits with 2.
    """
    if given["preset"] is not None and given["recipe"] is not None:
        raise typer.BadParameter("Give --preset or --recipe, not both.")
    settings = {name: given[name] for name in melonink.Recipe().to_dict() if name in given}
    for assignment in given["assignments"] or ():
        name, _, value = assignment.partition("=")
        with suppress(ValueError, RecursionError):  # unless it is a number, true, false or a list, it is text
            value = json.loads(value)
        settings[name.strip().replace("-", "_")] = value
    try:
        melonink.preset(given["preset"] or "cnn").changed(**settings)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    return settings


@contextmanager
def _unpacking_mnist(wanted: bool) -> Iterator[None]:
    """Meanwhile, on another core: it takes as long as importing Numba does."""
    from concurrent.futures import ThreadPoolExecutor

    from melonink.data import mnist

    with ThreadPoolExecutor() as pool:
        if wanted:
            pool.submit(mnist, "train")
        yield


def _opening(run: "Run") -> str:
    parts = [f"Training {run.recipe.layers or 'no hidden layer'} on {run.feed.count:,} examples"]
    if run.recipe.augment:
        parts.append("augmented")
    if run.feed.repeats > 1:
        parts.append(f"{run.feed.repeats:,} times each an epoch")
    if held_out := len(run.validation.labels):
        parts.append(f"with {held_out:,} more held out")
    if run.position.step:
        parts.append(f"from step {run.position.step:,} of {run.steps:,}")
    return ", ".join(parts) + "."


def _report(run: "Run", path: Path, seconds: float, command: str, as_json: bool) -> None:
    if run.stopped_early:
        best = run.epochs[run.position.best_epoch]
        terminal.note(f"The loss stopped falling; keeping epoch {best.number}.")
    if as_json:
        terminal.say_json(
            {
                "model": str(path),
                "finished": run.done,
                "seconds": round(seconds, 3),
                "count": len(run.examples.labels),
                "classes": run.examples.classes,
                "recipe": run.recipe.to_dict(),
                "history": run.history.to_list(),
                "command": command,
            }
        )
    else:
        terminal.note(f"Trained for {seconds:.1f} s. The model is saved as:")
        terminal.say(path)
