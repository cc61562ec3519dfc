"""Random changes to a picture that leave its digit the same: affine, elastic and stroke width."""

import numpy as np
from numpy.typing import NDArray

from melonink.engine.jit import kernel
from melonink.ink.form import SIDE

# The largest change of each kind at strength 1. Small changes are likelier than large ones.
_TURN = 0.22  # radians
_SLANT = 0.35
_ZOOM = 0.15
_WIDEN = 0.3
_SHIFT = 2.0  # pixels
_BEND = 2.4  # pixels, at each knot of the elastic grid
_PEN = 0.9  # how far a stroke's soft edge is darkened or lightened

_PADDED = 32  # a black rim, so that sampling needs no test for the edge
_KNOTS = 5  # along each side
# Each pixel's share in the knots on either side of it, (knots, 28).
_SHARES = np.maximum(
    1 - abs(np.linspace(0, _KNOTS - 1, SIDE) - np.arange(_KNOTS)[:, None]), 0, dtype=np.float32
)


def augment(
    images: NDArray[np.uint8], indices: NDArray[np.integer], seeds: NDArray[np.uint64], strength: float = 1.0
) -> NDArray[np.uint8]:
    """A changed copy of each of `images[indices]`, (28, 28) each. A copy depends on its own seed alone."""
    if images.shape[1:] != (SIDE, SIDE) or len(seeds) != len(indices):
        raise ValueError("augment takes pictures of 28×28 and one seed for each index")
    chances = _chances(seeds, 7 + 2 * _KNOTS**2) * np.float32(strength)
    turn, slant, zoom, widen, down, right, pen = chances[:, :7].T[..., None, None]
    # Where each knot of a grid over the new picture lies in the old one.
    grid = np.linspace(-13.5, 13.5, _KNOTS, dtype=np.float32)
    y = grid[:, None] * np.exp(_ZOOM * zoom)
    x = grid * np.exp(_ZOOM * zoom + _WIDEN * widen) + _SLANT * slant * y
    cos, sin = np.cos(_TURN * turn), np.sin(_TURN * turn)
    knots = np.stack([cos * y + sin * x + _SHIFT * down, cos * x - sin * y + _SHIFT * right], axis=1)
    knots += _BEND * chances[:, 7:].reshape(knots.shape) + (_PADDED - 1) / 2
    # One small product a picture: a single large one would wake BLAS's threads, which spin beside ours.
    rows_of_knots = (knots.reshape(-1, 2 * _KNOTS, _KNOTS) @ _SHARES).reshape(-1, 2, _KNOTS, SIDE)
    pictures = np.ascontiguousarray(images[indices], np.uint8)
    _warp(pictures, rows_of_knots, _PEN * pen.ravel())
    return pictures


def _chances(seeds: NDArray[np.uint64], count: int) -> NDArray[np.float32]:
    """`count` numbers in -1..1 for each seed: the two halves of a SplitMix64 hash, subtracted."""
    steps = np.arange(1, count + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15
    bits = np.asarray(seeds, np.uint64)[:, None] + steps
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    halves = (bits ^ (bits >> 31)).view(np.uint32).astype(np.float32)
    return np.asarray((halves[:, ::2] - halves[:, 1::2]) / 2**32)


@kernel
def _warp(pictures: NDArray[np.uint8], rows_of_knots: NDArray[np.float32], pens: NDArray[np.float32]) -> None:
    """pictures[n, y, x] = pen(old picture at source[y, x]), in place, with bilinear sampling.

    rows_of_knots (n, 2, knots, 28) holds the source's y and x along each row of knots. Looking a pixel up is
    the one step that vector instructions cannot do. So it has a loop to itself, and fetches the square of
    four pixels to be blended as one word.
    """
    zero, one, last = np.float32(0), np.float32(1), np.float32(_PADDED - 2)
    old, squares = np.zeros(_PADDED * (_PADDED + 2), np.uint8), np.empty(_PADDED**2, np.uint32)
    source, found = np.empty((2, SIDE**2), np.float32), np.empty(SIDE**2, np.uint32)
    for n in range(len(pictures)):
        picture = pictures[n].reshape(-1)
        for y in range(SIDE):
            for x in range(SIDE):
                old[(y + 2) * _PADDED + x + 2] = picture[y * SIDE + x]
        for at in range(_PADDED**2):
            squares[at] = old[at] | old[at + 1] << 8 | old[at + _PADDED] << 16 | old[at + _PADDED + 1] << 24
        for axis in range(2):
            for y in range(SIDE):
                knot = y * (_KNOTS - 1) // SIDE
                share = _SHARES[knot + 1, y]
                for x in range(SIDE):
                    above, below = rows_of_knots[n, axis, knot, x], rows_of_knots[n, axis, knot + 1, x]
                    source[axis, y * SIDE + x] = min(last, max(zero, above + (below - above) * share))
        for pixel in range(SIDE**2):
            found[pixel] = np.int32(source[0, pixel]) * _PADDED + np.int32(source[1, pixel])
        for pixel in range(SIDE**2):
            found[pixel] = squares[found[pixel]]
        # Sampling softens the strokes' edges: a gain moves them outward, a raised foot inward.
        foot = np.float32(min(200.0, max(0.0, -200.0 * pens[n])))
        gain = np.float32((1.0 + 3.0 * max(0.0, pens[n])) * 255.0 / (255.0 - foot))
        for pixel in range(SIDE**2):
            from_y, from_x, square = source[0, pixel], source[1, pixel], found[pixel]
            down, right = from_y - np.floor(from_y), from_x - np.floor(from_x)
            upper = np.uint8(square) * (one - right) + np.uint8(square >> 8) * right
            lower = np.uint8(square >> 16) * (one - right) + np.uint8(square >> 24) * right
            tone = (upper * (one - down) + lower * down - foot) * gain + np.float32(0.5)
            picture[pixel] = np.int32(min(np.float32(255), max(zero, tone)))
