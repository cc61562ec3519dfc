"""Files to labelled pictures and back.

`loading` finds the files and `collection` sorts them by kind. A module in `formats` yields the values as they
are stored. `pixels` and `labels` say what those mean, and `preparation` makes the 28×28 pictures of a
`Dataset`, by the same steps for every format.
"""

from melonink.data.bundled import mnist
from melonink.data.dataset import Dataset
from melonink.data.loading import files_in, is_picture, load
from melonink.data.saving import Form, convert, save
from melonink.data.splits import Split

__all__ = ["Dataset", "Form", "Split", "convert", "files_in", "is_picture", "load", "mnist", "save"]
