"""Tables with a picture in each row, as Excel, R, pandas and NumPy write them in any locale.

`rows` turns bytes into rows of cells, `columns` finds the pixels and the label among them, and `parse`
turns the cells into arrays. What the numbers mean is not particular to tables: see `data.pixels`.
"""

from melonink.data.formats.table.parse import from_array, read
from melonink.data.formats.table.writing import write

__all__ = ["from_array", "read", "write"]
