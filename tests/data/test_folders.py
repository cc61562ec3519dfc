"""Folders and zips with a picture in each file."""

import io
import shutil
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from melonink import data
from melonink.errors import InputError
from melonink.ink.decode import open_picture
from melonink.ink.normalize import normalize

CHINESE = "零一二三四五六七八九"


def png(image, form="PNG"):
    Image.fromarray(image).save(content := io.BytesIO(), form)
    return content.getvalue()


def original(image):
    return ",".join(map(str, (image.ravel() > 127).astype(int))).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def named(digits, name, encode=png):
    examples = enumerate(zip(digits.labels, digits.images, strict=True))
    return {name.format(label=y, word=CHINESE[y], n=n): encode(x) for n, (y, x) in examples}


CLUTTER = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "3/Thumbs.db": b"\xd0\xcf\x11\xe0",
    "3/desktop.ini": b"[.ShellClassInfo]",
    "3/._1.png": b"\0\5\26\7",
    "__MACOSX/3/._1.png": b"\0\5\26\7",
    ".ipynb_checkpoints/3_01.png": png(np.eye(28, dtype=np.uint8)),
    "3_04.txt.meta": b"fileFormatVersion: 2",
    "README.md": b"My digits",
}


@pytest.mark.parametrize(
    "name",
    [
        "{label}/{n}.png",
        "{label}/图片 {n}.PNG",
        "{label}/7_{n}.png",
        "{label}_{n:02}.png",
        "{label}_{n:02} (copy).png",
        "my digits/{label}_{n:02}.png",
        "digits/train/{label}/{n}.png",
        "writer {n}/{label}/a.png",
        "{label}/writer {n}/a.png",
        "{label}/no suffix {n}",
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_labels_come_from_folders_or_names(name, zipped, digits, tmp_path, assert_digits):
    folder = write(tmp_path / "手写 数字", named(digits, name) | CLUTTER)
    assert_digits(shutil.make_archive(folder, "zip", folder) if zipped else folder, ordered=False)


@pytest.mark.parametrize("form", ["BMP", "TIFF", "GIF", "PPM"])
def test_other_picture_formats(form, digits, tmp_path, assert_digits):
    write(tmp_path, named(digits, "{label}/{n}." + form, lambda image: png(image, form)))
    assert_digits(tmp_path, ordered=False)


@pytest.mark.parametrize("name", ["{label}/a/{n}.png", "{label}/0{n}/a.png", "{half}/{label}_{n}.png"])
def test_when_two_parts_of_a_path_could_be_the_label_the_choice_is_told(name, digits, tmp_path):
    for half in "12":
        write(tmp_path, named(digits.take(slice(9)), name.replace("{half}", half)))
    [warning] = data.load(tmp_path).warnings
    assert "by its folder; if" in warning


def test_numbered_files_are_not_a_class_each(digits, tmp_path):
    assert data.load(write(tmp_path, named(digits, "{n}_{label}.png"))).labels is None


def test_an_array_in_each_file(digits, tmp_path, assert_digits):
    for number, (label, image) in enumerate(zip(digits.labels, digits.images, strict=True)):
        np.save(tmp_path / f"{label}_{number}.npy", image / 255)
    assert_digits(tmp_path, ordered=False)


def test_files_that_a_shell_listed(digits, tmp_path, assert_digits):
    write(tmp_path, named(digits, "{label}/{n}.png"))
    assert_digits(*tmp_path.glob("*/*.png"), ordered=False)
    assert_digits(*tmp_path.glob("*"), ordered=False)


def test_files_keep_their_natural_order(digits, tmp_path):
    found = data.load(write(tmp_path, named(digits, "scan {n}.png")))
    assert found.labels is None
    assert list(found.sources) == [str(tmp_path / f"scan {n}.png") for n in range(40)]
    assert np.array_equal(found.images, digits.images)


@pytest.mark.parametrize("shape", [(28, 28), (40, 10), (300, 200)])
@pytest.mark.parametrize("top", [1, 255])
def test_a_png_in_a_folder_is_the_picture_that_recognition_sees(shape, top, digits, tmp_path):
    image = np.asarray(Image.fromarray(digits.images[0]).resize(shape)) // (1 if top == 255 else 128)
    write(tmp_path, {"a.png": png(image)})
    assert np.array_equal(data.load(tmp_path).images[0], normalize(open_picture(tmp_path / "a.png")))


def test_pictures_read_on_several_cores_keep_their_order_and_their_faults(digits, tmp_path):
    large = [np.asarray(Image.fromarray(~image).resize((140, 140))) for image in digits.images]
    files = {f"{n}.png": png(large[n] if n % 3 else digits.images[n]) for n in range(40)}
    files["20.png"] = files["20.png"][:-1000]
    found = data.load(write(tmp_path, files))
    good = [str(tmp_path / name) for name in files if name != "20.png"]
    assert list(found.sources) == good
    assert np.array_equal(found.images, [normalize(open_picture(path)) for path in good])
    assert "20.png" in found.warnings[0]


def test_pngs_decoded_together_do_not_affect_each_other(tmp_path):
    """Every filter, also on the first row and under a bright last row, over more files than one batch."""
    rng = np.random.default_rng(0)
    for number in range(600):
        rows = rng.integers(0, 256, (28, 29), np.uint8)
        rows[:, 0] %= 5
        plain = png(np.zeros((28, 28), np.uint8))
        chunk = b"IDAT" + zlib.compress(rows.tobytes())
        pixels = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        (tmp_path / f"{number}.png").write_bytes(plain[:33] + pixels + plain[-12:])
    found = data.load(tmp_path, ink=False)
    assert np.array_equal(found.images, [np.asarray(Image.open(path)) for path in found.sources])


@pytest.mark.parametrize(
    "encode",
    [
        original,
        lambda image: original(image) + b",",
        lambda image: b"\xef\xbb\xbf" + original(image) + b"\r\n",
        lambda image: original(image).replace(b",", b"\n"),
        lambda image: b"\r\n".join(original(row).replace(b",", b"") for row in image),
        lambda image: b"\n".join(original(row).replace(b",", b" ") for row in image),
    ],
)
@pytest.mark.parametrize("name", ["{label}_{n:02}", "{label}_{n:02}.txt"])
def test_pictures_as_text(encode, name, digits, tmp_path):
    found = data.load(write(tmp_path, named(digits, name, encode) | CLUTTER))
    wanted = data.Dataset.from_arrays(digits.images > 127, digits.labels)
    wanted = wanted.take(np.argsort(digits.labels, kind="stable"))
    assert (found.label_names, found.warnings) == (wanted.label_names, ())
    assert np.array_equal(found.images, wanted.images)


@pytest.mark.parametrize("folder", ["TrainData", "9"])
def test_a_file_without_a_label_is_named_and_given_no_class(folder, digits, tmp_path):
    files = named(digits, "{label}_{n:02}.txt", original) | {"tmp.txt": original(digits.images[0])}
    found = data.load(write(tmp_path / folder, files))
    assert found.counts == digits.counts
    [warning] = found.warnings
    assert "tmp.txt has no label" in warning
    assert len(data.load(tmp_path, labelled=False)) == 41


@pytest.mark.parametrize(
    "damage",
    [
        lambda png: png[:100],
        lambda png: b"",
        lambda png: png[:60] + bytes(20) + png[80:],
        lambda png: b"notes",
    ],
)
def test_a_damaged_picture_is_named_and_the_rest_read(damage, digits, tmp_path, assert_digits):
    write(tmp_path, named(digits, "{label}/{n}.png") | {"3/bad.png": damage(png(digits.images[0]))})
    assert "bad.png" in assert_digits(tmp_path, ordered=False, warnings=1).warnings[0]
    with pytest.raises(InputError, match=r"bad\.png"):
        data.load(tmp_path / "3/bad.png")


def test_many_strays_are_counted_and_not_all_named(digits, tmp_path):
    write(tmp_path, named(digits, "{label}/{n}.png") | named(digits, "{label}/{n}.json", lambda _: b"{}"))
    warnings = data.load(tmp_path).warnings
    assert (len(warnings), warnings[-1]) == (21, "Left out: 20 more files.")


@pytest.mark.parametrize("parts", [("train", "test"), ("trainingSet", "val"), ("训练集", "测试集")])
def test_train_and_test_folders_are_kept_apart(parts, digits, tmp_path):
    write(tmp_path / parts[0], named(digits, "{label}/{n}.png"))
    write(tmp_path / parts[1], named(digits.take(slice(7)), "{label}/{n}.png"))
    assert (len(data.load(tmp_path)), len(data.load(tmp_path, split="test"))) == (40, 7)


@pytest.mark.parametrize(("encoding", "slash"), [("utf-8", "/"), ("gbk", "/"), ("gbk", "\\")])
def test_names_in_zips_of_macos_and_windows(encoding, slash, digits, tmp_path):
    """Neither says in which encoding it stores names. zipfile always would, so it writes stand-ins."""
    content, names = io.BytesIO(), {}
    with zipfile.ZipFile(content, "w") as archive:
        for number, (name, picture) in enumerate(named(digits, "数字/{word}/{n}.png").items()):
            raw = name.replace("/", slash).encode(encoding)
            stand_in = f"{number}".center(len(raw), "#")
            names[stand_in.encode()] = raw
            archive.writestr(stand_in, picture)
    content = content.getvalue()
    for stand_in, raw in names.items():
        content = content.replace(stand_in, raw)
    found = data.load(write(tmp_path, {"a.zip": content}) / "a.zip")
    assert found.counts == {CHINESE[int(label)]: count for label, count in digits.counts.items()}


def test_a_cut_zip_says_so(digits, tmp_path):
    data.save(digits, path := tmp_path / "a.zip")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"a\.zip is cut short"):
        data.load(path)


def test_sources_are_merged_though_their_names_collide(digits, tmp_path):
    folders = [write(tmp_path / name, named(digits, "{label}_{n:02}.png")) for name in ("ada", "bo")]
    assert data.load(*folders, digits).counts == {label: 3 * count for label, count in digits.counts.items()}


def test_a_link_back_is_not_followed_for_ever(digits, tmp_path, assert_digits):
    write(tmp_path, named(digits, "{label}/{n}.png"))
    (tmp_path / "3/all").symlink_to(tmp_path)
    assert_digits(tmp_path, ordered=False)


def test_a_path_may_start_at_the_home(digits, tmp_path, monkeypatch, assert_digits):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    data.save(digits, tmp_path / "a.npz")
    assert_digits("~/a.npz")


def test_nothing_to_read_says_why(tmp_path):
    with pytest.raises(InputError, match="holds no pictures"):
        data.load(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        data.load(tmp_path / "typo")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as workbook:
        workbook.writestr("[Content_Types].xml", "")
    with pytest.raises(InputError, match="save the sheet as CSV"):
        data.load(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("file,label\n", "scan{at}.png,{label}\n"),
        ("", "{label};images\\scan{at}.png\r\n"),
        (",name,digit,writer\n", "{at},images/scan{at}.png,{label},ada\n"),
        ("", "scan{at}.png {label}\n"),
        ("sep=;\nMy digits\n\nfile;label;\n", "scan{at}.png;{label};\n"),
    ],
)
def test_a_list_labels_the_pictures_beside_it(tmp_path, digits, assert_digits, header, row):
    rows = [row.format(at=at, label=label) for at, label in enumerate(digits.label_names)]
    pictures = {f"images/scan{at}.png": png(image) for at, image in enumerate(digits.images)}
    write(tmp_path, pictures | {"labels.csv": "".join([header, *reversed(rows)]).encode()})
    assert_digits(tmp_path)
    assert_digits(tmp_path / "labels.csv", *(tmp_path / name for name in pictures))
    (tmp_path / "images/scan0.png").unlink()
    assert "1 of the pictures" in data.load(tmp_path).warnings[0]
    write(tmp_path, {"images/unlisted.png": png(digits.images[0])})
    assert "unlisted.png has no label" in str(data.load(tmp_path).warnings)
    assert len(data.load(tmp_path, labelled=False)) == len(digits)


def test_a_list_of_answers_does_not_overrule_class_folders(tmp_path, digits, assert_digits):
    pictures = {f"{digits.labels[at]}/scan{at}.png": png(image) for at, image in enumerate(digits.images)}
    write(tmp_path, pictures | {"answers.csv": "".join(f"{name},5\n" for name in pictures).encode()})
    assert_digits(tmp_path, ordered=False, warnings=1)
