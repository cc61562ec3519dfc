"""`melonink eval`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import melonink
from melonink.cli import options, terminal

if TYPE_CHECKING:
    from melonink.diagnosis.evaluation import Evaluation
    from melonink.diagnosis.findings import Diagnosis

_MOST_LINES = 20
_FIRST_COLUMNS = 24  # characters to the left of the matrix


def evaluate(
    data: Annotated[
        list[str] | None,
        typer.Argument(metavar="DATA", help="Labelled files and folders.  [default: MNIST's test set]"),
    ] = None,
    model_path: options.ModelPath = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Also find doubtful labels, and write a page of the mistakes."
        ),
    ] = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Score a model on labelled pictures.

    The answer is the likeliest class; "not a digit" plays no part.
    """
    from melonink.diagnosis.evaluation import model_and_data

    given: Sequence[Any] = [melonink.load(model_path), *(data or [])] if model_path else data or []
    model, dataset = model_and_data(*given)
    terminal.note(*dataset.warnings)
    diagnosis = melonink.diagnose(model, dataset, threads=threads) if report else None
    score = diagnosis.evaluation if diagnosis else melonink.evaluate(model, dataset, threads=threads)
    if diagnosis and report:
        melonink.write_report(diagnosis, report, threads)
        terminal.note(f"The report is saved as {report}")
    if score.unknown:
        terminal.note(f"The model has no class {', '.join(score.unknown[:10])}; those count as misread.")
    if as_json:
        terminal.say_json((diagnosis or score).to_dict())
        return
    _show(score)
    if diagnosis:
        _show_suspects(diagnosis)


def _show(score: "Evaluation") -> None:
    """The confusion matrix, or where that is too wide for the screen, the commonest mistakes."""
    from rich.table import Column, Table
    from rich.text import Text

    def table(*headers: str) -> Table:
        columns = (Column(terminal.plain(header), justify="right") for header in headers)
        return Table(*columns, box=None, padding=(0, 0, 0, 1), pad_edge=False)

    console, counts = terminal.console(), score.counts
    console.width = max(console.width, 90)  # ten digits always get their matrix
    width = max(max(len(name.encode()), len(str(count))) for name, count in counts.items())
    fits = _FIRST_COLUMNS + len(counts) * (1 + width) <= console.width
    answers = [name.rjust(width) for name in score.classes] if fits else []
    classes = table("label", "pictures", "accuracy", *answers)
    for name, accuracy in score.per_class.items():
        row = score.confusion[score.classes.index(name)] if fits else ()
        cells = (
            Text(str(count or "."), "dim" if not count else "green" if answer == name else "red")
            for answer, count in zip(score.classes, row, strict=False)
        )
        classes.add_row(terminal.plain(name), f"{counts[name]:,}", f"{accuracy:.2%}", *cells)
    terminal.say(f"{score}. Each column counts one answer.\n" if fits else f"{score}.\n")
    console.print(classes)
    if not fits and (commonest := score.commonest_mistakes(_MOST_LINES)):
        mistakes = table("label", "read as", "pictures")
        for pair in commonest:
            mistakes.add_row(*map(terminal.plain, pair))
        console.print("", mistakes)


def _show_suspects(diagnosis: "Diagnosis") -> None:
    suspects = diagnosis.suspects
    terminal.say(f"\nProbably mislabelled: {len(suspects) or 'none'}")
    for one in suspects[:_MOST_LINES]:
        terminal.say(f"  {one}")
    if len(suspects) > _MOST_LINES:
        terminal.say("  The report shows more, and --json lists them all.")
