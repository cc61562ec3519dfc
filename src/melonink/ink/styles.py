"""Generated digits, in the styles that MNIST lacks: a skeleton, written by some hand, on some medium."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from melonink.ink import skeletons
from melonink.ink.fit import fit_all
from melonink.ink.form import SIDE
from melonink.ink.strokes import Stroke, draw


@dataclass(frozen=True)
class Medium:
    """What a digit is written with, and what becomes of it on the way to pixels."""

    share: float  # of all generated digits
    side: int  # of the picture, before it is normalized
    pen: tuple[float, float]  # the range of widths, as a share of the digit's size
    tremor: float = 0.3  # of the hand, in hundredths of the digit's size
    stretched: bool = False  # widened to fill a box
    grain: float = 0.0  # how unevenly the paper takes the ink
    binary: bool = False
    hollow: bool = False  # only the stroke's outline is inked


MEDIA = (
    Medium(0.33, side=44, pen=(0.02, 0.15)),  # a stylus or a finger
    Medium(0.10, side=44, pen=(0.02, 0.16), tremor=1.3),  # a mouse
    Medium(0.08, side=20, pen=(0.03, 0.11), tremor=1.0, binary=True),  # cells painted on a grid
    Medium(0.14, side=32, pen=(0.03, 0.12), grain=0.3),  # pencil or ballpoint
    Medium(0.10, side=28, pen=(0.03, 0.13), stretched=True, grain=0.15),  # a scan, cropped and squared
    Medium(0.11, side=32, pen=(0.11, 0.25), stretched=True, grain=0.25, binary=True),  # felt pen on a form
    Medium(0.09, side=17, pen=(0.07, 0.20), grain=0.15),  # a coarse scan
    Medium(0.03, side=10, pen=(0.10, 0.20), stretched=True),  # a thumbnail
    Medium(0.02, side=44, pen=(0.14, 0.24), hollow=True),  # bubble writing
)
_GROUP = 32  # digits that share a medium, and are normalized together


def generate(count: int, rng: np.random.Generator) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Normalized pictures (count, 28, 28) and their digits, each digit equally often."""
    styles = [list(skeletons.load("skeletons.toml")[str(digit)].values()) for digit in range(10)]
    labels = rng.permutation(np.arange(count, dtype=np.int32) % 10)
    images = np.empty((count, SIDE, SIDE), np.uint8)
    for start in range(0, count, _GROUP):
        medium = MEDIA[rng.choice(len(MEDIA), p=[medium.share for medium in MEDIA])]
        chosen = [styles[digit][rng.integers(len(styles[digit]))] for digit in labels[start : start + _GROUP]]
        pictures = np.stack([_draw(_write(style, medium, rng), medium, rng) for style in chosen])
        images[start : start + _GROUP] = fit_all(_soak(pictures, medium, rng))
    return images, labels


def _write(style: str, medium: Medium, rng: np.random.Generator) -> list[Stroke]:
    """One hand's version of a style: its own proportions, lean and haste, within about -1..1."""
    steps = 2 if rng.random() < 0.1 else 5  # a fast pointer reports few points, so its curves have corners
    strokes = skeletons.trace(style, rng, wobble=rng.uniform(1, 4.5), steps=steps)
    waist, side = rng.normal(0, (0.13, 0.1))  # how far the middle moves down, and right
    taper, bow = rng.normal(0, (0.14, 0.09))  # wider below than above; bent like a C
    tilt, lean, breadth = rng.normal(0, (0.085, 0.17, 0.25))
    breadth += 0.5 * (rng.random() < 0.08)  # a few hands are squat
    written = []
    for stroke in strokes:
        shake = rng.normal(0, medium.tremor, stroke.shape).cumsum(axis=0)
        shake -= np.arange(len(stroke))[:, None] / len(stroke) * shake[-1]  # it still ends where it aimed
        x, y = ((stroke + shake + rng.normal(0, 1.5, 2)) / 50 - 1).T
        x, y = x + side * (1 - x * x), y + waist * (1 - y * y)
        x = 0.7 * np.exp(breadth) * x * (1 + taper * y) + bow * y * y
        written.append(np.array([x - (lean + 0.07) * y, y + (tilt - 0.03) * x]).T)
    if rng.random() < 0.12:  # the pen lands or leaves with a flick
        tip = written[0][0] if rng.random() < 0.5 else written[-1][-1]
        written.append(np.array([tip, tip + rng.normal(0, 0.16, 2)]))
    if rng.random() < 0.1 and len(written[0]) > 12:  # the pen skips
        gap = rng.integers(2, len(written[0]) - 3)
        written[:1] = written[0][:gap], written[0][gap + 1 :]
    return written


def _draw(strokes: list[Stroke], medium: Medium, rng: np.random.Generator) -> NDArray[np.uint8]:
    pen, stretch = rng.uniform(*medium.pen), 1.0
    if medium.stretched:
        width, height = np.ptp(np.concatenate(strokes), axis=0)
        filled = (1 + pen) / (width / height + pen)  # the stretch that would make it square
        stretch = min(max(filled * rng.uniform(0.55, 1.0), 0.8), rng.uniform(1.5, 2.8))
        pen /= stretch**0.3
    picture = draw(strokes, pen, medium.side, stretch)
    return picture - ndimage.grey_erosion(picture, 5, mode="constant") if medium.hollow else picture


def _soak(pictures: NDArray[np.uint8], medium: Medium, rng: np.random.Generator) -> NDArray[np.float32]:
    """Let the paper take the ink unevenly, and the scanner cut it to black and white."""
    ink = pictures / np.float32(255)
    if medium.grain:
        noise = ndimage.gaussian_filter(rng.standard_normal(ink.shape, np.float32), (0, 1.2, 1.2))
        ink = ndimage.gaussian_filter(ink, (0, 0.8, 0.8)) if medium.binary else ink
        ink *= np.exp(noise * (medium.grain / noise.std()))
    return np.asarray(ink > 0.5 if medium.binary else ink.clip(0, 1), np.float32)
