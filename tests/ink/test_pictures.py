"""The picture files that people bring, each written here and read by the bundled model."""

import io
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from melonink.errors import InputError
from melonink.ink.decode import open_picture


def clear(cover, tone, mode="RGBA"):
    """Ink of one tone on a transparent ground, which hides the same tone."""
    return Image.fromarray(np.dstack([*3 * [np.full_like(cover, tone)], cover])).convert(mode)


def keyed(gray):
    """A palette whose two colors are both black, the first of them transparent."""
    image = Image.fromarray(np.uint8(gray < 128))
    image.putpalette([0, 0, 0] * 2)
    image.info["transparency"] = 0
    return image


FORMS = {
    "gray.png": Image.fromarray,
    "chalk.png": lambda gray: Image.fromarray(255 - gray),
    "yellow.png": lambda gray: Image.fromarray(np.dstack([gray | 255, gray | 255, gray])),
    "black-on-clear.png": lambda gray: clear(255 - gray, 0),
    "white-on-clear.png": lambda gray: clear(255 - gray, 255),
    "gray-and-alpha.png": lambda gray: clear(255 - gray, 0, "LA"),
    "clear-margin.png": lambda gray: Image.fromarray(gray).convert("RGBA").crop((-9, -9, 169, 169)),
    "wide-clear-margin.png": lambda gray: Image.fromarray(gray).convert("RGBA").crop((0, 0, 300, 300)),
    "keyed.png": keyed,
    "keyed.gif": keyed,
    "palette.png": lambda gray: Image.fromarray(gray).convert("RGB").quantize(4),
    "one-bit.bmp": lambda gray: Image.fromarray(gray > 128),
    "sixteen-bit.png": lambda gray: Image.fromarray(gray * np.uint16(200) + 5000),
    "float.tiff": lambda gray: Image.fromarray(gray / np.float32(255)),
    "cmyk.jpg": lambda gray: Image.fromarray(gray).convert("CMYK"),
    "lossy.webp": Image.fromarray,
    "plain.pgm": Image.fromarray,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_file_gives_the_digit(bundled, written, tmp_path, name):
    for digit in "047":
        FORMS[name](written(digit)).save(tmp_path / name)
        assert bundled.recognize(tmp_path / name).label == digit


ARRAYS = {
    "0 to 1": lambda gray: gray / 255,
    "-1 to 1": lambda gray: gray / 127.5 - 1,
    "0 to 16": lambda gray: (255.0 - gray) // 15.9,
    "booleans": lambda gray: gray < 128,
    "a row": lambda gray: gray.ravel(),
    "a batch of one": lambda gray: gray[None, :, :, None],
    "lists": lambda gray: gray.tolist(),
    "channels first": lambda gray: np.stack(3 * [gray]),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_every_form_of_array_gives_the_digit(bundled, written, name):
    assert bundled.recognize(ARRAYS[name](written("2", 30))).label == "2"


@pytest.mark.parametrize(
    "how",
    [
        {"height": 14, "sheet": (900, 600), "place": (0.95, 0.05)},
        {"sheet": (300, 300), "place": (0, 1)},
        {"height": 400, "pen": 0},
        {"pen": 0.22},
        {"height": 8, "pen": 0.14, "sheet": (10, 10)},
    ],
    ids=["small in a corner", "touching the edges", "hair-thin", "very thick", "a thumbnail"],
)
def test_every_way_of_drawing_gives_the_digit(bundled, written, how):
    assert [bundled.recognize(written(digit, **how)).label for digit in "0123457"] == list("0123457")


@pytest.mark.parametrize("pen", [0.02, 0.2])
def test_a_drawing_of_one_digit_is_not_read_as_a_page(bundled, written, monkeypatch, pen):
    monkeypatch.delattr(type(bundled), "read")
    pictures = [Image.fromarray(written(digit, 40, pen)).resize((280, 280)) for digit in "0235"]
    assert [bundled.recognize(picture).label for picture in pictures] == list("0235")


def test_a_large_shaded_photo_is_turned_upright(bundled, written, tmp_path):
    sheet = Image.fromarray(written("6", 150, 0.04, (1000, 750), (0.7, 0.4), ink=50, paper=160))
    light = np.where(np.add.outer(np.arange(750), np.arange(1000)) < 900, 0.55, 1)
    photo = Image.fromarray(np.uint8(sheet * light)).resize((4000, 3000)).rotate(180)
    exif = photo.getexif()
    exif[0x0112] = 3
    photo.convert("RGB").save(tmp_path / "photo.jpg", exif=exif)
    assert bundled.recognize(tmp_path / "photo.jpg").label == "6"


@pytest.mark.parametrize("color", [(0, 0, 0, 0), "white", "black", "teal"])
@pytest.mark.parametrize("size", [(1, 1), (1, 3), (9, 1), (28, 28), (640, 480)])
def test_a_blank_or_solid_picture_is_no_digit(bundled, color, size):
    assert bundled.recognize(Image.new("RGBA", size, color)).label is None


def test_the_same_picture_gets_the_same_answer(bundled, written):
    first, second = (bundled.recognize(written("3")).probabilities for _ in range(2))
    assert np.array_equal(first, second)


def png(picture):
    Image.fromarray(picture).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_an_open_file_is_read_like_its_bytes(written):
    picture = written("5")
    assert np.array_equal(open_picture(io.BytesIO(png(picture))), picture)


def declaring(side):
    content = png(np.zeros((1, 1), np.uint8))
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.filterwarnings("ignore:Image size")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a picture"),
        (b"<html>404</html>", "not a picture"),
        (png(np.random.default_rng(0).integers(256, size=(50, 50), dtype=np.uint8))[:900], "cut short"),
        (declaring(13_300), "more than .* pixels"),
        (declaring(100_000), "more than .* pixels"),
        (b"\0\0\0\x18ftypheic" + bytes(20), "pip install pillow-heif"),
    ],
    ids=["empty", "html", "cut", "large", "huge", "heic"],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, monkeypatch, content, message):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "seven.png").write_bytes(content)
    with pytest.raises(InputError, match=f"seven.png .*{message}"):
        open_picture(tmp_path / "seven.png")


@pytest.mark.parametrize(
    "array", [np.zeros((0, 5)), np.zeros(10), np.full((9, 9), np.nan), np.zeros((9, 9, 9)), None]
)
def test_an_array_that_is_no_picture_is_refused(array):
    with pytest.raises(InputError):
        open_picture(array)
