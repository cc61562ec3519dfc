"""`melonink data info` and `melonink data convert`"""

import enum
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from melonink.cli import options, terminal

if TYPE_CHECKING:
    from melonink.data import Dataset, Form, Split

app = typer.Typer(help="Look into data, or write it in another form.", no_args_is_help=True)

SplitName = enum.StrEnum("SplitName", "train test")
FormName = enum.StrEnum("FormName", "csv idx npz images original")

Sources = Annotated[list[str], typer.Argument(metavar="DATA", help="Files, folders, zips, or mnist.")]
Part = Annotated[SplitName, typer.Option(help="The part to read, where the data has both.")]

_SHADES = " .:+#"
_MOST_CLASSES_SHOWN = 100


@app.command()
def info(
    sources: Sources, split: Part = SplitName.train, ink: options.Ink = None, as_json: options.Json = False
) -> None:
    """Say how data is understood, and show a few of its pictures."""
    from melonink.data import load

    dataset = load(*sources, split=cast("Split", split.value), ink=ink)
    terminal.note(*dataset.warnings)
    if as_json:
        terminal.say_json(_facts(dataset, dataset.notes))
        return
    treatment = "normalized as handwriting" if dataset.ink else "only resized, not treated as handwriting"
    terminal.say(f"{_size(dataset)}, {treatment}.")
    for line in (*dataset.notes, *_counts(dataset), "", *_gallery(dataset)):
        terminal.say(line)


@app.command()
def convert(
    sources: Sources,
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .csv, .csv.gz, .npz, .idx or .zip file, or a new folder.")
    ],
    form: Annotated[
        FormName | None, typer.Option("--to", help="The form to write.  [default: by the name of OUT]")
    ] = None,
    split: Part = SplitName.train,
    ink: options.Ink = None,
    as_json: options.Json = False,
) -> None:
    """Write data as CSV, IDX, npz, a folder of pictures, or the original program's 3_04 files."""
    from melonink import data

    dataset, notes = data.convert(
        *sources, to=output, form=cast("Form | None", form), split=cast("Split", split.value), ink=ink
    )
    terminal.note(*dataset.warnings, *dataset.notes, *notes)
    if as_json:
        terminal.say_json({**_facts(dataset, (*dataset.notes, *notes)), "output": str(output)})
    else:
        terminal.say(f"Wrote {_size(dataset)} to {output}.")


def _facts(dataset: "Dataset", notes: tuple[str, ...]) -> dict[str, object]:
    return {
        "count": len(dataset),
        "classes": dataset.counts,
        "ink": dataset.ink,
        "notes": notes,
        "warnings": dataset.warnings,
    }


def _size(dataset: "Dataset") -> str:
    pictures = "1 picture" if len(dataset) == 1 else f"{len(dataset):,} pictures"
    classes = {0: "without labels", 1: "in 1 class"}
    return f"{pictures} {classes.get(len(dataset.classes), f'in {len(dataset.classes):,} classes')}"


def _counts(dataset: "Dataset") -> Iterator[str]:
    counts = dataset.counts
    if counts:
        yield ""
    for name in dataset.classes[:_MOST_CLASSES_SHOWN]:
        bar = "#" * round(40 * counts[name] / max(counts.values()))
        yield f"{counts[name]:>9,} of {name}".ljust(20) + f" {bar}"
    if len(counts) > _MOST_CLASSES_SHOWN:
        yield f"and {len(counts) - _MOST_CLASSES_SHOWN:,} more classes"


def _gallery(dataset: "Dataset") -> Iterator[str]:
    """Pictures from all over the set, side by side. A character is twice as tall as wide: two pixels."""
    import numpy as np

    width, room = 26, shutil.get_terminal_size().columns  # without their margins, three fit in 80 columns
    shown = dataset.take(
        np.linspace(0, len(dataset) - 1, min(len(dataset), max(1, room // width)), dtype=int)
    )
    strip = np.hstack(list(shown.images[:, :, 1:-1])).reshape(14, 2, -1).mean(axis=1)
    for row in (strip * len(_SHADES) / 256).astype(int):
        yield "".join(_SHADES[shade] for shade in row).rstrip()
    yield "".join(name[: width - 2].center(width) for name in shown.label_names).rstrip()
