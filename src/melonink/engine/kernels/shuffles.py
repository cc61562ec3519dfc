"""Moving numbers between the lanes of vectors. Like `vector`, this is plumbing."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from melonink.engine.jit import LANES
from melonink.engine.kernels.vector import Emitter, Tile, primitive

_INT = ir.IntType(32)
_PART = 8  # the lanes that one row of `_SET_BITS` covers
_SET_BITS = np.argsort(~np.arange(2**_PART)[:, None] >> np.arange(_PART) & 1, kind="stable").astype(np.uint8)


def _shuffle(builder: Any, a: Any, b: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(lanes))(list(lanes)))


def _swap_blocks(builder: Any, a: Any, b: Any, size: int) -> tuple[Any, Any]:
    """Trade the odd blocks of `size` lanes in a for the even ones in b."""
    even = [i + (LANES - size if i & size else 0) for i in range(LANES)]
    return _shuffle(builder, a, b, even), _shuffle(builder, a, b, [i + size for i in even])


@primitive(lambda tile: tile)
def turned(call: Emitter) -> Any:
    """turned(tile) is the transpose of a tile of LANES vectors."""
    rows, size = call.rows(0, call.result), LANES
    while size := size // 2:
        for r in (r for r in range(LANES) if not r & size):
            rows[r], rows[r + size] = _swap_blocks(call.builder, rows[r], rows[r + size], size)
    return call.pack(rows)


@primitive(lambda tile: Tile())
def row_totals(call: Emitter) -> Any:
    """row_totals(tile) is the vector of the sums along each of a tile's LANES rows."""
    builder, rows = call.builder, call.rows(0, call.types[0])
    while size := len(rows) // 2:
        rows = [builder.fadd(*_swap_blocks(builder, rows[r], rows[r + size], size)) for r in range(size)]
    return call.pack(rows)


@primitive(lambda vector: types.float32)
def total(call: Emitter) -> Any:
    """total(vector) is the sum of its lanes."""
    builder, row, size = call.builder, call.rows(0, Tile())[0], LANES
    while size := size // 2:
        row = builder.fadd(*_swap_blocks(builder, row, row, size))
    return builder.extract_element(row, _INT(0))


@primitive(lambda: Tile())
def lanes(call: Emitter) -> Any:
    """lanes() is the vector 0, 1, 2, ..."""
    return call.pack([ir.VectorType(ir.FloatType(), LANES)(list(range(LANES)))])


@primitive(lambda values, offsets, count, vector, table, index: types.intp)
def append_nonzero(call: Emitter) -> Any:
    """append_nonzero(values, offsets, count, vector, table, i) lists the lanes that are not zero.

    Each goes to `values` and its table[i + lane] to `offsets`, from `count` on. Returns the new count.
    """
    builder, count, whole = call.builder, call.integer(2), call.rows(3, Tile())[0]
    orders = ir.ArrayType(ir.IntType(8), _SET_BITS.size)(bytearray(_SET_BITS.tobytes()))
    orders = call.context.insert_unique_const(builder.module, "set_bits", orders)
    orders = builder.bitcast(orders, ir.VectorType(ir.IntType(8), _PART).as_pointer())
    for first in range(0, LANES, _PART):
        part = _shuffle(builder, whole, whole, range(first, first + _PART))
        mask = builder.bitcast(builder.fcmp_unordered("!=", part, part.type(None)), ir.IntType(_PART))
        mask = builder.zext(mask, cgutils.intp_t)
        order = builder.zext(builder.load(builder.gep(orders, [mask]), align=1), ir.VectorType(_INT, _PART))
        entries = call.pointer(call.integer(5), cgutils.intp_t(first), width=_PART, argument=4)
        for argument, source in enumerate((part, builder.load(entries, align=1))):
            moved = source
            for lane in map(_INT, range(_PART)):
                chosen = builder.extract_element(source, builder.extract_element(order, lane))
                moved = builder.insert_element(moved, chosen, lane)
            builder.store(moved, call.pointer(count, width=_PART, argument=argument), align=1)
        count = builder.add(count, builder.ctpop(mask))
    return count
