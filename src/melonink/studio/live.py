"""A training run on a thread of its own, which pages watch and steer.

The run never waits for a watcher. A few times a second it puts up a `Glimpse`, and whoever looks turns the
latest one into pictures in their own time.
"""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from melonink.errors import InputError
from melonink.model import Model
from melonink.studio.curves import CURVE_POINTS, Point, extend
from melonink.training import Checkpoint, Progress, Run

Command = Literal["pause", "resume", "step", "stop"]
State = Literal["preparing", "running", "paused", "finished", "stopped", "failed"]

GLIMPSE_SECONDS = 0.25
LONG_RUN_SECONDS = 20
ROOM_SECONDS = 1


@dataclass(frozen=True, eq=False)
class Glimpse:
    state: State = "preparing"
    notes: tuple[str, ...] = ()
    curve: tuple[Point, ...] = ()
    progress: Progress | None = None
    model: Model | None = None
    gradient_norms: tuple[float, ...] = ()
    seconds: float = 0.0
    """Spent training, without pauses."""
    saved_as: str | None = None
    error: str | None = None


class LiveRun:
    """`plan` loads the data and makes the run. `keep` saves its result and returns the model's name.

    A long run leaves a checkpoint in `folder`, from which `command` with --resume goes on after a crash.
    """

    def __init__(
        self,
        plan: Callable[[], Run],
        keep: Callable[[Glimpse], str],
        command: str,
        folder: Path,
        paused: bool,
    ) -> None:
        self.command, self._folder = command, folder
        self.glimpse = Glimpse()
        self._room_until = 0.0
        self._commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._live, args=(plan, keep), daemon=True)
        self.send("step" if paused else "resume")

    @property
    def active(self) -> bool:
        return self.glimpse.state in ("preparing", "running", "paused")

    def start(self) -> None:
        self._thread.start()

    def send(self, command: Command) -> None:
        self._commands.put(command)

    def make_room(self) -> None:
        """Leave a core to the pad for a moment. The model comes out the same."""
        self._room_until = time.perf_counter() + ROOM_SECONDS

    def finish(self) -> None:
        self.send("stop")
        self._thread.join(None if self.glimpse.progress else 1)  # before the first step, nothing can be lost

    def _live(self, plan: Callable[[], Run], keep: Callable[[Glimpse], str]) -> None:
        try:
            run = plan()
            self.glimpse = Glimpse(notes=run.notes)
            checkpoint = self._train(run)
            verdict = run.judge() if run.done else None
            notes = (*run.notes, verdict) if verdict else run.notes
            ended = replace(self.glimpse, state="finished" if run.done else "stopped", notes=notes)
            saved_as = keep(ended) if ended.model else None
            if checkpoint:
                checkpoint.remove()
            self.glimpse = replace(ended, saved_as=saved_as)
        except Exception as error:
            self.glimpse = replace(self.glimpse, state="failed", error=str(error) or type(error).__name__)
            if not isinstance(error, InputError | OSError | MemoryError):
                raise

    def _train(self, run: Run) -> Checkpoint | None:
        curve: list[Point] = []
        progress, command, checkpoint, seconds, shown_at = None, None, None, 0.0, 0.0
        # A short run is taken in small strides, so that it has a curve too.
        stride = min(run.trainer.steps_per_call, 1 + 2 * run.steps // CURVE_POINTS)

        def show(state: State) -> None:
            model = run.model() if progress else None
            norms = tuple(map(float, run.trainer.gradient_norms())) if progress else ()
            self.glimpse = Glimpse(state, run.notes, tuple(curve), progress, model, norms, seconds)

        while not run.done:
            if command != "resume" or not self._commands.empty():
                command = self._commands.get()
            if command == "stop":
                break
            if command == "resume" and not self._commands.empty():
                continue
            if command != "pause":
                began = time.perf_counter()
                run.trainer.resting = int(began < self._room_until)
                progress = run.advance(1 if command == "step" else stride)
                seconds += time.perf_counter() - began
                extend(curve, progress, run.recipe.epochs)
            if command != "resume":
                show("paused")
            elif self.glimpse.state != "running" or seconds - shown_at >= GLIMPSE_SECONDS:
                show("running")
                shown_at = seconds
            if seconds > LONG_RUN_SECONDS:
                checkpoint = checkpoint or Checkpoint(run, self._folder)
                if checkpoint.due:
                    checkpoint.save()
        show(self.glimpse.state)
        return checkpoint
