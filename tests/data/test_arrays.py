"""IDX and NumPy files, however they are named, packed and laid out."""

import gzip
import struct

import numpy as np
import pytest
from scipy.ndimage import grey_dilation

from melonink import data
from melonink.errors import InputError


def idx(values, dtype="u1", code=0x08):
    values = np.asarray(values, dtype)
    return struct.pack(f">HBB{values.ndim}I", 0, code, values.ndim, *values.shape) + values.tobytes()


def write_pair(folder, name, images, labels, pack=bytes):
    """`name` has a place for "images" or "labels", and one for the number of axes."""
    paths = [folder / name.format(*words) for words in (("images", 3), ("labels", 1))]
    for path, values in zip(paths, (images, labels), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pack(idx(values)))
    return paths


def test_bundled_mnist():
    train, test = data.load("mnist"), data.load("mnist", split="test")
    assert (train.images.shape, train.images.dtype, len(test)) == ((60_000, 28, 28), np.uint8, 10_000)
    assert train.label_names[:5] == list("50419")
    assert test.label_names[:5] == list("72104")
    assert int(test.images[0].sum()) == 18_454


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "name", ["train-{}-idx{}-ubyte", "train-{}-idx{}-ubyte.gz", "t10k-{}.idx{}-ubyte", "{}"]
)
def test_idx_by_its_folder_or_by_either_file(name, pack, digits, tmp_path, assert_digits):
    images, labels = write_pair(tmp_path, name, digits.images, digits.labels, pack)
    for sources in ([tmp_path], [images], [labels], [images, labels]):
        assert_digits(*sources)


@pytest.mark.parametrize(
    "copies",
    [
        ["MNIST/raw/{}-{{}}-idx{{}}-ubyte", "MNIST/raw/{}-{{}}-idx{{}}-ubyte.gz"],
        ["{}-{{}}.idx{{}}-ubyte", "{0}-{{0}}-idx{{1}}-ubyte/{0}-{{0}}-idx{{1}}-ubyte"],
    ],
    ids=["torchvision", "Kaggle"],
)
def test_each_part_is_read_once_from_a_folder_of_copies(copies, digits, tmp_path):
    for name in copies:
        write_pair(tmp_path, name.format("train"), digits.images[:30], digits.labels[:30])
        write_pair(tmp_path, name.format("t10k"), digits.images[30:], digits.labels[30:])
    assert data.load(tmp_path).label_names == digits.label_names[:30]
    assert data.load(tmp_path, split="test").label_names == digits.label_names[30:]


def test_idx_of_floats(digits, tmp_path, assert_digits):
    (tmp_path / "images.idx").write_bytes(idx(digits.images / 255, ">f4", 0x0D))
    (tmp_path / "labels.idx").write_bytes(idx(digits.labels, ">i4", 0x0C))
    assert_digits(tmp_path)


@pytest.mark.parametrize("name", ["emnist-digits-train-{}-idx{}-ubyte", "renamed-{}-idx{}-ubyte"])
def test_transposed_digits_are_set_upright(name, digits, tmp_path, assert_digits):
    write_pair(tmp_path, name, digits.images.swapaxes(1, 2), digits.labels)
    assert "transposed" in " ".join(assert_digits(tmp_path).notes)


def test_emnist_that_someone_set_upright_stays_so(digits, tmp_path, assert_digits):
    write_pair(tmp_path, "emnist-digits-train-{}-idx{}-ubyte", digits.images, digits.labels)
    assert_digits(tmp_path)


def test_emnist_letters_are_known_by_their_name(digits, tmp_path):
    write_pair(
        tmp_path, "emnist-letters-train-{}-idx{}-ubyte", digits.images.swapaxes(1, 2), digits.labels + 10
    )
    assert np.array_equal(data.load(tmp_path).images, digits.images)


def test_two_emnist_sets_are_not_merged(digits, tmp_path):
    for name in ("letters", "digits"):
        write_pair(tmp_path, f"emnist-{name}-train-{{}}-idx{{}}-ubyte", digits.images, digits.labels)
    with pytest.raises(InputError, match="numbers its classes differently"):
        data.load(tmp_path)


@pytest.mark.parametrize("which", [0, 1])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: b"<!DOCTYPE html><title>403 Forbidden</title>", "is an HTML page"),
        (lambda _: b"", "is empty"),
        (lambda content: content[: len(content) // 2], "is cut short"),
        (lambda content: gzip.compress(content)[:-12], "is cut short"),
        (lambda content: gzip.compress(content)[:-8] + bytes(8), "is damaged"),
        (lambda content: content + b"more", "is longer than its header says"),
        (lambda _: b"version https://git-lfs.github.com/spec/v1\n", "is a Git LFS pointer"),
    ],
)
def test_a_failed_download_is_named_for_what_it_is(damage, cause, which, digits, tmp_path):
    paths = write_pair(tmp_path, "train-{}-idx{}-ubyte.gz", digits.images, digits.labels)
    paths[which].write_bytes(damage(paths[which].read_bytes()))
    for source in (paths[0], tmp_path):
        with pytest.raises(InputError, match=f"{paths[which].name} {cause}"):
            data.load(source)


def test_labels_of_another_length_are_refused(digits, tmp_path):
    write_pair(tmp_path, "{}.idx{}", digits.images, digits.labels[1:])
    with pytest.raises(InputError, match="40 pictures but 39 labels"):
        data.load(tmp_path)


