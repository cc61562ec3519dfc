"""Training's events, shown in the way that suits a terminal, a notebook or a log."""

import time
from math import ceil
from typing import Any, Self

from rich import progress
from rich.console import Console

from melonink.training.progress import Progress

_SECONDS_BETWEEN_FRAMES = 0.2
_SECONDS_BETWEEN_LOG_LINES = 30
_MOST_EPOCH_LINES = 100


class ProgressBar:
    """`with ProgressBar() as bar: train(on_event=bar)`

    Everywhere there is a line for each epoch. Below them a terminal or a notebook has a moving bar, and a
    log has a plain line now and then.
    """

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(bar_width=20),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            speed_estimate_period=120,
            auto_refresh=False,  # a thread that draws would take the GIL from the training
            transient=True,
            redirect_stdout=False,
        )
        self._cell: Any = None
        self._due = 0.0

    def __enter__(self) -> Self:
        if self._console.is_jupyter:  # Rich's own live display would need ipywidgets there
            from IPython.display import display

            self._cell = display(self._bar.make_tasks_table([]), display_id=True)  # type: ignore[no-untyped-call]
        elif self._console.is_interactive:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def __call__(self, event: Progress) -> None:
        last = event.step == event.steps
        if event.finished and (last or event.epoch % ceil(event.epochs / _MOST_EPOCH_LINES) == 0):
            self._console.print(str(event.finished))
        if last or time.monotonic() >= self._due:
            self._draw(event)

    def _draw(self, event: Progress) -> None:
        text = f"epoch {event.epoch}/{event.epochs}  loss {event.loss:.4f}  accuracy {event.accuracy:.1%}"
        if not self._bar.tasks:
            self._bar.add_task(text, completed=event.step, total=event.steps)
        self._bar.update(self._bar.task_ids[0], description=text, completed=event.step)
        pause = _SECONDS_BETWEEN_FRAMES
        if self._cell:
            self._cell.update(self._bar.make_tasks_table(self._bar.tasks))
        elif self._bar.live.is_started:
            self._bar.refresh()
        else:
            pause = _SECONDS_BETWEEN_LOG_LINES
            if self._due and event.step < event.steps:
                self._console.print(f"{text}  {event.step / event.steps:.0%} done{self._time_left()}")
        self._due = time.monotonic() + pause

    def _time_left(self) -> str:
        seconds = self._bar.tasks[0].time_remaining
        return "" if seconds is None else f", {seconds:,.0f} s left"
