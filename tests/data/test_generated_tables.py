"""Any mixture of the ways to save a table is read rightly, and no damage to one ends in a traceback."""

import csv
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from melonink import data
from melonink.data.formats.table.cells import numbers_in
from melonink.data.formats.text import decode
from melonink.errors import InputError

seeded = settings(max_examples=40, derandomize=True, database=None, deadline=None)


@st.composite
def tables(draw):
    """The text of a table, with the pictures and labels that it holds."""

    def one_of(*choices):
        return draw(st.sampled_from(choices))

    digits = data.mnist("test").take(slice(draw(st.integers(0, 9000)), None)).take(slice(one_of(25, 12, 65)))
    kept = np.linspace(0, 27, one_of(8, 16, 28)).astype(int)
    images = digits.images[:, kept][:, :, kept]
    images = 255 - images if one_of(False, True) else images
    frame = pd.DataFrame(images.reshape(len(images), -1) / one_of(1, 255))
    frame = frame.add_prefix(one_of("", "pixel", "V", "像素 "))
    labels = one_of(digits.labels, digits.labels * 1.0, np.array(list("abcdefghij"))[digits.labels])
    frame.insert(one_of(0, frame.shape[1]), one_of("label", "Class", "标签", "truth"), labels)
    frame.index += one_of(0, 1, 500)
    separator, decimal = one_of(",.", ";,", ";.", "\t.", "\t,", " .", ",,")
    text = frame.to_csv(
        sep=separator,
        decimal=decimal,
        header=one_of(True, False),
        index=one_of(False, True),
        float_format=one_of("%g", None, "%.5f", "%.4e"),
        quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        lineterminator=one_of("\n", "\r\n", "\r\r\n", separator + "\n"),
    )
    return one_of("", "\ufeff", "Digits of class 3b, 2024\n", "\n") + text, images, labels


def load(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.csv").write_bytes(text.encode())
        return data.load(Path(folder, "a.csv"), ink=False)


@seeded
@given(tables())
def test_any_mixture_of_forms_is_read_rightly(table):
    text, images, labels = table
    found, wanted = load(text), data.Dataset.from_arrays(images, labels, ink=False)
    assert found.label_names == wanted.label_names
    assert np.array_equal(found.images, wanted.images)


@seeded
@given(tables(), st.data())
def test_damage_is_refused_or_costs_no_row(table, chosen):
    text, images, _ = table
    at = chosen.draw(st.sampled_from([0, 5, len(text) // 2, len(text) - 5])) + chosen.draw(st.integers(0, 4))
    insert = chosen.draw(st.text("\"',; \t#.-e9x\0\ufeff七", max_size=3))
    assume("\n" not in text[at : at + 1])
    with suppress(InputError):
        assert len(load(text[:at] + insert + text[at + 1 :])) >= len(images)


@settings(seeded, max_examples=150)
@given(
    st.lists(
        st.lists(st.integers(0, 260).map(str) | st.text("0259", max_size=4), min_size=2, max_size=4),
        min_size=1,
        max_size=3,
    )
)
def test_lines_parsed_at_once_agree_with_python(rows):
    values = numbers_in([",".join(row) for row in rows], ",", 3)
    if all(len(row) == 3 and all(row) for row in rows):
        assert values.tolist() == [list(map(int, row)) for row in rows]
    else:
        assert values is None


@settings(seeded, max_examples=150)
@given(
    st.text('#"-,7a\n', max_size=3),
    st.text("零壹贰猫狗标签好瓜é1,", max_size=30),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
)
def test_chinese_text_is_right_however_it_starts(start, rest, encoding):
    text = f"{start}{rest}数字"
    assert str(decode(text.encode(encoding), "a.txt")) == text
