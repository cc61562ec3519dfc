"""A table gives the same pictures however it was saved, or an error that names the line."""

import bz2
import csv
import gzip
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest

from melonink import data
from melonink.errors import InputError

HEADER = ["label", *(f"pixel{at}" for at in range(784))]


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def label_last(rows):
    return [[*row[1:], row[0]] for row in rows]


def label_amid(rows):
    return [[*row[1:300], row[0], *row[300:]] for row in rows]


def with_gap(rows, at):
    return [[*row[:at], "", *row[at:]] for row in rows]


def fractions(rows, point="."):
    return [[row[0], *(f"{int(cell) / 255:.6g}".replace(".", point) for cell in row[1:])] for row in rows]


def one_hot(label):
    return [str(int(digit == int(label))) for digit in range(10)]


def quoted(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


def numbered(rows, start=0, form="{}"):
    return [[form.format(at), *row] for at, row in enumerate(rows, start)]


FORMS = {
    "plain": text,
    "header": lambda rows: text([HEADER, *rows]),
    "header 1x1": lambda rows: text(
        [["label", *(f"{at // 28 + 1}x{at % 28 + 1}" for at in range(784))], *rows]
    ),
    "header of numbers": lambda rows: text([list(map(str, range(785))), *rows]),
    "header with one odd name": lambda rows: text([["label", "corner", *HEADER[2:]], *rows]),
    "header in German": lambda rows: text([["Ziffer", *HEADER[1:]], *rows], ";"),
    "header repeated by cat": lambda rows: text([HEADER, *rows[:9], HEADER, *rows[9:]]),
    "label last": lambda rows: text(label_last(rows)),
    "label last with a header": lambda rows: text(label_last([["class", *HEADER[1:]], *rows])),
    "one-hot after": lambda rows: text([row[1:] + one_hot(row[0]) for row in rows]),
    "one-hot before": lambda rows: text([one_hot(row[0]) + row[1:] for row in rows]),
    "a label and one-hot": lambda rows: text([row + one_hot(row[0]) for row in rows]),
    "an index and one-hot": lambda rows: text(numbered([row[1:] + one_hot(row[0]) for row in rows])),
    "labels as OpenML quotes them": lambda rows: text([[*row[1:], f"'{row[0]}'"] for row in rows]),
    "labels that were bytes": lambda rows: text([[*row[1:], f"b'{row[0]}'"] for row in rows]),
    "label amid the pixels": lambda rows: text(label_amid([HEADER, *rows])),
    "label amid the pixels, in German": lambda rows: text(label_amid([["Ziffer", *HEADER[1:]], *rows])),
    "an empty column amid the pixels": lambda rows: text(with_gap([HEADER, *rows], 300)),
    "an empty column and no header": lambda rows: text(with_gap(rows, 300)),
    "an empty column after the label": lambda rows: text(with_gap([HEADER, *rows], 1)),
    "an empty column in a numbered header": lambda rows: text(
        with_gap([list(map(str, range(785))), *rows], 300)
    ),
    "leading zeros": lambda rows: text([[cell.zfill(3 + len(cell) % 2) for cell in row] for row in rows]),
    "index": lambda rows: text(numbered(rows)),
    "index and label last": lambda rows: text(numbered(label_last(rows), 1)),
    "file names": lambda rows: text([["file", *HEADER], *numbered(rows, form="scan {}.png")]),
    "a column of writers": lambda rows: text([[*HEADER, "writer"], *([*row, "Ada"] for row in rows)]),
    "0..1": lambda rows: text(fractions(rows)),
    "decimal commas": lambda rows: text(fractions(rows, ","), ";"),
    "decimal commas and tabs": lambda rows: text(fractions(rows, ","), "\t"),
    "decimal commas in quotes": lambda rows: text(quoted(fractions(rows, ","))),
    "semicolons": lambda rows: text(rows, ";"),
    "tabs": lambda rows: text(rows, "\t"),
    "spaces": lambda rows: text(rows, " "),
    "aligned": lambda rows: text([[cell.rjust(4) for cell in row] for row in rows], ""),
    "comma and space": lambda rows: text([HEADER, *rows], ", "),
    "quotes": lambda rows: text(quoted([HEADER, *rows])),
    "Excel took each row for a cell": lambda rows: "".join(f'"{",".join(row)}"\r\n' for row in rows),
    "all pixels in one cell": lambda rows: "label,pixels\n" + text([[r[0], " ".join(r[1:])] for r in rows]),
    "all pixels in quotes": lambda rows: text(quoted([[" ".join(row[1:]), row[0]] for row in rows])),
    "all pixels as a list": lambda rows: text([[row[0], f'"[{", ".join(row[1:])}]"'] for row in rows]),
    "decimal commas and spaces": lambda rows: text(fractions(rows, ","), " "),
    "CRLF": lambda rows: text(rows, end="\r\n"),
    "CR CR LF": lambda rows: text(rows, end="\r\r\n"),
    "CR": lambda rows: text(rows, end="\r"),
    "no last newline": lambda rows: text(rows).rstrip(),
    "blank rows": lambda rows: "\n" + text(rows[:5]) + "\n  \n" + text(rows[5:]) + "," * 784 + "\n\n",
    "trailing separator": lambda rows: text([HEADER, *rows], end=",\n"),
    "an empty first column": lambda rows: text([["", *row] for row in (HEADER, *rows)]),
    "title": lambda rows: "My digits, 2024\n\n" + text([HEADER, *rows]),
    "title padded by Excel": lambda rows: text([["My digits", *[""] * 784], HEADER, *rows]),
    "title without a header": lambda rows: "My digits\n" + text(rows),
    "Excel's sep line": lambda rows: "sep=;\n" + text([HEADER, *rows], ";"),
    "7.0": lambda rows: text([[f"{row[0]}.0", *row[1:]] for row in rows]),
    "7,00 everywhere": lambda rows: text([[f"{cell},00" for cell in row] for row in rows], ";"),
    "full-width labels": lambda rows: text([[chr(0xFF10 + int(row[0])), *row[1:]] for row in rows]),
    "R write.csv": lambda rows: text([quoted([["", *HEADER]])[0], *numbered(rows, 1, '"{}"')]),
    "R write.csv2": lambda rows: text(
        [['""', *(f'"V{at}"' for at in range(1, 786))], *numbered(fractions(rows, ","), 1, '"{}"')], ";"
    ),
    "R write.table": lambda rows: text([quoted([HEADER])[0], *numbered(rows, 1, '"{}"')], " "),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_digits(form, rows, tmp_path, assert_digits):
    (path := tmp_path / "digits.csv").write_bytes(FORMS[form](rows).encode())
    assert_digits(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("copies", [1, 3])
def test_chinese_text_in_any_encoding(encoding, copies, rows, digits, tmp_path):
    header = ["标签", *(f"像素{at}" if copies == 1 else f"p{at}" for at in range(784))]
    named = [["零一二三四五六七八九"[int(row[0])], *row[1:]] for row in rows] * copies
    (path := tmp_path / "数字.csv").write_bytes(text([header, *named], end="\r\n").encode(encoding))
    found = data.load(path)
    assert found.label_names == [row[0] for row in named]
    assert (found.images[: len(digits)] == digits.images).all()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "words", ["零一二三四五六七八九", "壹贰叁肆伍", "猫狗", "是否", ["好瓜", "坏瓜"]], ids=len
)
def test_a_few_chinese_labels_are_enough(encoding, words, rows, tmp_path):
    named = [[words[at % len(words)], *row[1:]] for at, row in enumerate(rows)]
    (path := tmp_path / "a.csv").write_bytes(text([HEADER, *named]).encode(encoding))
    assert data.load(path).label_names == [row[0] for row in named]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("header", ["label\n", "labels\n", "target\r\n"])
def test_a_long_list_of_words_is_not_cut_within_a_character(encoding, header, tmp_path):
    good, bad = "好瓜" * 10, "坏瓜" * 10
    np.save(tmp_path / "x.npy", np.zeros((2000, 28, 28), np.uint8))
    (tmp_path / "y.txt").write_bytes((header + f"{good}\n{bad}\n" * 1000).encode(encoding))
    assert data.load(tmp_path, ink=False).counts == {good: 1000, bad: 1000}


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("big5", "貓 狗"), ("cp932", "ねこ いぬ"), ("cp1251", "кошка собака"), ("cp1252", "fünf zwölf")],
)
def test_labels_that_may_be_misspelled_are_told_and_stay_apart(encoding, words, rows, tmp_path):
    named = [[words.split()[at % 2], *row[1:]] for at, row in enumerate(rows)]
    (path := tmp_path / "a.csv").write_bytes(text(named).encode(encoding))
    found = data.load(path)
    assert list(found.counts.values()) == [20, 20]
    assert "save it as UTF-8" in found.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["label", "标签"])
