"""The training loop, through `melonink.train` and `Run`."""

import pickle
import signal

import numpy as np
import pytest

import melonink
from melonink import Dataset, InputError, Recipe
from melonink.data import mnist
from melonink.errors import DivergedError
from melonink.training import Examples, Run, plan

SMALL = Recipe(layers="dense:16 relu", learning_rate=0.01, epochs=2)
EVERYTHING = Recipe(
    layers="conv:4:5 pool batchnorm relu dropout:0.2 dense:16 relu",
    learning_rate=0.01,
    epochs=4,
    schedule="adaptive",
    validation=0.2,
    patience=1,
    augment=1,
    generated=32,
    clutter=32,
)


def finished(run):
    for _ in run:
        pass
    return run.model()


@pytest.mark.parametrize(
    ("preset", "accuracy", "epochs"),
    [("book", 0.968, 10), ("classic", 0.935, 10), ("mlp", 0.983, 12), (None, 0.992, 3)],
)
def test_presets_reach_their_accuracy_on_mnist(preset, accuracy, epochs):
    model = melonink.train(preset=preset)
    assert melonink.evaluate(model).accuracy >= accuracy
    assert len(model.history) <= epochs


def test_thirty_drawings_are_enough_with_no_options(drawings, caplog):
    model = melonink.train(drawings)
    assert model.recipe.augment
    assert melonink.evaluate(model).accuracy > 0.85
    assert "too small to validate on" in caplog.text


@pytest.mark.parametrize("preset", ["book", "classic", "mlp"])
def test_dense_presets_learn_thirty_drawings(drawings, preset):
    assert melonink.evaluate(melonink.train(drawings, preset=preset), drawings).accuracy >= 0.9


def test_a_seed_gives_the_same_file_at_any_thread_count(digits):
    def file(**options):
        return melonink.train(digits.take(slice(300)), recipe=EVERYTHING, **options).to_bytes()

    assert file(threads=1) == file(threads=3)
    assert file(clutter=0) != file(clutter=0, seed=1)


@pytest.mark.parametrize("steps", [1, 5, 12])
def test_a_restored_run_ends_like_an_unbroken_one(digits, steps):
    whole, broken, resumed = (Run(digits.take(slice(300)), EVERYTHING.changed(clutter=0)) for _ in range(3))
    for _ in range(steps):
        whole.advance(), broken.advance()
    resumed.restore(pickle.loads(pickle.dumps(broken.state())))
    assert finished(resumed).to_bytes() == finished(whole).to_bytes()


@pytest.mark.parametrize("batch_size", [1, 7, 0, 10_000])
def test_each_epoch_shows_every_training_example_once_and_none_that_is_held_out(batch_size):
    rows = np.arange(50, dtype=np.float32)[:, None]
    examples = Examples(rows, np.arange(50, dtype=np.int32) % 2, ("even", "odd"))
    run = Run(examples, SMALL.changed(batch_size=batch_size, validation=0.2))
    epochs = [run.feed.batches(epoch, 0, run.feed.steps_per_epoch)[2].tolist() for epoch in (1, 2)]
    held_out = run.validation.inputs.ravel().tolist()
    assert np.bincount(run.validation.labels).tolist() == [5, 5]
    assert sorted(epochs[0] + held_out) == sorted(epochs[1] + held_out) == list(range(50))
    assert epochs[0] != epochs[1]


def test_augmentation_distorts_anew_each_time_and_spares_the_data(digits):
    data = digits.take(np.arange(16))
    first, second = (event.inputs for event in Run(data, SMALL.changed(augment=True, shuffle=False)))
    assert (first != second).any(axis=(1, 2)).all()
    assert np.array_equal(data.images, digits.images[:16])


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        ("constant", [1 / 2, 1, 1, 1, 1]),
        ("linear", [1 / 2, 1, 3 / 4, 1 / 2, 1 / 4]),
        ("cosine", [1 / 2, 1, 0.853553, 1 / 2, 0.146447]),
    ],
)
def test_the_rate_warms_up_and_decays(digits, schedule, rates):
    recipe = SMALL.changed(schedule=schedule, warmup=0.2, batch_size=0, epochs=5)
    history = finished(Run(digits.take(slice(50)), recipe)).history
    assert [epoch.rate / recipe.learning_rate for epoch in history] == pytest.approx(rates, rel=1e-5)


def test_early_stopping_keeps_the_best_epoch(digits):
    run = Run(digits.take(slice(200)), SMALL.changed(epochs=500, validation=0.3, patience=3))
    model = finished(run)
    losses = [epoch.validation_loss for epoch in model.history]
    assert np.argmin(losses) == len(losses) - 4 < 400
    kept = model.network.evaluate(run.validation.inputs, run.validation.labels).losses.mean()
    assert kept == pytest.approx(min(losses))


def test_training_goes_on_from_a_model_and_leaves_it_alone(model, digits):
    before = model.to_bytes()
    further = melonink.train(digits, start=model, epochs=2)
    assert [epoch.number for epoch in further.history] == list(range(1, 8))
    assert further.history[5].loss < model.history[0].loss / 2
    assert model.to_bytes() == before


