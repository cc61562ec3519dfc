import json

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import melonink
from melonink import Dataset, InputError, data


def test_the_figures_agree_with_scikit_learns(model):
    test = data.mnist("test")
    answers = model.network.predict_proba(test.images).argmax(axis=1)
    expected, score = confusion_matrix(test.labels, answers), melonink.evaluate(model)
    assert (score.confusion == expected).all()
    assert (score.count, score.accuracy) == (10_000, np.mean(answers == test.labels))
    assert list(score.per_class.values()) == list(expected.diagonal() / expected.sum(axis=1))
    np.fill_diagonal(expected, 0)
    label, answer = np.unravel_index(expected.argmax(), expected.shape)
    assert score.commonest_mistakes(1) == [(str(label), str(answer), expected.max())]


def test_classes_are_matched_by_name_and_unknown_ones_count_as_misread(digits):
    sevens = digits.images[digits.labels == 7][:4]
    score = melonink.evaluate(melonink.load(), Dataset.from_arrays(sevens, ["7", "7", "7", "七"]))
    assert (score.accuracy, score.unknown, score.per_class) == (0.75, ("七",), {"7": 1, "七": 0})


@pytest.mark.parametrize("call", [melonink.evaluate, lambda *given: melonink.diagnose(*given).evaluation])
def test_the_model_may_be_a_file_or_left_out(call, model, model_path, drawings):
    dataset = data.load(drawings)
    assert np.array_equal(call(str(model_path), dataset).confidences, call(model, dataset).confidences)
    for given in (drawings, dataset):
        assert np.array_equal(call(given).confidences, call(melonink.load(), dataset).confidences)


@pytest.mark.parametrize(("labels", "complaint"), [(None, "no labelled"), (["a", "b"], "knows none")])
def test_data_that_cannot_be_scored_is_refused(model, digits, labels, complaint):
    with pytest.raises(InputError, match=complaint):
        melonink.evaluate(model, Dataset.from_arrays(digits.images[:2], labels))


def test_the_command_prints_the_matrix_or_json(cli, model, model_path, drawings):
    score = melonink.evaluate(model)
    assert json.loads(cli("eval", "--model", model_path, "--json").stdout) == score.to_dict()
    rows = [
        line.replace(" .", " 0").split() for line in cli("eval", "--model", model_path).stdout.splitlines()
    ]
    assert [list(map(int, row[3:])) for row in rows[-10:]] == score.confusion.tolist()
    assert json.loads(cli("eval", drawings, drawings / ".." / drawings.name, "--json").stdout)["count"] == 60


def test_many_classes_get_a_list_of_mistakes_in_place_of_the_matrix(cli, digits, tmp_path):
    many = Dataset.from_arrays(digits.images[:400], [f"[b]class {n % 80}" for n in range(400)])
    data.save(many, tmp_path / "many.csv")
    melonink.train(many, preset="mlp", layers="", epochs=1, epoch_size=0).save(tmp_path / "model")
    result = cli(
        "eval", tmp_path / "many.csv", "--model", tmp_path / "model", "--report", tmp_path / "r.html"
    )
    assert "read as" in result.stdout
    assert "[b]class 79" in result.stdout
    assert "Commonest mistakes" in (tmp_path / "r.html").read_text("utf-8")
