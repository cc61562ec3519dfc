"""Reading generated pages whose answers are known."""

import io
from difflib import SequenceMatcher

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

from melonink import reading

TEXT = "4096 17\n382 5"
BLUE = (40, 50, 140)


@pytest.mark.parametrize(
    "scene",
    [
        {},
        {"shadow": 0.6},
        {"color": (175, 175, 180), "shadow": 0.3},
        {"color": (220, 60, 60)},
        {"color": (235, 215, 40), "paper": (250, 250, 250)},
        {"color": (230, 230, 230), "paper": (40, 70, 50)},
        {"rules": "ruled", "color": BLUE, "turn": 2},
        {"rules": "squared", "color": BLUE, "turn": -3},
        {"desk": (110, 70, 40), "turn": 5},
        {"desk": (30, 30, 30), "shadow": 0.3},
        {"turn": -11},
    ],
    ids=str,
)
def test_numbers_and_lines_are_read_on_any_paper(model, write, scene):
    assert model.read(write(TEXT).photo(**scene)).text == TEXT


@pytest.mark.parametrize("height", [18, 240])
def test_any_size_of_writing(model, write, height):
    assert model.read(write("270 64", height=height).photo()).text == "270 64"


@pytest.mark.parametrize("text", ["0", "8888", "314"])
def test_a_crop_with_no_margin_in_either_polarity(model, write, text):
    ink = write(text).ink
    crop = np.asarray(ink.crop(ink.getbbox()))
    assert [model.read(picture).text for picture in (crop, ~crop)] == [text, text]


def test_a_dim_and_badly_compressed_copy_reads_the_same(model, write):
    file = io.BytesIO()
    ImageEnhance.Brightness(write(TEXT).photo(shadow=0.3)).enhance(0.4).save(file, "JPEG", quality=35)
    assert model.read(file.getvalue()).text == TEXT


@pytest.mark.parametrize("text", ["3.14", "-5", "2,75 -0.5", "10.25\n-368", "555-0142", "1,000.5"])
def test_points_commas_and_minus_signs_are_kept(model, write, text):
    assert model.read(write(text).photo()).text == text


@pytest.mark.parametrize("text", ["27~35", "~60"])
def test_a_short_dash_is_neither_lost_nor_a_point(model, write, text):
    assert model.read(write(text).photo()).text == text.replace("~", "-")


@pytest.mark.parametrize("text", ["2580", "36", "400"])
def test_digits_that_touch_are_parted(model, write, text):
    assert model.read(write(text, gap=-0.1).photo()).text == text


