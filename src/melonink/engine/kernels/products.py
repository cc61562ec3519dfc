"""The matrix product that does most of the arithmetic:

    out[r, j] += Σ_t a[r, t] · b[t, j]

The arrays are flat, and tables say where things are in them: a[r, t] is `a[a_rows[r] + a_taps[t]]`, b[t, j]
is `b[b_taps[t] + j]` and out[r, j] is `out[out_rows[r] + j]`. So a row of `a` can be a patch of a picture,
with no copy, and swapping `a_rows` with `a_taps` transposes it. That is all that tells a convolution from a
dense layer, or a forward pass from a gradient.
"""

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import (
    Vector,
    add_rows,
    at,
    load,
    load_column,
    pick,
    store,
    zeros,
)

WIDE = 2 * LANES
TALL = 6 if LANES == 8 else 8  # AVX2's 16 registers hold 6 × 2 sums, and three operands
ROW_BLOCK, TAP_BLOCK = 96, 512  # the part of `a` that stays in the cache while `b` goes by
GROUP = 8  # sums that hide the latency of a multiply-add


@inner
def multiply(
    out: Floats, out_rows: Ints, a: Floats, a_rows: Ints, a_taps: Ints, b: Floats, b_taps: Ints, width: int
) -> None:
    """The product for j in range(width). The width is a multiple of LANES."""
    for r in range(0, len(a_rows), ROW_BLOCK):
        to, rows = out_rows[r : r + ROW_BLOCK], a_rows[r : r + ROW_BLOCK]
        for t in range(0, len(a_taps), TAP_BLOCK):
            left, right = a_taps[t : t + TAP_BLOCK], b_taps[t : t + TAP_BLOCK]
            for j in range(0, width - LANES, WIDE):
                _columns(zeros(TALL, WIDE), TALL, out, to, a, rows, left, b, right, j)
            if width % WIDE:
                _columns(zeros(GROUP, LANES), GROUP, out, to, a, rows, left, b, right, width - LANES)


@inner
def _columns(
    zero: Vector, height: int, out: Floats, out_rows: Ints,
    a: Floats, a_rows: Ints, a_taps: Ints, b: Floats, b_taps: Ints, j: int,
) -> None:  # fmt: skip
    """A tile of sums stays in registers, where each number loaded serves a whole row or column of them."""
    for r in range(0, len(a_rows), height):
        rows = pick(a_rows, r, zero)
        sums = zero
        for t in range(len(a_taps)):
            sums += load_column(a, rows, at(a_taps, t)) * load(b, at(b_taps, t) + j, zero)
        add_rows(out, pick(out_rows, r, zero), j, sums, len(a_rows) - r)


@inner
def clear(array: Floats, begin: int, end: int) -> None:
    for i in range(begin, end, LANES):
        store(array, i, 0)


@inner
def fill_rows(out: Floats, out_rows: Ints, row: Floats) -> None:
    for r in range(len(out_rows)):
        for j in range(0, len(row), LANES):
            store(out, at(out_rows, r) + j, load(row, j))