@pytest.mark.parametrize(
    "arrays",
    [
        lambda x, y: {"images": x, "labels": y},
        lambda x, y: {"X": x.reshape(-1, 784) / 255, "y": y.astype(float)},
        lambda x, y: {"data": x[..., np.newaxis], "target": y.astype(str), "target_names": np.arange(10)},
        lambda x, y: {"x": x[:, np.newaxis], "y": np.eye(10)[y]},
        lambda x, y: {"arr_0": np.asfortranarray(x), "arr_1": y[:, np.newaxis]},
        lambda x, y: {"arr_0": x[:25], "arr_1": y[:25], "arr_2": x[25:], "arr_3": y[25:]},
        lambda x, y: {"images": np.stack([x, x, x], axis=-1), "labels": y, "writers": y[::-1]},
        lambda x, y: {"images": 255 - x, "labels": y},
        lambda x, y: {"x_train": x, "y_train": y, "x_test": x[:5], "y_test": y[:5]},
    ],
)
def test_npz_in_any_layout(arrays, digits, tmp_path, assert_digits):
    np.savez_compressed(tmp_path / "digits.npz", **arrays(digits.images, digits.labels))
    assert_digits(tmp_path / "digits.npz")


def test_the_test_part_of_keras_file(digits, tmp_path):
    x, y = digits.images, digits.labels
    np.savez(tmp_path / "mnist.npz", x_train=x[:20], y_train=y[:20], x_test=x[20:], y_test=y[20:])
    assert data.load(tmp_path / "mnist.npz", split="test").label_names == digits.label_names[20:]


def test_npy_files_find_each_other(digits, tmp_path, assert_digits):
    np.save(tmp_path / "x_train.npy", digits.images)
    np.save(tmp_path / "y_train.npy", digits.labels)
    assert_digits(tmp_path / "x_train.npy")


@pytest.mark.parametrize("side", [16, 28])
def test_an_array_of_one_picture(side, digits, tmp_path):
    np.save(tmp_path / "a.npy", picture := digits.images[0, :side, :side])
    assert np.array_equal(data.load(tmp_path / "a.npy").images, data.Dataset.from_arrays([picture]).images)


def test_labels_are_not_lent_to_other_pictures(digits, tmp_path):
    np.savez(
        tmp_path / "a.npz", x_train=digits.images[:20], y_train=digits.labels[:20], x_test=digits.images[20:]
    )
    assert data.load(tmp_path / "a.npz", split="test").labels is None


def test_a_pickle_is_never_opened(digits, tmp_path):
    np.savez(tmp_path / "a.npz", images=digits.images, labels=digits.labels.astype(object))
    with pytest.raises(InputError, match="pickled objects"):
        data.load(tmp_path / "a.npz")


def test_solid_things_are_only_resized(tmp_path):
    images = np.zeros((20, 28, 28), np.uint8)
    images[:, 2:26, 5:20] = np.random.default_rng(0).integers(150, 255, (20, 24, 15))
    images[:11, :, 10:] = 0  # most are narrow, like trousers
    np.savez(tmp_path / "clothes.npz", images=images, labels=np.arange(20) % 2)
    clothes = data.load(tmp_path / "clothes.npz")
    assert not clothes.ink
    assert np.array_equal(clothes.images, images)
    with pytest.raises(InputError, match="--ink or --no-ink"):
        data.load(clothes, data.mnist("test"))


def test_a_fat_pen_is_still_ink(digits):
    assert data.Dataset.from_arrays(grey_dilation(digits.images, (1, 3, 3))).ink


def test_the_callers_array_is_left_alone(digits):
    dark = 255 - digits.images
    assert np.array_equal(data.Dataset.from_arrays(dark).images, digits.images)
    assert np.array_equal(dark, 255 - digits.images)


@pytest.mark.parametrize("paper", [0, 255])
@pytest.mark.parametrize("signed", [lambda x: x.view(np.int8), lambda x: (x - 128).view(np.int8)])
def test_signed_bytes_whether_wrapped_or_centered(tmp_path, paper, signed):
    part = data.mnist("test").take(slice(50))
    images = part.images ^ np.uint8(paper)
    np.savez(tmp_path / "clean.npz", images=images, labels=part.labels)
    np.savez(tmp_path / "signed.npz", images=signed(images), labels=part.labels)
    np.savetxt(tmp_path / "signed.csv", np.c_[part.labels, signed(images).reshape(50, -1)], "%d", ",")
    for name in ("signed.npz", "signed.csv"):
        np.testing.assert_array_equal(
            data.load(tmp_path / name).images, data.load(tmp_path / "clean.npz").images
        )


@pytest.mark.parametrize("scale", [1, 255.0])
@pytest.mark.parametrize("label_first", [True, False])
def test_an_array_whose_rows_hold_their_labels(tmp_path, digits, assert_digits, label_first, scale):
    columns = [digits.labels, digits.images.reshape(len(digits), -1) / scale]
    np.save(tmp_path / "data.npy", np.column_stack(columns if label_first else columns[::-1]))
    np.save(tmp_path / "x.npy", digits.images)
    assert_digits(tmp_path / "data.npy")
    assert data.load(tmp_path / "x.npy").labels is None


@pytest.mark.parametrize("source", [np.zeros((2, 28, 28)), ["mnist"], None])
def test_data_that_is_no_path_is_told_what_to_be(source):
    with pytest.raises(InputError, match="from_arrays"):
        data.load(source)