def test_utf_16_without_its_mark_is_named(encoding, name, rows, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(text([[name, *HEADER[1:]], *rows]).encode(encoding))
    with pytest.raises(InputError, match="UTF-16 without a byte-order mark; save it as UTF-8"):
        data.load(path)


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1252", "Übung für März"),
        ("cp1251", "Цифры"),
        ("cp932", "手書き数字"),
        ("big5", "手寫"),
        ("cp1250", "Číslice žáků"),
    ],
)
def test_a_title_in_any_encoding(encoding, title, rows, tmp_path, assert_digits):
    (path := tmp_path / "a.csv").write_bytes(f"{title}\n{text(rows, ';')}".encode(encoding))
    assert_digits(path)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_known_without_its_suffix(pack, rows, tmp_path, assert_digits):
    (path := tmp_path / "digits.csv").write_bytes(pack(text(rows).encode()))
    assert_digits(path)


def test_a_zipped_table(rows, tmp_path, assert_digits):
    with zipfile.ZipFile(tmp_path / "digits.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("digits.csv", text(rows))
    assert_digits(tmp_path / "digits.zip")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"index": False},
        {"header": False},
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "encoding": "utf-16"},
        {"quoting": csv.QUOTE_ALL},
        {"float_format": "%.4f", "index_label": "id"},
    ],
    ids=str,
)
@pytest.mark.parametrize("place", [0, 784])
def test_what_pandas_writes(options, place, digits, tmp_path, assert_digits):
    frame = pd.DataFrame(digits.images.reshape(-1, 784) / 255, index=np.arange(len(digits))[::-1] * 7)
    frame.insert(place, "answer", digits.labels)
    frame.to_csv(tmp_path / "digits.csv", **options)
    assert_digits(tmp_path / "digits.csv")