def test_going_on_with_a_few_classes_keeps_their_meaning(model, digits):
    chosen = np.isin(digits.labels, [3, 7])
    data = Dataset.from_arrays(digits.images[chosen], digits.labels[chosen])
    further = melonink.train(data, start=model, epochs=1, learning_rate=1e-4)
    assert further.classes == model.classes
    assert melonink.evaluate(further, data).accuracy > 0.9


def test_what_cannot_go_on_from_a_model_is_refused(model, digits):
    with pytest.raises(InputError, match="cannot be changed"):
        plan(digits, start=model, layers="dense:5")
    with pytest.raises(InputError, match="no class x, y"):
        plan(Dataset.from_arrays(digits.images[:2], ["x", "y"]), start=model)


def test_classes_come_from_the_data(digits):
    names = np.array(list("零一二三四五六七八九"))
    model = melonink.train(Dataset.from_arrays(digits.images, names[digits.labels]), recipe=SMALL)
    assert model.recognize(mnist("test").images[0]).label == "七"


def test_missing_and_small_classes_are_named(digits):
    chosen = (digits.labels < 8) | (np.arange(len(digits)) == np.argmax(digits.labels == 8))
    missing, small = plan(digits.take(chosen), preset="mlp").notes
    assert "no example of 9" in missing
    assert small.endswith(": 8.")


def test_data_without_labels_or_with_one_class_is_refused(digits):
    with pytest.raises(InputError, match="Labels are missing"):
        plan(Dataset.from_arrays(digits.images[:5]))
    with pytest.raises(InputError, match="two classes"):
        plan(Dataset.from_arrays(digits.images[:5], [1] * 5))


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "rmsprop", "adam"])
def test_a_run_that_diverges_says_what_to_do(digits, optimizer):
    with pytest.raises(DivergedError, match="lower the learning rate"):
        melonink.train(digits, recipe=SMALL, optimizer=optimizer, learning_rate=1e4)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "rmsprop", "adam"])
@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("layers", ["dense:16 sigmoid", "conv:4:5 pool relu dense:16 relu"])
def test_a_network_that_the_rate_has_killed_is_not_handed_back(digits, layers, loss, optimizer):
    with pytest.raises(DivergedError, match="lower the learning rate"):
        melonink.train(digits, recipe=SMALL, layers=layers, loss=loss, optimizer=optimizer, learning_rate=100)


@pytest.mark.parametrize("rate", [1e3, 1e30])
def test_a_last_step_that_wrecks_the_network_is_noticed(digits, rate):
    with pytest.raises(DivergedError, match="lower the learning rate"):
        melonink.train(digits, recipe=SMALL, layers="", learning_rate=rate, batch_size=0, epochs=1)


@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("epochs", [1, 10])
@pytest.mark.parametrize("layers", ["dense:1 sigmoid", "dense:3 sigmoid", "dense:4 sigmoid " * 3])
def test_a_network_that_is_only_too_narrow_or_deep_is_kept(drawings, layers, epochs, loss):
    model = melonink.train(drawings, preset="book", layers=layers, epochs=epochs, loss=loss)
    assert len(model.history) == epochs


@pytest.mark.parametrize("settings", [{"learning_rate": 1e-6}, {"start_range": [0, 1]}, {"batch_size": 0}])
def test_a_network_that_has_yet_to_learn_is_kept_with_a_warning(digits, settings, caplog):
    melonink.train(digits, preset="book", epochs=1)
    assert "guessing" not in caplog.text
    melonink.train(digits, preset="book", epochs=1, **settings)
    assert "guessing" in caplog.text


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "rmsprop", "adam"])
@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("preset", ["book", "cnn"])
def test_a_preset_learns_with_any_optimizer_and_loss(digits, preset, loss, optimizer):
    model = melonink.train(digits, preset=preset, loss=loss, optimizer=optimizer, epochs=2)
    assert model.history[-1].accuracy > 0.75


def test_a_preset_takes_other_layers_and_keeps_the_rates_that_are_given(digits):
    assert plan(digits, preset="classic", layers="dense:8 tanh dense:8 tanh").recipe.layer_rates == ()
    assert plan(digits, preset="classic", layers="dense:8 tanh").recipe.layer_rates == (1, 3)
    assert plan(digits, preset="book", optimizer="adam", learning_rate=0.1).recipe.learning_rate == 0.1


def test_ctrl_c_returns_the_work_so_far(digits, caplog):
    usual = signal.getsignal(signal.SIGINT)
    model = melonink.train(digits, recipe=SMALL, on_event=lambda _: signal.raise_signal(signal.SIGINT))
    assert len(model.history) == 1
    assert "interrupted" in caplog.text
    assert signal.getsignal(signal.SIGINT) is usual


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"recipe": {"epochs": 1}}, "as keywords"),
        ({"layers": [64, 32]}, "dense:64"),
        ({"start": 5}, "model"),
        ({"preset": SMALL}, "choose one of"),
    ],
)
def test_an_option_of_the_wrong_kind_gets_the_remedy(options, remedy):
    with pytest.raises(InputError, match=remedy):
        melonink.train(**options)


def test_a_model_does_not_name_the_home_folder(drawings, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(drawings.parent))
    for path in (drawings, f"~/{drawings.name}"):
        assert melonink.train(path, recipe=SMALL).data == (f"~/{drawings.name}",)
