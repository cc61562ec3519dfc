"""A photo to lines, numbers and boxes, given a function that scores crops. `pipeline` names the steps."""

from melonink.reading.pipeline import Watcher, read
from melonink.reading.result import Box, Digit, Reading

__all__ = ["Box", "Digit", "Reading", "Watcher", "read"]