def test_a_table_that_went_through_pandas_twice(rows, tmp_path, assert_digits):
    (path := tmp_path / "digits.csv").write_text(text([HEADER, *rows]))
    for _ in range(2):
        pd.read_csv(path).to_csv(path)
    assert_digits(path)


def test_pandas_dummies_are_one_hot(digits, tmp_path, assert_digits):
    frame = pd.DataFrame(digits.images.reshape(-1, 784)).assign(label=digits.labels)
    pd.get_dummies(frame, columns=["label"]).to_csv(tmp_path / "digits.csv", index=False)
    assert_digits(tmp_path / "digits.csv")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"delimiter": ","},
        {"fmt": "%d", "header": "my digits"},
        {"delimiter": ",", "header": ",".join(HEADER)},
    ],
    ids=["default", "commas", "comment", "header"],
)
def test_what_savetxt_writes(options, rows, tmp_path, assert_digits):
    np.savetxt(tmp_path / "digits.txt", np.array(rows, int), **options)
    assert_digits(tmp_path / "digits.txt")


@pytest.mark.parametrize(
    "write",
    [
        np.savetxt,
        lambda path, values: pd.DataFrame(values).to_csv(path),
        lambda path, values: pd.DataFrame(values).add_prefix("v").to_csv(path, index=False, sep=";"),
    ],
    ids=["savetxt", "pandas", "header"],
)
def test_labels_in_a_file_of_their_own(write, digits, tmp_path, assert_digits):
    write(tmp_path / "X_train.csv", digits.images.reshape(-1, 784))
    write(tmp_path / "y_train.csv", digits.labels)
    assert_digits(tmp_path)
    assert_digits(tmp_path / "y_train.csv", tmp_path / "X_train.csv")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("label,id\n", "{label},{at}\n"),
        ("id,label,writer\n", "{at},{label},ada\n"),
        ("id;label;\n", "{at};{label};\n"),
        ("My digits\n\nid,label\n", "{at},{label}\n"),
        ("", "{at},{label},\n"),
    ],
)
def test_the_labels_column_in_a_file_of_labels(header, row, digits, tmp_path, assert_digits):
    np.save(tmp_path / "x.npy", digits.images)
    rows = (row.format(at=at, label=label) for at, label in enumerate(digits.labels))
    (tmp_path / "y.csv").write_text(header + "".join(rows))
    assert_digits(tmp_path)


