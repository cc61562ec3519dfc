"""A model file is untrusted: it works, or it is refused in one sentence."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import melonink
from melonink import InputError, Model
from melonink.data import mnist

VERSION_1 = Path(__file__).with_name("version-1")
CONTENT = (VERSION_1 / "model.safetensors").read_bytes()
TENSORS = safetensors.numpy.load(CONTENT)
with safetensors.safe_open(VERSION_1 / "model.safetensors", "numpy") as file:
    DESCRIPTION = json.loads(file.metadata()["melonink"])

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=9), inner, max_size=3),
    max_leaves=5,
)


def edited(tensors=TENSORS, **entries):
    return safetensors.numpy.save(tensors, {"melonink": json.dumps(DESCRIPTION | entries)})


def use(content):
    """Do all that users do with a model, unless it is refused."""
    with suppress(InputError):
        model = Model.from_bytes(content)
        model._repr_html_()
        assert Model.from_bytes(model.to_bytes()).to_bytes() == model.to_bytes()
        for answer in model.recognize_prepared(mnist("test").images[:2]):
            assert answer.label in (None, *model.classes)
            assert 0 <= answer.confidence <= 1.0001


def test_a_file_of_format_version_1_gives_the_answers_that_it_always_gave():
    """Never regenerate these files. The model has every kind of layer, and a "not a digit" score."""
    model = melonink.load(VERSION_1 / "model.safetensors")
    expected = json.loads((VERSION_1 / "answers.json").read_text())
    probabilities, rejection = model.network.score(mnist("test").images[:5])
    assert probabilities == pytest.approx(np.array(expected["probabilities"]), abs=1e-4)
    assert rejection == pytest.approx(np.array(expected["rejection"]), abs=1e-4)
    assert (model.classes, model.recipe.epochs, len(model.history)) == (tuple("0123456789"), 2, 2)


def test_saving_and_loading_changes_nothing(model, tmp_path):
    model.save(path := tmp_path / "新 folder" / "模型.safetensors")
    loaded = melonink.load(str(path))
    assert (loaded.recipe, loaded.history, loaded.classes) == (model.recipe, model.history, model.classes)
    assert all(np.array_equal(loaded.network.tensors[name], t) for name, t in model.network.tensors.items())


def test_a_tilde_is_the_home_folder(model, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    model.save("~/mine.safetensors")
    assert melonink.load("~/mine.safetensors").to_bytes() == (tmp_path / "mine.safetensors").read_bytes()


DAMAGED = {
    "empty": b"",
    "a web page": b"<!doctype html><title>404</title>",
    "a pickle": b"\x80\x04K\x01.",
    "cut in the header": CONTENT[:100],
    "cut in the weights": CONTENT[:-1],
    "a header of an exabyte": (2**60).to_bytes(8, "little") + CONTENT[8:],
    "another program's": safetensors.numpy.save(TENSORS),
    "no tensors": edited({}),
    "a tensor too many": edited(TENSORS | {"99.bias": np.zeros(1, np.float32)}),
    "a tensor too short": edited(TENSORS | {"0.bias": np.zeros(1, np.float32)}),
    "doubles": edited({name: tensor.astype(float) for name, tensor in TENSORS.items()}),
    "NaN": edited({name: tensor * np.nan for name, tensor in TENSORS.items()}),
    "other layers": edited(layers=DESCRIPTION["layers"].replace("dense:12", "dense:13")),
    "huge layers": edited(layers="dense:99999999999"),
    "too many layers": edited(layers="relu " * 10_000),
    "a class too many": edited(classes=list("0123456789x")),
    "the same class twice": edited(classes=list("0123456780")),
    "another input": edited(input_shape=[2800, 2800]),
    "deep nesting": safetensors.numpy.save(TENSORS, {"melonink": "[" * 100_000}),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_is_named_in_one_sentence(cli, tmp_path, drawings, damage):
    (path := tmp_path / "bad.safetensors").write_bytes(DAMAGED[damage])
    result = cli("predict", drawings / "1" / "0.png", "--model", path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "bad.safetensors" in result.stderr


def test_a_file_from_a_later_release_asks_for_an_upgrade():
    with pytest.raises(InputError, match="version 2; upgrade"):
        Model.from_bytes(edited(format_version=2))


def test_weights_that_overflow_give_no_answer():
    use(edited({name: np.abs(tensor) / np.abs(tensor).max() * 3e38 for name, tensor in TENSORS.items()}))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(sorted(DESCRIPTION)), JSON)
def test_any_entry_may_hold_anything(name, value):
    use(edited(**{name: value}))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from([*DESCRIPTION["recipe"], *DESCRIPTION["history"][0]]), JSON)
def test_any_setting_or_figure_may_hold_anything(name, value):
    if name in DESCRIPTION["recipe"]:
        use(edited(recipe=DESCRIPTION["recipe"] | {name: value}))
    use(edited(history=[DESCRIPTION["history"][0] | {name: value}]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.integers(0, len(CONTENT) - 1), st.integers(0, 255), max_size=4))
def test_any_byte_may_change(changes):
    use(bytes(changes.get(place, byte) for place, byte in enumerate(CONTENT)))
