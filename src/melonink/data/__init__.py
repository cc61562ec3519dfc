"""Files to labelled pictures and back."""

from melonink.data.bundled import mnist
from melonink.data.dataset import Dataset

__all__ = ["Dataset", "mnist"]