@pytest.mark.parametrize("labels", [list("abxyz"), ["ankle boot", "bag"], ["0", "1"] * 392], ids=len)
def test_a_bare_list_of_labels_is_no_header_and_no_picture(labels, tmp_path):
    np.save(tmp_path / "x.npy", data.mnist("test").images[: len(labels)])
    (tmp_path / "y.txt").write_text("\n".join(labels))
    assert data.load(tmp_path).label_names == labels


@pytest.mark.parametrize(
    "scale", [lambda x: x / 127.5 - 1, lambda x: (x / 255 - 0.1307) / 0.3081, lambda x: x * 257.0]
)
def test_any_scale_gives_the_same_pixels(scale, digits, tmp_path, assert_digits):
    np.savetxt(
        tmp_path / "a.csv", np.column_stack([digits.labels, scale(digits.images.reshape(-1, 784))]), "%g"
    )
    assert_digits(tmp_path / "a.csv")


@pytest.mark.parametrize("values", [("0", "1"), ("0.0", "1.0"), ("FALSE", "TRUE")])
def test_zeros_and_ones_are_black_and_white(values, rows, digits, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        text([[r[0], *(values[int(c) > 127] for c in r[1:])] for r in rows])
    )
    assert (data.load(path).images == data.Dataset.from_arrays((digits.images > 127) * 255).images).all()


@pytest.mark.parametrize("side", [8, 16, 32])
@pytest.mark.parametrize("last", [False, True])
def test_any_square_size_is_scaled(side, last, digits, tmp_path):
    at = np.linspace(3, 24, side).astype(int)
    small = np.rint(digits.images[:, at][:, :, at] / 255 * 16)
    table = np.column_stack([digits.labels, small.reshape(len(small), -1)])
    np.savetxt(tmp_path / "a.csv", np.roll(table, -last, axis=1), "%d", ",")
    found = data.load(tmp_path / "a.csv")
    assert found.label_names == digits.label_names
    assert (found.images == data.Dataset.from_arrays(np.rint(small / 16 * 255)).images).all()


@pytest.mark.parametrize("count", [1, 2, 12, 40])
@pytest.mark.parametrize(
    "write",
    [
        text,
        lambda rows: text([list(map(str, range(784))), *rows]),
        lambda rows: text([HEADER[1:], *rows]),
        lambda rows: text([["", *map(str, range(784))], *numbered(rows)]),
        lambda rows: text([["ImageId", *HEADER[1:]], *numbered(rows, 1)]),
    ],
    ids=["bare", "numbers", "names", "index", "id"],
)
def test_a_table_without_labels(write, count, rows, digits, tmp_path):
    (path := tmp_path / "questions.csv").write_text(write([row[1:] for row in rows[:count]]))
    found = data.load(path)
    assert found.labels is None
    assert np.array_equal(found.images, digits.images[:count])


def test_an_index_without_a_header_is_no_label(rows, tmp_path):
    (path := tmp_path / "questions.csv").write_text(text(numbered([row[1:] for row in rows[:12]])))
    assert data.load(path).labels is None


@pytest.mark.parametrize("arrange", [list, label_last])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_very_few_rows(arrange, count, rows, digits, tmp_path):
    (path := tmp_path / "a.csv").write_text(text(arrange(rows[:count])))
    assert data.load(path).label_names == digits.label_names[:count]


def test_one_of_each_letter_is_no_index(rows, tmp_path):
    letters = "abcdefghijklmnopqrstuvwxyz"
    (path := tmp_path / "a.csv").write_text(text([[letter, *rows[0][1:]] for letter in letters]))
    assert data.load(path).classes == tuple(letters)


def test_a_sorted_table_is_not_judged_by_its_top(tmp_path):
    test = data.mnist("test")
    chosen = test.take(np.argsort(test.labels, kind="stable")[:1200])
    np.savetxt(
        tmp_path / "a.csv", np.column_stack([chosen.images.reshape(-1, 784), chosen.labels]), "%d", ","
    )
    assert data.load(tmp_path / "a.csv").counts == {"0": 980, "1": 220}


@pytest.mark.parametrize("arrange", [list, label_last])
@pytest.mark.parametrize("zeros_only", [False, True])
def test_dark_ink_on_white(arrange, zeros_only, rows, tmp_path):
    rows = [row for row in rows if row[0] == "0" or not zeros_only]
    dark = [[row[0], *(str(255 - int(cell)) for cell in row[1:])] for row in rows]
    (path := tmp_path / "a.csv").write_text(text(arrange(dark)))
    found = data.load(path)
    assert found.label_names == [row[0] for row in rows]
    assert (found.images.reshape(-1, 784) == np.array(rows, int)[:, 1:]).all()


