"""The forward pass of `conv` in about half the multiplications (Winograd, 1980; Lavin and Gray, 2016).

Convolving is multiplying polynomials, and their product is known from its values at a few points. So a band
of 4 output rows, under a filter of k rows, needs 4 + k − 1 products of a row with a row, instead of 4 k:

    y = Aᵀ [(G w) ∗ (Bᵀ x)]

G, Bᵀ and Aᵀ mix whole rows, and ∗ is the ordinary convolution along one row, once for each point.
"""

from dataclasses import dataclass

import numpy as np

from melonink.engine.jit import LANES, inner
from melonink.engine.kernels.operation import Batch, Call, Job, Operation, When
from melonink.engine.kernels.plan import Plan, Signal, floats, grid
from melonink.engine.kernels.products import clear, fill_rows, multiply
from melonink.engine.kernels.record import Floats, Ints
from melonink.engine.kernels.vector import Vector, at, load, load_column, pick, store_rows, zeros

BAND = 4
POINTS = (1, 0, -1, 2, -2, 0.5, -0.5)  # and infinity. Any more would cost digits, so k is at most 5.
MOST = len(POINTS) + 1


@dataclass(frozen=True)
class WinogradBuffers:
    x: Floats
    x_bands: Ints  # where each band starts in x, for every example
    x_width: int  # the floats in one row
    w: Floats
    w_width: int
    bias: Floats
    y: Floats
    y_bands: Ints
    y_width: int
    bands: int  # of one example
    block: int  # bands at a time
    size: int  # k
    g: Floats
    b: Floats
    a: Floats
    matrix_rows: Ints  # where each row starts in these three
    mixed_w: Floats  # [point][row of w]
    mixed_w_rows: Ints
    mixed_x_rows: Ints  # where each point starts in the job's mixed x, which is [point][band][row of x]
    y_rows: Ints  # where each row of a band starts in y
    patches: Ints  # where each patch starts in a point's mixed x
    products: Ints  # and where its product goes
    taps: Ints  # of one row of a patch
    w_rows: Ints


@Operation
def forward(layer: WinogradBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    points, step = len(layer.mixed_x_rows), layer.block * layer.y_width
    mixed_x, mixed_y = job.values, job.spare
    for first in range(begin * layer.bands, end * layer.bands, layer.block):
        bands = min(layer.block, end * layer.bands - first)
        for band in range(bands):
            x, to = layer.x[at(layer.x_bands, first + band) :], mixed_x[band * layer.x_width :]
            _mix(
                zeros(MOST, LANES),
                to,
                layer.mixed_x_rows,
                layer.b,
                x,
                points,
                layer.x_width,
                layer.x_width,
                layer,
            )
        count = bands * len(layer.patches) // layer.block
        patches, products = layer.patches[:count], layer.products[:count]
        for point in range(points):
            y, x = mixed_y[point * step :], mixed_x[at(layer.mixed_x_rows, point) :]
            if point == 0:  # Aᵀ adds the value at 1 to every row as it is
                fill_rows(y, products, layer.bias)
            else:
                clear(y, 0, bands * layer.y_width)
            w = layer.mixed_w[at(layer.mixed_w_rows, point) :]
            multiply(y, products, x, patches, layer.taps, w, layer.w_rows, len(layer.bias))
        for band in range(bands):
            y, to = mixed_y[band * layer.y_width :], layer.y[at(layer.y_bands, first + band) :]
            _mix(zeros(BAND, LANES), to, layer.y_rows, layer.a, y, points, step, layer.y_width, layer)


@Operation
def mix_weights(layer: WinogradBuffers, batch: Batch, job: Job, begin: int, end: int) -> None:
    to, width = layer.mixed_w, layer.w_width
    _mix(zeros(MOST, LANES), to, layer.mixed_w_rows, layer.g, layer.w, layer.size, width, width, layer)


@inner
def _mix(
    zero: Vector, out: Floats, out_rows: Ints, matrix: Floats,
    source: Floats, count: int, step: int, width: int, layer: WinogradBuffers,
) -> None:  # fmt: skip
    """out = matrix · source, where the source has `count` rows of `width` floats, `step` apart."""
    rows, targets = pick(layer.matrix_rows[: len(out_rows)], 0, zero), pick(out_rows, 0, zero)
    for j in range(0, width, LANES):
        sums = zero
        for i in range(count):
            sums += load_column(matrix, rows, i) * load(source, i * step + j)
        store_rows(out, targets, j, sums)


def _values(points: int, terms: int) -> np.ndarray:
    """The matrix that takes a polynomial's coefficients to its values. At infinity that is the last one."""
    return np.vstack([np.vander(POINTS[: points - 1], terms, increasing=True), np.eye(terms)[-1]])


def _flat(matrix: np.ndarray) -> Floats:
    return np.pad(matrix, ((0, 0), (0, MOST - matrix.shape[1]))).astype(np.float32).ravel()


def pays(x: Signal, y: Signal, size: int) -> bool:
    """Whether it saves a quarter of the products, and those are long enough to be worth the mixing."""
    height, points = y.shape[0], BAND + size - 1
    saves = -(-height // BAND) * points <= 0.75 * height * size
    return saves and points <= MOST and height >= BAND and size * x.shape[2] >= 32


def add_forward(plan: Plan, x: Signal, y: Signal, size: int, w: Floats, bias: Floats) -> Call:
    """Returns the call that must follow every change of w."""
    (height, width, _), points = y.shape, BAND + size - 1
    x_width, y_width, w_width = x.shape[1] * x.pitch, width * y.pitch, size * x.shape[2] * y.pitch
    tops = np.minimum(grid((-(-height // BAND), BAND)), height - BAND)  # the last band may overlap
    block = -(-48 // width)
    buffers = WinogradBuffers(
        x=x.values,
        x_bands=np.add.outer(grid((plan.capacity, x.stride)), tops * x_width).ravel(),
        x_width=x_width,
        w=w,
        w_width=w_width,
        bias=bias,
        y=y.values,
        y_bands=np.add.outer(grid((plan.capacity, y.stride)), tops * y_width).ravel(),
        y_width=y_width,
        bands=len(tops),
        block=block,
        size=size,
        g=_flat(_values(points, size)),
        b=_flat(np.linalg.inv(_values(points, points)).T),
        a=_flat(_values(points, BAND).T),
        matrix_rows=grid((MOST, MOST)),
        mixed_w=floats(points * w_width),
        mixed_w_rows=grid((points, w_width)),
        mixed_x_rows=grid((points, block * x_width + 16)),
        y_rows=grid((BAND, y_width)),
        patches=grid((block, x_width), (width, x.pitch)),
        products=grid((block * width, y.pitch)),
        taps=grid((size, x.pitch), (x.shape[2], 1)),
        w_rows=grid((size * x.shape[2], y.pitch)),
    )
    plan.reserve(entries=points * (block * x_width + 16), spare=points * block * y_width)
    plan.forward.append(Call(forward, buffers))
    return Call(mix_weights, buffers, range(1), When.STEP_ENDS)
