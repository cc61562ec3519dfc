"""Pages with known answers: MNIST's test digits, written in lines and then photographed."""

import io
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import melonink
from melonink import data

LETTERS = {  # strokes in a box of side 1
    "A": [[(0, 1), (0.4, 0), (0.8, 1)], [(0.15, 0.65), (0.65, 0.65)]],
    "K": [[(0, 0), (0, 1)], [(0.6, 0), (0, 0.55), (0.7, 1)]],
    "W": [[(0, 0), (0.2, 1), (0.45, 0.2), (0.7, 1), (0.9, 0)]],
    "=": [[(0, 0.35), (0.7, 0.35)], [(0, 0.65), (0.7, 0.65)]],
    "-": [[(0, 0.52), (0.45, 0.5)]],
    "~": [[(0, 0.66), (0.07, 0.66)]],  # a hasty dash
    ".": [[(0.04, 0.93), (0.06, 0.96)]],
    ",": [[(0.12, 0.88), (0.1, 1.03), (0, 1.18)]],
}


@dataclass
class Page:
    ink: Image.Image  # light on black
    boxes: list  # of the digits, as (x, y, width, height)
    height: int  # of a digit; lines are twice as far apart

    def photo(
        self, color=(30, 30, 40), paper=(235, 230, 220), rules="", shadow=0.0, desk=None, turn=0, seed=0
    ):
        rng = np.random.default_rng(seed)
        sheet = Image.new("RGB", self.ink.size, paper)
        pen, thin = ImageDraw.Draw(sheet), max(1, self.height // 30)
        if rules in ("ruled", "squared"):  # the feet of the digits stand on the rules
            step = self.height * (2 if rules == "ruled" else 0.67)
            for y in np.arange(-thin, sheet.height, step):
                pen.line((0, y, sheet.width, y), (140, 160, 200), thin)
            for x in np.arange(0, sheet.width, step) if rules == "squared" else [self.height / 2]:
                pen.line((x, 0, x, sheet.height), (140, 160, 200), thin)
        sheet.paste(color, mask=self.ink)
        scene = sheet.convert("RGBA").rotate(turn, Image.Resampling.BICUBIC, expand=True)
        size = (int(1.5 * scene.width), int(1.5 * scene.height)) if desk else scene.size
        wood = Image.fromarray(rng.normal(1, 0.15, (size[1] // 6, 12)).astype(np.float32)).resize(size)
        ground = np.asarray(wood)[..., None] * desk if desk else np.full((*size[::-1], 3), paper)
        photo = Image.fromarray(ground.clip(0, 255).astype(np.uint8))
        photo.paste(scene, ((size[0] - scene.width) // 2, (size[1] - scene.height) // 2), scene)

        y, x = np.ogrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j]
        light = 1 - shadow * (0.5 + 0.5 * np.tanh(25 * (x + 0.4 * y - rng.uniform(0.5, 0.9))))
        tones = np.asarray(photo.filter(ImageFilter.GaussianBlur(0.6))) * light[..., None]
        tones += rng.normal(0, 2, (*light.shape, 1))
        file = io.BytesIO()
        Image.fromarray(tones.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
        return Image.open(file)


def write_page(glyphs, text, height=60, gap=0.2, seed=0, pen=0.11):
    """`glyphs[digit]` lists pictures of it. `gap` is in digit heights; below 0, digits touch."""
    rng, lines = np.random.default_rng(seed), text.split("\n")
    ink = Image.new("L", ((2 + 2 * max(map(len, lines))) * height, (2 * len(lines) + 1) * height))
    boxes, right = [], 0
    for row, line in enumerate(lines):
        x, y = height, (2 * row + 1) * height
        for sign in line:
            if sign.isdigit():
                glyph = Image.fromarray(glyphs[int(sign)][rng.integers(len(glyphs[int(sign)]))])
                glyph = glyph.crop(glyph.getbbox())
                width = round(glyph.width * height / glyph.height)
                glyph = glyph.resize((width, height), Image.Resampling.BICUBIC)
                ink.paste(255, (x, y), glyph.point(lambda tone: 3 * (tone - 100)))
                boxes.append((x, y, width, height))
            else:
                strokes = [np.array(stroke) * height for stroke in LETTERS.get(sign, [])]
                width = int(max((stroke[:, 0].max() for stroke in strokes), default=0.9 * height))
                for stroke in strokes:
                    for point in np.linspace(stroke[:-1], stroke[1:], height // 2).reshape(-1, 2):
                        ImageDraw.Draw(ink).circle((x + point[0], y + point[1]), pen * height / 2, 255)
            x += width + round(gap * height)
        right = max(right, x)
    return Page(ink.crop((0, 0, right + height, ink.height)), boxes, height)


def typical_digits():
    """For each class, the test digits most like its mean. A misreading is then the fault of the steps."""
    test, typical = data.mnist("test"), []
    for digit in range(10):
        images = test.images[test.labels == digit]
        pixels = images.reshape(len(images), -1).astype(np.float32)
        likeness = pixels @ pixels.mean(axis=0) / np.linalg.norm(pixels, axis=1)
        typical.append(images[np.argsort(-likeness)[:100]])
    return typical


@pytest.fixture(scope="session")
def write():
    """`write("12 3.4\\n-5", height=60, gap=0.2, seed=0)` gives a `Page`."""
    glyphs = typical_digits()
    return lambda *arguments, **settings: write_page(glyphs, *arguments, **settings)


@pytest.fixture(scope="session")
def model():
    return melonink.load()
