"""Tables with a picture in each row, as Excel, R, pandas and NumPy write them in any locale.

`rows` finds the rows in the text, `columns` the pixels and the label in a row, and `parse` turns them into
arrays. What the numbers mean is not particular to tables: see `data.pixels`.
"""

from melonink.data.formats.table.parse import from_array, read
from melonink.data.formats.table.writing import write

__all__ = ["from_array", "read", "write"]
