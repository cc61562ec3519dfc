import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from melonink import InputError, MeloninkClassifier


@pytest.fixture(scope="module")
def iris():
    return datasets.load_iris(return_X_y=True)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")  # some tables are noise
def test_it_passes_every_check_of_scikit_learn(monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check is skipped
    results = check_estimator(MeloninkClassifier())
    assert len(results) > 50
    assert {result["status"] for result in results} == {"passed"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_is_as_accurate_as_mlp_classifier():
    x, y = datasets.make_classification(1000, n_informative=8, n_classes=3, random_state=2)
    peer = make_pipeline(StandardScaler(), MLPClassifier([64], random_state=0))
    ours = cross_val_score(MeloninkClassifier(random_state=0), x, y, cv=3).mean()
    assert ours > cross_val_score(peer, x, y, cv=3).mean() - 0.01


def test_a_grid_search_in_two_processes_finds_the_network_that_can_do_it():
    x, y = datasets.make_circles(300, noise=0.05, factor=0.5, random_state=0)
    pipeline = make_pipeline(StandardScaler(), MeloninkClassifier(random_state=0))
    search = GridSearchCV(pipeline, {"meloninkclassifier__layers": ["", "dense:16 relu"]}, cv=2, n_jobs=2)
    search = pickle.loads(pickle.dumps(search.fit(x, y)))
    assert search.best_params_ == {"meloninkclassifier__layers": "dense:16 relu"}
    assert search.score(x, y) > 0.98


@pytest.mark.parametrize("names", [["山", "变色", "维吉尼亚"], [-5, 10**12, 7], [2.0, 0.0, 1.0]])
def test_any_labels_come_back_as_they_were(iris, names):
    table, labels = pd.DataFrame(iris[0], columns=list("abcd")), pd.Series(np.array(names)[iris[1]])
    fitted = MeloninkClassifier(random_state=0).fit(table, labels)
    assert np.mean(fitted.predict(table) == labels) > 0.95
    assert list(fitted.classes_) == sorted(names)


@pytest.mark.parametrize(
    "distort",
    [
        lambda x, rng: x * 1e-9,
        lambda x, rng: x + 1.7e12,  # as times in milliseconds are
        lambda x, rng: np.c_[x, np.full(len(x), 0.1), np.zeros(len(x))],
        lambda x, rng: np.c_[x > 0, 1e6 * rng.random((len(x), 3)) * (rng.random((len(x), 3)) < 0.5)],
    ],
    ids=["tiny", "far from zero", "constant columns", "flags beside sums of money"],
)
def test_the_scale_of_a_column_does_not_matter(distort):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2))
    x_train, x_test, y_train, y_test = train_test_split(distort(x, rng), x[:, 0] > 0, random_state=0)
    assert MeloninkClassifier(random_state=0).fit(x_train, y_train).score(x_test, y_test) > 0.95


@pytest.mark.parametrize("layers", ["dense:32 relu", "conv:8:5 pool relu"])
@pytest.mark.parametrize("scale", [1, 1 / 255])
def test_rows_of_pixels(digits, layers, scale):
    x, y = digits.images.reshape(-1, 784) * scale, digits.labels
    fitted = MeloninkClassifier(layers, epochs=8, random_state=0).fit(x[:1500], y[:1500])
    assert fitted.score(x[1500:], y[1500:]) > 0.85
    assert len(set(fitted.scaling_.divisor)) == 1


@pytest.mark.parametrize("settings", [{}, {"batch_size": 0}, {"batch_size": 1}, {"validation": 0.2}])
def test_the_loss_curve_has_a_point_for_each_epoch(iris, settings):
    fitted = MeloninkClassifier(epochs=37, random_state=0, **settings).fit(*iris)
    assert fitted.n_iter_ == len(fitted.loss_curve_) == 37
    assert fitted.loss_curve_[-1] < fitted.loss_curve_[0] / 2


@pytest.mark.parametrize("rows", [1, 7, 150])
def test_partial_fit_learns_from_pieces_of_any_size_and_survives_pickling(iris, rows):
    x, y = StandardScaler().fit_transform(iris[0]), iris[1]
    rng, learner = np.random.default_rng(0), MeloninkClassifier(random_state=0)
    for call in range(150):
        chosen = rng.permutation(150)[: rows + call % 2]
        learner.partial_fit(x[chosen], y[chosen], classes=[0, 1, 2])
        learner = pickle.loads(pickle.dumps(learner)) if call == 75 else learner
    assert len(learner.loss_curve_) == 150
    assert learner.score(x, y) > 0.85


def test_partial_fit_needs_to_know_every_class(iris):
    with pytest.raises(InputError, match="needs `classes`"):
        MeloninkClassifier().partial_fit(*iris)
    with pytest.raises(InputError, match="label 2 is not among"):
        MeloninkClassifier().partial_fit(*iris, classes=[0, 1])


@pytest.mark.parametrize("layers", ["dense:16 relu", "dense:16 sigmoid"])
def test_a_network_that_the_rate_has_killed_is_not_kept(digits, layers):
    killed = MeloninkClassifier(layers, loss="squared", learning_rate=100, epochs=2, random_state=0)
    with pytest.raises(InputError, match="lower the learning rate"):
        killed.fit(digits.images.reshape(-1, 784), digits.labels)
    assert not hasattr(killed, "model_")


def test_a_table_with_nothing_to_learn_gets_only_a_warning():
    rng = np.random.default_rng(0)
    with pytest.warns(ConvergenceWarning, match="guessing"):
        MeloninkClassifier(random_state=0).fit(rng.normal(size=(5000, 2)), rng.integers(2, size=5000))


def test_a_wrong_setting_is_named(iris):
    with pytest.raises(ValueError, match="optimizer must be one of"):
        MeloninkClassifier(optimizer="lbfgs").fit(*iris)
