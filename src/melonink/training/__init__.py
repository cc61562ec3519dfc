"""From data and a recipe to a model.

`planning` turns a caller's options into a `Run`, which takes the steps, and `driver` drives it to its end.
`train` does all that in one call.
"""

from melonink.training.checkpoint import Checkpoint
from melonink.training.driver import finish, train
from melonink.training.examples import Examples
from melonink.training.planning import default_preset, plan
from melonink.training.progress import Progress, State
from melonink.training.repeat import command
from melonink.training.run import Run

__all__ = [
    "Checkpoint",
    "Examples",
    "Progress",
    "Run",
    "State",
    "command",
    "default_preset",
    "finish",
    "plan",
    "train",
]
