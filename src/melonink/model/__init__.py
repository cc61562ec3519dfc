"""A network with its classes: its answers, what it remembers of its training, and its file."""

from melonink.model.history import Epoch, History
from melonink.model.model import BUNDLED, DEFAULT_MODEL, Model, load
from melonink.model.recognition import Recognition

__all__ = ["BUNDLED", "DEFAULT_MODEL", "Epoch", "History", "Model", "Recognition", "load"]
