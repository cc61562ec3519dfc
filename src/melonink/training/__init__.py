"""From data and a recipe to a model. `train` does it in one call; `Run` hands the loop to its caller."""

from melonink.training.checkpoint import Checkpoint
from melonink.training.examples import Examples
from melonink.training.planning import default_preset, finish, plan, train
from melonink.training.progress import Progress
from melonink.training.repeat import command
from melonink.training.run import Run
from melonink.training.state import State
from melonink.training.verdict import judge

__all__ = [
    "Checkpoint",
    "Examples",
    "Progress",
    "Run",
    "State",
    "command",
    "default_preset",
    "finish",
    "judge",
    "plan",
    "train",
]