def test_when_both_ends_are_zero_the_assumption_is_told(rows, tmp_path):
    (path := tmp_path / "a.csv").write_text(text([row for row in rows if row[0] == "0"]))
    assert "first column was taken for the label" in data.load(path).warnings[0]


def test_two_columns_that_could_be_the_label_are_named(rows, tmp_path):
    table = [["a", "b", *HEADER[1:]], *([str(at % 3), *row] for at, row in enumerate(rows))]
    (path := tmp_path / "a.csv").write_text(text(table))
    with pytest.raises(InputError, match=r"could be column 'a' or 'b'.*label"):
        data.load(path)


@pytest.mark.parametrize("line", [1, 2, 40])
@pytest.mark.parametrize(
    "damage",
    [
        lambda row: row[:400],
        lambda row: row[:3],
        lambda row: [*row, "5"],
        lambda row: ["", *row[1:]],
        lambda row: ["NaN", *row[1:]],
        *(
            lambda row, cell=cell: [*row[:300], cell, *row[301:]]
            for cell in ("x", "nan", "inf", "", '"', "2550", "256", "300", "-7")
        ),
        lambda row: [row[0], *["NA"] * 784],
        lambda row: [*row[:784], "x"],
        lambda row: [row[0], "x", *row[2:]],
    ],
)
def test_a_damaged_row_is_named_by_its_line(damage, line, rows, tmp_path):
    rows[line - 1] = damage(rows[line - 1])
    (path := tmp_path / "a.csv").write_text("\n" + text(rows))
    with pytest.raises(InputError, match=rf"a\.csv, line {line + 1}\b"):
        data.load(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text([HEADER]), "no rows of pixels"),
        ("\n\n  \n", "only blank lines"),
        ("name,age\nAda,36\n", "no rows of pixels"),
        (text([[str(at * at % 7) for at in range(700)]] * 3), "700 columns"),
    ],
    ids=["header only", "blank", "another table", "not square"],
)
def test_a_table_without_pictures_says_why(content, cause, tmp_path):
    (path := tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        data.load(path)


@pytest.mark.parametrize("arrange", [sorted, reversed])
def test_pixel_columns_are_placed_by_their_names(arrange, rows, tmp_path, assert_digits):
    pd.DataFrame(rows, columns=HEADER)[list(arrange(HEADER))].to_csv(tmp_path / "a.csv", index=False)
    assert_digits(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "arrange",
    [
        lambda table: [row[:-1] for row in table],
        lambda table: [table[0], *([*row[:-1], ""] for row in table[1:])],
    ],
    ids=["a column is missing", "a column is empty"],
)
def test_a_label_column_is_never_taken_for_a_pixel(arrange, rows, tmp_path):
    (path := tmp_path / "a.csv").write_text(text(arrange([HEADER, *rows])))
    with pytest.raises(InputError, match="beside its column 'label'"):
        data.load(path)


@pytest.mark.parametrize("header", [[], [HEADER]], ids=len)
@pytest.mark.parametrize("arrange", [list, numbered])
def test_the_label_does_not_stand_in_for_an_emptied_column(header, arrange, rows, tmp_path):
    table = arrange([*header, *([*row[:300], "", *row[301:]] for row in rows)])
    (path := tmp_path / "a.csv").write_text(text(table))
    with pytest.raises(InputError, match=r"Column 30[12] of .*a\.csv is empty"):
        data.load(path)


def test_files_that_were_joined_may_repeat_the_mark_but_not_change_the_encoding(rows, tmp_path):
    part = text([["七", *row[1:]] for row in rows])
    (path := tmp_path / "a.csv").write_bytes(part.encode("utf-8-sig") * 5)
    assert data.load(path).counts == {"七": 200}
    path.write_bytes(part.encode() * 2 + part.encode("gbk"))
    with pytest.raises(InputError, match="changes its encoding midway"):
        data.load(path)


@pytest.mark.parametrize("cell", ["", "NaN", "NA", "n/a", "-inf", "#N/A", "#DIV/0!", "#NAME?", "NULL"])
def test_a_cell_without_a_value_never_becomes_a_class(cell, rows, tmp_path):
    (path := tmp_path / "a.csv").write_text(text([HEADER, *rows[:3], [cell, *rows[3][1:]], *rows[4:]]))
    with pytest.raises(InputError, match="line 5: the label is missing"):
        data.load(path)
