"""Digits drawn by Pillow, so that no test leans on the rasterizer or the skeletons that it checks."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import melonink
from melonink import data


def arc(x, y, across, down, start=0, stop=360):
    angles = np.radians(np.linspace(start, stop, 30))
    return [*zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True)]


# In a box that is 1 tall and at most 0.7 wide.
PATHS = {
    "0": [arc(0.33, 0.5, 0.33, 0.5)],
    "1": [[(0.12, 0), (0, 1)]],
    "2": [[*arc(0.32, 0.27, 0.3, 0.27, 190, 390), (0, 1), (0.7, 1)]],
    "3": [[*arc(0.3, 0.24, 0.3, 0.24, 210, 450), *arc(0.3, 0.74, 0.35, 0.26, 270, 510)]],
    "4": [[(0.15, 0), (0, 0.6), (0.7, 0.6)], [(0.55, 0.1), (0.5, 1)]],
    "5": [[(0.65, 0), (0.12, 0), *arc(0.3, 0.69, 0.35, 0.31, 230, 510)]],
    "6": [[*arc(0.55, 0.72, 0.55, 0.72, 270, 180), *arc(0.3, 0.73, 0.3, 0.27, 180, -180)]],
    "7": [[(0, 0), (0.7, 0), (0.25, 1)]],
    "8": [arc(0.32, 0.23, 0.27, 0.23), arc(0.32, 0.73, 0.32, 0.27)],
    "9": [[*arc(0.3, 0.26, 0.3, 0.26), (0.55, 1)]],
}


@pytest.fixture(scope="session")
def written():
    def write(digit, height=100, pen=0.08, sheet=None, place=(0.5, 0.5), ink=0, paper=255):
        """A picture of `digit`. `place` runs from (0, 0), touching the top left corner, to (1, 1)."""
        sheet, radius = sheet or (round(1.6 * height),) * 2, max(pen * height, 1) / 2
        strokes = [np.array(stroke) * height for stroke in PATHS[digit]]
        room = np.subtract(sheet, np.concatenate(strokes).max(axis=0) + 2 * radius)
        cover = Image.new("L", (2 * sheet[0], 2 * sheet[1]))
        draw = ImageDraw.Draw(cover)
        for stroke in strokes:
            points = [tuple(point) for point in 2 * (stroke + radius + room * place)]
            draw.line(points, 255, round(4 * radius))
            for point in points:
                draw.circle(point, 2 * radius - 0.5, 255)
        mode = "RGB" if isinstance(ink, tuple) else "L"
        return np.array(
            Image.composite(Image.new(mode, sheet, ink), Image.new(mode, sheet, paper), cover.reduce(2))
        )

    return write


@pytest.fixture(scope="session")
def bundled():
    return melonink.load()


@pytest.fixture(scope="session")
def mnist_test():
    return data.mnist("test")
