"""Results go to stdout, everything else to stderr, and users' text stays text on both."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import typer

from melonink.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

Answer = TypeVar("Answer")


def plain(text: object) -> str:
    """Text without control characters, with which a label or a file name could command the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], str(text))


def say(text: object) -> None:
    print(plain(text))


def say_json(result: object) -> None:
    """One line of ASCII, which any console and any reader can take."""
    print(json.dumps(result))


def note(*lines: object) -> None:
    for line in lines:
        print(plain(line), file=sys.stderr)


def complain(error: Exception) -> None:
    """One sentence for an InputError, an OSError or a MemoryError."""
    if isinstance(error, MemoryError):
        note("Error: There is not enough memory; use less data or a smaller network.")
    elif isinstance(error, OSError) and error.filename:
        note(f"Error: Cannot use {error.filename} ({str(error.strerror).lower()}); check the path.")
    else:
        note(f"Error: {error}")


def console(stderr: bool = False) -> "Console":
    """For Rich's tables and colors. It heeds NO_COLOR, and reads no markup in what it is given."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def answers(work: Callable[[str], Answer], files: Sequence[str], title: str) -> Iterator[tuple[str, Answer]]:
    """Each file in order with what `work` makes of it, on all cores.

    A file that cannot be used is reported, the others are answered, and the exit status is then 1.
    """
    from melonink.threads import on_all_cores

    failed = False
    for file, result in zip(_under_a_bar(files, title), on_all_cores(work, files), strict=True):
        try:
            yield file, result()
        except (InputError, OSError) as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(1)


def _under_a_bar(files: Sequence[str], title: str) -> Iterator[str]:
    """The bar shows only if there are several files and a person is watching."""
    if len(files) < 2 or not sys.stderr.isatty():
        yield from files
        return
    from rich.progress import Progress

    # Results are lifted above the bar only when they go to the same screen, never out of a pipe.
    with Progress(console=console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(files, description=title)
