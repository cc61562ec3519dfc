import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import melonink
from melonink import InputError
from melonink.data import mnist


def test_every_public_name_exists():
    assert {"load", "train", "MeloninkClassifier"} <= set(dir(melonink))
    assert all(getattr(melonink, name).__name__ == name for name in dir(melonink))
    assert not hasattr(melonink, "nothing")


def test_a_picture_gets_one_answer_in_any_form(drawings):
    model, path = melonink.load(), drawings / "7" / "0.png"
    with Image.open(path) as image:
        forms = [path, str(path), path.read_bytes(), image, image.convert("RGB"), np.asarray(image)]
        answers = [model.recognize(form) for form in forms]
    assert {(answer.label, answer.confidence) for answer in answers} == {("7", answers[0].confidence)}


def test_many_pictures_get_the_answers_that_each_gets_alone(model, digits, drawings):
    paths, dark_ink = sorted(drawings.glob("*/*.png")), ~digits.images[:30]
    for pictures in (paths, dark_ink, dark_ink / 255, dark_ink.reshape(30, -1), dark_ink[:0]):
        alone = [model.recognize(picture).confidence for picture in pictures]
        together = [answer.confidence for answer in model.recognize_all(pictures)]
        assert together == pytest.approx(alone, abs=1e-5)
    assert len(model.recognize_all(melonink.data.load(drawings))) == 30
    with pytest.raises(InputError, match="list of pictures"):
        model.recognize_all(drawings)


@pytest.mark.parametrize("shade", [0, 128, 255])
def test_a_model_with_no_score_for_it_still_refuses_a_blank(model, shade):
    answer = model.recognize(np.full((60, 80), shade, np.uint8))
    assert (answer.label, answer.confidence, answer.runner_up, str(answer)) == (None, 0, None, "not a digit")


def test_not_a_digit_is_a_score_and_never_a_class():
    model = melonink.load()
    probabilities = model.network.predict_proba(mnist("test").images[:5] / np.float32(255))
    assert model.classes == tuple("0123456789")
    assert probabilities.sum(axis=1) == pytest.approx(np.ones(5), abs=1e-5)


def test_a_number_is_read_and_not_taken_for_one_digit():
    model, row = melonink.load(), np.pad(np.hstack(mnist("test").images[:4]), 10)
    picture = Image.fromarray(~row).resize((4 * row.shape[1], 4 * row.shape[0]))
    assert model.read(picture).text.replace(" ", "") == "7210"
    assert str(model.recognize(picture)) == "several digits"
    with pytest.raises(InputError, match="not trained on handwriting"):
        replace(model, ink=False).read(picture)


def test_threads_and_pickles_share_a_model(model, digits):
    def answers(model):
        return [answer.confidence for answer in model.recognize_prepared(digits.images[:300])]

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(answers, [model] * 7 + [pickle.loads(pickle.dumps(model))]))
    assert all(result == results[0] for result in results)


def test_one_correction_teaches_a_copy(model):
    test = mnist("test").take(slice(500))
    answers = model.network.predict_proba(test.images)
    misread = np.flatnonzero(answers.argmax(axis=1) != test.labels)
    index = misread[answers[misread, test.labels[misread]].argmax()]
    picture, label = test.images[index], test.labels[index]
    assert model.teach(picture, label).recognize(picture).label == str(label)
    assert model.teach([picture], [str(label)]).recognize(picture).label == str(label)
    assert model.teach([picture, picture], label).recognize(picture).label == str(label)
    assert model.recognize(picture).label != str(label)


def test_teaching_takes_a_folder(model, drawings):
    def loss(model):
        data = melonink.data.load(drawings)
        return model.network.evaluate(data.images, data.labels).losses.mean()

    assert loss(model.teach(drawings)) < loss(model)


@pytest.mark.parametrize("labels", [[1], [1, 2, 3], ["x", "y"]])
def test_teaching_refuses_labels_that_do_not_fit(model, digits, labels):
    with pytest.raises(InputError):
        model.teach(digits.images[:2], labels)


def test_results_describe_themselves(model, digits):
    answer = model.recognize(digits.images[1])
    assert repr(model) == "<Model 'dense:32 relu': 10 classes, 25,450 parameters>"
    assert repr(answer).startswith("<Recognition: 0 (")
    assert repr(model.history).startswith("<History up to epoch 5: loss")
    assert "dense:32" in model._repr_html_()
    assert model.history._repr_html_().count("<svg") == 2
    assert "<img" in answer._repr_html_()


def test_class_names_stay_text_in_a_notebook(model, digits):
    hostile = replace(model, classes=tuple(f"<script>{name}" for name in model.classes))
    assert "<script>" not in hostile.recognize(digits.images[0])._repr_html_()