@pytest.mark.parametrize("text", ["295538", "636943", "3994850"])
def test_a_narrow_hand_that_joins_its_digits_writes_no_word(model, write, text):
    photo = write(text, gap=-0.12).photo()
    found = model.read(photo.resize((photo.width * 2 // 3, photo.height))).text
    assert SequenceMatcher(None, found, text).ratio() > 0.6  # overlapping strokes may be misread


@pytest.mark.parametrize("level", [0.3, 0.5])
def test_digits_in_two_pieces_are_joined(model, write, level):
    page = write("3 0586")
    for x, y, width, height in page.boxes[1::2]:
        page.ink.paste(0, (x, y + int(level * height), x + width, y + int(level * height) + 3))
    assert model.read(page.photo()).text == "3 0586"


def test_boxes_are_in_the_upright_original(model, write):
    page, file, exif = write(TEXT, height=150), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6  # "turn me right"
    page.photo().rotate(90, expand=True).save(file, "JPEG", exif=exif)
    boxes = [digit.box for digit in model.read(file.getvalue()).digits]
    np.testing.assert_allclose(boxes, page.boxes, atol=20)


def test_letters_are_left_out_and_reported(model, write):
    found = model.read(write("AK = 728 W").photo())
    assert found.text == "728"
    assert len(found.ignored) >= 3


def test_most_labels_of_a_form_add_no_digit_and_none_costs_one(model, write):
    labels = ["Amount", "Price", "Balance", "Zip Code", "Rent IV", "Total", "Phone", "Score", "Date"]
    page = write("\n".join(["       4372"] * len(labels)), height=40)
    for row, label in enumerate(labels, 1):
        ImageDraw.Draw(page.ink).text((30, 80 * row), label, 255, ImageFont.load_default(50), "ls")
    lines = model.read(page.photo()).text.split("\n")
    assert [line.split()[-1] for line in lines] == ["4372"] * len(labels)
    assert lines.count("4372") > len(labels) / 2


def test_small_zeros_stay_in_their_number_among_letters(model, write):
    page = write("AW 5000\nKA 100")
    for x, y, width, height in page.boxes[1:4] + page.boxes[5:]:
        zero = page.ink.crop((x, y, x + width, y + height))
        page.ink.paste(0, (x, y, x + width, y + height))
        page.ink.paste(zero.resize((width * 4 // 5, height * 2 // 3)), (x, y + height // 3))
    assert model.read(page.photo()).text == "5000\n100"


def test_a_row_of_boxes_adds_no_ones(model, write):
    page = write("2358", gap=0.6)
    for x, y, width, height in page.boxes:
        ImageDraw.Draw(page.ink).rectangle((x - 18, y - 20, x + width + 18, y + height + 20), None, 255, 2)
    assert model.read(page.photo()).text == "2358"


def test_the_walls_of_a_table_part_its_numbers(model, write):
    page = write("235874\n ", gap=0.4)
    pen, (width, height) = ImageDraw.Draw(page.ink), page.ink.size
    for y in (30, 150, 270):
        pen.line((20, y, width - 20, y), 255, 3)
    page.ink.paste(page.ink.crop((0, 50, width, 130)), (0, 170))  # the same row again, so the cells line up
    for x in (20, page.boxes[2][0] - 14, page.boxes[4][0] - 14, width - 20):
        pen.line((x, 30, x, height - 30), 255, 3)
    assert model.read(page.photo()).text == "23 58 74\n23 58 74"


def test_an_underline_and_a_frame_are_no_digits(model, write):
    page = write("314\n27")
    pen = ImageDraw.Draw(page.ink)
    pen.line((55, 126, page.boxes[2][0] + 55, 120), 255, 5)
    pen.ellipse((25, 150, page.boxes[4][0] + 95, 275), outline=255, width=4)
    assert model.read(page.photo()).text == "314\n27"


def test_a_pen_lying_on_the_sheet_does_not_set_the_scale(model, write):
    photo = ImageOps.expand(write("2695").photo(color=(120, 120, 170)), 200, (235, 230, 220))
    ImageDraw.Draw(photo).line((60, 60, 650, 130), "black", 45)
    assert model.read(photo).text == "2695"


@pytest.mark.parametrize(
    "scene", [{}, {"shadow": 0.6}, {"rules": "squared"}, {"desk": (110, 70, 40)}], ids=str
)
def test_a_sheet_without_writing_gives_no_text(model, write, scene):
    photo = write("      \n ").photo(**scene)
    assert (model.read(photo).text, model.recognize(photo).label) == ("", None)


def test_a_page_of_words_gives_no_text(model):
    page = Image.new("L", (700, 200), "white")
    words = "The watermelon network\nwent further than them"
    ImageDraw.Draw(page).text((30, 30), words, font=ImageFont.load_default(54))
    assert model.read(page).text == ""


def test_a_page_of_fine_print_gives_next_to_no_digits(model):
    page = Image.new("L", (1000, 700), "white")
    words = "\n".join(["The watermelon network went further than the others had thought"] * 20)
    ImageDraw.Draw(page).text((30, 30), words, font=ImageFont.load_default(28))
    assert len(model.read(page).digits) < 10


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2), (40, 40), (300, 300, 3)])
def test_flat_and_noisy_pictures_of_any_shape_give_no_text(model, shape):
    noise = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert [model.read(picture).text for picture in (noise, noise * 0, noise | 255)] == ["", "", ""]


def test_a_doubtful_digit_is_flagged_and_kept(model, write):
    def unsure_of_sevens(images):
        probabilities, rejection = model.network.score(images)
        return probabilities, np.where(probabilities.argmax(axis=1) == 7, 0.8, rejection)

    digits = reading.read(np.asarray(write("273").photo()), unsure_of_sevens, model.classes).digits
    assert [(digit.label, digit.doubtful) for digit in digits] == [("2", False), ("7", True), ("3", False)]


def test_small_writing_that_fills_a_large_page(model, write):
    rows = np.random.default_rng(0).integers(10, size=(30, 40))
    page = write("\n".join("".join(map(str, row)) for row in rows), height=24)
    assert abs(len(model.read(page.photo()).digits) - rows.size) < 0.02 * rows.size


def test_a_long_page_keeps_its_order(model, write):
    rows = np.random.default_rng(0).integers(10_000, 100_000, (10, 4))
    text = "\n".join(" ".join(map(str, row)) for row in rows)
    found = model.read(write(text, height=28).photo(turn=3)).text
    assert len(found) == len(text)
    assert sum(a != b for a, b in zip(found, text, strict=True)) <= 2


@pytest.mark.parametrize("scene", [{"shadow": 0.5}, {"rules": "squared"}, {"desk": (60, 40, 30)}], ids=str)
@pytest.mark.parametrize("digit", "16")
def test_one_digit_on_a_photo_is_recognized(model, write, scene, digit):
    assert model.recognize(write(digit, height=100).photo(**scene)).label == digit


@pytest.mark.parametrize(
    ("text", "gap"), [("47", 0.2), ("11", 0.4), ("30", -0.1), ("5\n8", 0), ("2    9", 0.2)]
)
def test_several_digits_get_no_label(model, write, text, gap):
    page = write(text, gap=gap)
    for picture in (page.ink, page.photo(shadow=0.4)):
        answer = model.recognize(picture)
        assert (answer.label, answer.several) == (None, True)
