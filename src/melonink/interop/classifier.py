"""The engine as a scikit-learn classifier."""

import math
import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from melonink.engine.layers import Conv, Pool, parse_layers
from melonink.errors import InputError
from melonink.interop.extras import extra
from melonink.interop.scaling import Scaling
from melonink.model import Model
from melonink.recipe import Recipe
from melonink.training import Examples, Run

with extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data

_OWN_PARAMETERS = ("random_state", "threads")  # all the others are settings of a recipe
_ROWS_AN_EPOCH = 1_000_000
_ROWS_TO_MEASURE = 30  # fewer say too little about each column's size


class MeloninkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A neural network for any numeric table and any labels.

    The parameters are those of `melonink.Recipe`. Left at None, `epochs` and `weight_decay` are larger for
    a smaller table. Columns are scaled to about unit size.
    For convolutional layers, each row must be a square picture.

    After fitting, `classes_` holds the labels, `loss_curve_` the training loss of each epoch, `n_iter_` the
    number of epochs and `model_` the `melonink.Model`, which takes what `scaling_` gives.
    """

    def __init__(
        self,
        layers: str = "dense:64 relu",
        *,
        loss: str = "cross-entropy",
        optimizer: str = "adam",
        learning_rate: float = 0.005,
        schedule: str = "linear",
        momentum: float = 0.9,
        weight_decay: float | None = None,
        batch_size: int = 128,
        epochs: int | None = None,
        validation: float = 0.0,
        patience: int = 0,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
    ) -> None:
        self.layers = layers
        self.loss = loss
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.schedule = schedule
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.batch_size = batch_size
        self.epochs = epochs
        self.validation = validation
        self.patience = patience
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, labels = self._checked(X, y, first=True)
        rows = len(table)
        decay = min(0.5, 1000 / rows) if self.optimizer == "adam" else 0  # far too much for plain steps
        recipe = self._recipe(Recipe(epochs=min(max(200_000 // rows, 15), 200), weight_decay=decay))
        self._begin(labels, Scaling.of(table))
        run = Run(self._examples(table, labels), _folded(recipe, rows), threads=self.threads)
        self._train(run)
        if warning := run.judge():
            warnings.warn(warning, ConvergenceWarning, stacklevel=2)
        return self._keep(run)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """One more epoch, on these rows and at a constant rate. The first call needs all the `classes`."""
        first = not self.__sklearn_is_fitted__()
        table, labels = self._checked(X, y, first)
        recipe = self._recipe(Recipe()).changed(epochs=1, schedule="constant", validation=0, patience=0)
        if first and classes is None:
            raise InputError("The first call of partial_fit needs `classes`: every label that will come.")
        if first:
            self._begin(classes, (Scaling.of if len(table) >= _ROWS_TO_MEASURE else Scaling.shared)(table))
        elif classes is not None and not np.array_equal(np.unique(np.asarray(classes)), self.classes_):
            raise InputError("`classes` is not the same as in the first call; call `fit` to start anew.")
        run = Run(self._examples(table, labels), recipe, None if first else self.model_, self.threads)
        if not first:
            run.trainer.restore(self._optimizer_state | dict(self.model_.network.tensors))
        self._train(run)
        return self._keep(run)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float32]:
        """The probability of each of `classes_` for each row."""
        check_is_fitted(self)
        table = _dense(validate_data(self, X, reset=False, accept_sparse="csr"))
        return self.model_.network.predict_proba(self._inputs(table), self.threads)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        answers = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[answers])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _checked(self, X: ArrayLike, y: ArrayLike, first: bool) -> tuple[NDArray[Any], NDArray[Any]]:
        table, labels = validate_data(self, X, y, reset=first, accept_sparse="csr")
        check_classification_targets(labels)
        return _dense(table), labels

    def _recipe(self, suited: Recipe) -> Recipe:
        """`suited` has the settings for parameters that are None."""
        settings = {name: value for name, value in self.get_params().items() if name not in _OWN_PARAMETERS}
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        return suited.changed(seed=seed, **settings)

    def _begin(self, labels: ArrayLike | None, scaling: Scaling) -> None:
        """Forget any earlier fit, and settle the classes and the scaling."""
        self.__dict__.pop("model_", None)
        self.classes_: NDArray[Any] = np.unique(np.asarray(labels))
        if len(self.classes_) < 2:
            raise InputError("Only one class is present; training needs rows of at least two.")
        self.scaling_ = scaling
        self.loss_curve_: list[float] = []

    def _examples(self, table: NDArray[Any], labels: NDArray[Any]) -> Examples:
        if len(unknown := labels[~np.isin(labels, self.classes_)]):
            raise InputError(f"The label {unknown[0]} is not among the `classes` of the first call.")
        indices = np.searchsorted(self.classes_, labels).astype(np.int32)
        return Examples(self._inputs(table), indices, tuple(map(str, self.classes_)))

    def _inputs(self, table: NDArray[Any]) -> NDArray[np.float32]:
        inputs, side = self.scaling_(table), math.isqrt(table.shape[1])
        takes_pictures = any(isinstance(layer, Conv | Pool) for layer in parse_layers(self.layers))
        return inputs.reshape(-1, side, side) if takes_pictures and side**2 == table.shape[1] else inputs

    def _train(self, run: Run) -> None:
        waiting = []
        for event in run:
            waiting.append(event.losses)
            if event.finished:
                self.loss_curve_ += np.concatenate(waiting).reshape(-1, run.feed.count).mean(axis=1).tolist()
                waiting.clear()

    def _keep(self, run: Run) -> Self:
        self.model_: Model = run.model()
        self.n_iter_, self._optimizer_state = len(self.loss_curve_), run.trainer.state()
        return self


def _dense(table: Any) -> NDArray[Any]:
    return np.asarray(table.toarray() if sparse.issparse(table) else table)


def _folded(recipe: Recipe, rows: int) -> Recipe:
    """The same passes in fewer, longer epochs: a return to Python costs more than a small table's pass."""
    if recipe.validation or recipe.patience or recipe.schedule == "adaptive":
        return recipe  # these look at every epoch
    most = min(recipe.epochs, max(1, _ROWS_AN_EPOCH // rows))
    passes = next(count for count in range(most, 0, -1) if recipe.epochs % count == 0)
    batch = min(recipe.batch_size, rows)  # a batch must not grow with the epoch
    return recipe.changed(epochs=recipe.epochs // passes, epoch_size=passes * rows, batch_size=batch)
