"""Random changes to a picture that leave its digit the same: affine, elastic and stroke width."""

import numpy as np
from numpy.typing import NDArray

from melonink.engine.jit import kernel

# The largest change of each kind at strength 1. Small changes are likelier than large ones.
_TURN = 0.22  # radians
_SLANT = 0.35
_ZOOM = 0.15
_WIDEN = 0.3
_SHIFT = 2.0  # pixels
_BEND = 2.4  # pixels, at each knot of the elastic grid
_PEN = 0.9  # how far a stroke's soft edge is darkened or lightened

_SIDE = 28
_PADDED = 32  # a black rim, so that sampling needs no test for the edge
_KNOTS = 5  # along each side


def augment(
    images: NDArray[np.uint8], indices: NDArray[np.integer], seeds: NDArray[np.uint64], strength: float = 1.0
) -> NDArray[np.uint8]:
    """A changed copy of each of `images[indices]`, (28, 28) each. A copy depends on its own seed alone."""
    if images.shape[1:] != (_SIDE, _SIDE) or len(seeds) != len(indices):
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
    # Each pixel's share in the knots on either side of it.
    shares = 1 - abs(np.linspace(0, _KNOTS - 1, _SIDE) - np.arange(_KNOTS)[:, None])
    # One small product a picture: a single large one would wake BLAS's threads, which spin beside ours.
    across = knots.reshape(-1, 2 * _KNOTS, _KNOTS) @ shares.clip(0).astype(np.float32)

    pictures = np.ascontiguousarray(images[indices], np.uint8)
    scratch = np.zeros(_PADDED**2, np.float32), np.empty(_SIDE**2, np.float32)
    _warp(pictures, across.reshape(-1, 2, _KNOTS, _SIDE), _PEN * pen.ravel(), *scratch)
    return pictures


def _chances(seeds: NDArray[np.uint64], count: int) -> NDArray[np.float32]:
    """`count` numbers in -1..1 for each seed: the two halves of a SplitMix64 hash, subtracted."""
    bits = (
        np.asarray(seeds, np.uint64)[:, None] + np.arange(1, count + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15
    )
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    halves = (bits ^ (bits >> 31)).view(np.uint32).astype(np.float32)
    return np.asarray((halves[:, ::2] - halves[:, 1::2]) / 2**32)


@kernel
def _warp(
    pictures: NDArray[np.uint8],
    sources: NDArray[np.float32],
    pens: NDArray[np.float32],
    old: NDArray[np.float32],
    new: NDArray[np.float32],
) -> None:
    """pictures[n, y, x] = pen(old picture at source(y, x)), in place, with bilinear sampling.

    sources (n, 2, knots, 28) holds y and x along each row of knots; the rows between are interpolated.
    """
    zero, one, last = np.float32(0), np.float32(1), np.float32(_PADDED - 2)
    for n in range(len(pictures)):
        for y in range(_SIDE):
            for x in range(_SIDE):
                old[(y + 2) * _PADDED + x + 2] = pictures[n, y, x]
        for y in range(_SIDE):
            position = y * (_KNOTS - 1) / (_SIDE - 1)
            knot = np.uint64(min(int(position), _KNOTS - 2))
            below, share = knot + np.uint64(1), np.float32(position - knot)
            for x in range(_SIDE):
                from_y = sources[n, 0, knot, x] * (one - share) + sources[n, 0, below, x] * share
                from_x = sources[n, 1, knot, x] * (one - share) + sources[n, 1, below, x] * share
                from_y, from_x = min(last, max(zero, from_y)), min(last, max(zero, from_x))
                row, column = np.int32(from_y), np.int32(from_x)
                down, right = from_y - np.float32(row), from_x - np.float32(column)
                at = row * _PADDED + column  # unsigned indices skip Numba's test for negative ones
                upper = old[np.uint32(at)] * (one - right) + old[np.uint32(at + 1)] * right
                lower = (
                    old[np.uint32(at + _PADDED)] * (one - right) + old[np.uint32(at + _PADDED + 1)] * right
                )
                new[y * _SIDE + x] = upper * (one - down) + lower * down
        # Sampling has softened the strokes' edges: a gain moves them outward, a raised foot inward.
        foot = np.float32(min(200.0, max(0.0, -200.0 * pens[n])))
        gain = np.float32((1.0 + 3.0 * max(0.0, pens[n])) * 255.0 / (255.0 - foot))
        for y in range(_SIDE):
            for x in range(_SIDE):
                tone = (new[y * _SIDE + x] - foot) * gain + np.float32(0.5)
                pictures[n, y, x] = np.int32(min(np.float32(255), max(zero, tone)))
