"""Products with a matrix `a` that is mostly zeros, as ink is and as whatever has been through a ReLU is.

The job lists what is not zero: row r of `a` has the `values` at starts[r]:starts[r + 1], and beside each
is the offset of the row that it multiplies or adds to. Such a row is the vectors at offset + pieces[k],
so it can be a patch of a picture.
"""

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Job
from melonink.engine.kernels.products import GROUP
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.shuffles import append_nonzero
from melonink.engine.kernels.vector import Vector, add_rows, at, load, load_rows, pick, put, zeros

SMALL_GROUP = 5  # pieces; a 5×5 patch has a multiple of this


@inner
def compress(job: Job, a: Floats, a_rows: Ints, offsets: Ints) -> None:
    """List the rows of `a`, which have as many numbers as there are `offsets`: a multiple of LANES."""
    count = 0
    for r in range(len(a_rows)):
        put(job.starts, r, count)
        for t in range(0, len(offsets), LANES):
            count = append_nonzero(job.values, job.offsets, count, load(a, at(a_rows, r) + t), offsets, t)
    put(job.starts, len(a_rows), count)


@inner
def gather(out: Floats, out_rows: Ints, columns: Ints, job: Job, b: Floats, pieces: Ints) -> None:
    """out[r, k] += Σ value · b[offset, k] over row r's entries; out[r, k] is at out_rows[r] + columns[k]."""
    k = 0
    while len(pieces) - k > SMALL_GROUP:
        _gather(zeros(GROUP, LANES), out, out_rows, columns, job, b, pieces, k)
        k += GROUP
    if k < len(pieces):
        _gather(zeros(SMALL_GROUP, LANES), out, out_rows, columns, job, b, pieces, k)


@inner
def _gather(
    zero: Vector, out: Floats, out_rows: Ints, columns: Ints, job: Job, b: Floats, pieces: Ints, k: int
) -> None:
    sources, targets = pick(pieces, k, zero), pick(columns, k, zero)
    for r in range(len(out_rows)):
        sums = zero
        for entry in range(at(job.starts, r), at(job.starts, r + 1)):
            sums += at(job.values, entry) * load_rows(b, sources, at(job.offsets, entry))
        add_rows(out, targets, at(out_rows, r), sums, len(pieces) - k)


@inner
def scatter(out: Floats, pieces: Ints, job: Job, b: Floats, b_rows: Ints, columns: Ints) -> None:
    """The transpose of `gather`: out[offset, k] += value · b[r, k] for each of row r's entries."""
    tile = zeros(SMALL_GROUP, LANES)
    for k in range(0, len(pieces), SMALL_GROUP):
        sources, targets = pick(columns, k, tile), pick(pieces, k, tile)
        for r in range(len(b_rows)):
            row = load_rows(b, sources, at(b_rows, r))
            for entry in range(at(job.starts, r), at(job.starts, r + 1)):
                add_rows(out, targets, at(job.offsets, entry), at(job.values, entry) * row, len(pieces) - k)
