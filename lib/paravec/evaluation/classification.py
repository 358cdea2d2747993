"""Text classification: splits, and logistic regression with its C chosen on a validation split."""

import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import StandardScaler

from paravec.storage.scratch import scratch_array

Split = tuple[np.ndarray, np.ndarray]  # the row numbers to train on, and those to test on

C_GRID = (0.001, 0.01, 0.1, 1.0, 10.0)
VALIDATION_SIZE = 0.1
_BLOCK_ENTRIES = 1 << 25  # bounds the scaler's float64 copies


def make_splits(dataset: Any, *, n_folds: int = 10) -> list[Split]:
    """A dataset's own train/test split, else its own folds, else seeded stratified folds."""
    if dataset.labels is None:
        raise ValueError(
            f"{dataset.name} has no labels, so there is nothing to classify. "
            "Choose a labelled dataset, or a file with a label column."
        )
    if dataset.is_test is not None:
        return [_split(dataset.is_test)]
    if dataset.folds is not None:
        return [_split(dataset.folds == fold) for fold in np.unique(dataset.folds)]
    return stratified_folds(dataset.labels, n_folds)


def stratified_folds(labels: ArrayLike, n_folds: int = 10, seed: int = 0) -> list[Split]:
    """Disjoint folds with each class spread evenly, even one with fewer texts than folds."""
    places = _places(labels, seed)
    if not 2 <= n_folds <= len(places):
        raise ValueError(
            f"n_folds must be between 2 and the number of texts ({len(places)}), got {n_folds}."
        )
    return [_split(places % n_folds == fold) for fold in range(n_folds)]


def holdout(labels: ArrayLike, test_size: float = 0.2) -> list[Split]:
    """One stratified split, with the share `test_size` of the texts held out."""
    if not 0 < test_size < 1:
        raise ValueError(f"test_size must be a share between 0 and 1, got {test_size}.")
    places = _places(labels, seed=0)
    return [_split(np.floor((places + 1) * test_size) > np.floor(places * test_size))]


def tested(splits: Sequence[Split]) -> np.ndarray:
    """The tested rows in document order, which is the order of `classify`'s predictions."""
    return np.sort(np.concatenate([test for _, test in splits]))


def classify(
    features: Any,
    labels: Any,
    splits: Sequence[Split] | None = None,
    *,
    classifier: BaseEstimator | None = None,
    n_folds: int = 10,
) -> dict[str, Any]:
    """Fit a classifier on each training set, and score all the test predictions together.

    `labels` is a Dataset, which brings its own splits, or an array, which needs `splits`. The
    default is logistic regression on standardised features, with C chosen on a tenth of each
    training set; a Dataset's sparse features stay as they are. A given `classifier` is fitted as
    it is, so it has no validation score.

    Scores are percentages, and "majority" is that of always answering the commonest training
    label. `predictions` (indexes into `np.unique(labels)`) and `correct` have one entry for each
    of `tested(splits)`; "test_set" tells those texts from any others. With several folds and the
    default classifier, the result also has what `experiment.tune` needs to choose within each:
    "fold_validation_accuracies", and each tested text's fold and label.
    """
    stays_sparse = sp.issparse(features) and hasattr(labels, "labels")
    if hasattr(labels, "labels"):
        splits, labels = splits or make_splits(labels, n_folds=n_folds), labels.labels
    if splits is None:
        raise TypeError("classify needs a Dataset, or labels and their splits.")
    classes, y = np.unique(np.asarray(labels), return_inverse=True)
    if stays_sparse:
        features = sp.csr_matrix(features)
    elif classifier is None:
        features = features.toarray() if sp.issparse(features) else features
        features = np.asarray(features, dtype=np.float32)
    _check(features.shape[0], y, splits)

    predicted = np.zeros(len(y), dtype=np.min_scalar_type(len(classes)))
    chosen: list[float] = []
    validation: list[list[bool]] = [[] for _ in splits]
    fold_of = np.zeros(len(y), dtype=np.min_scalar_type(len(splits)))
    for fold, (train, test) in enumerate(splits):
        fold_of[test] = fold
        if np.ptp(y[train]) == 0:  # the other classes are so rare that this fold tests them all
            predicted[test] = y[train[0]]
        elif classifier is not None:
            fitted = clone(classifier).fit(features[train], y[train])
            predicted[test] = fitted.predict(features[test])
        else:
            X_train, X_test = _standardised(features, train, test)
            fitted, C, hits = _fit_logistic(X_train, y[train])
            predicted[test] = fitted.predict(X_test)
            chosen.append(C)
            validation[fold].extend(hits)

    rows, correct = tested(splits), predicted == y
    # One answer for all folds: between equal classes, each fold's own would be a coin toss.
    sizes = sum(np.bincount(y[train], minlength=len(classes)) for train, _ in splits)
    commonest = np.full(len(y), np.argmax(sizes))
    every_hit = [hit for of_fold in validation for hit in of_fold]
    result = {
        "accuracy": 100 * float(correct[rows].mean()),
        "macro_f1": macro_f1(y[rows], predicted[rows]),
        "majority": 100 * float(np.mean(commonest[rows] == y[rows])),
        "majority_f1": macro_f1(y[rows], commonest[rows]),
        "validation_accuracy": 100 * float(np.mean(every_hit)) if every_hit else None,
        "fold_accuracies": [100 * float(correct[test].mean()) for _, test in splits],
        "C": chosen,
        "predictions": predicted[rows],
        "correct": correct[rows],
        "test_set": zlib.crc32(np.stack([rows, y[rows]]).astype("<i8").tobytes()),
    }
    if len(splits) == 1 or not every_hit:
        return result
    return result | {
        "fold_validation_accuracies": [100 * float(np.mean(h)) if h else 0.0 for h in validation],
        "item_folds": fold_of[rows],
        "item_labels": y[rows].astype(predicted.dtype),
    }


def macro_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1 (%) of the labels that occur in `truth`."""
    return 100 * float(f1_score(truth, predicted, labels=np.unique(truth), average="macro"))


def _standardised(features: np.ndarray, train: np.ndarray, test: np.ndarray) -> list[np.ndarray]:
    """The training rows and the test rows, scaled by the former, a few columns at a time."""
    if sp.issparse(features):
        return [features[train], features[test]]
    width = features.shape[1]
    parts = [scratch_array((len(rows), width), np.float32) for rows in (train, test)]
    # NumPy sums a lone column in another order, so a block has two or more.
    blocks = max(1, min(width // 2, parts[0].size // _BLOCK_ENTRIES))
    for start, stop in pairwise(width * k // blocks for k in range(blocks + 1)):
        scaler = StandardScaler()
        parts[0][:, start:stop] = scaler.fit_transform(features[train, start:stop])
        parts[1][:, start:stop] = scaler.transform(features[test, start:stop])
    return parts


def _fit_logistic(X: np.ndarray, y: np.ndarray) -> tuple[LogisticRegression, float, np.ndarray]:
    """The model refitted on all of X at the best C, that C, and its hits on the validation split.

    The best C has the lowest validation log loss, which is far steadier than accuracy when the
    validation split is small.
    """
    model = LogisticRegression(warm_start=True, tol=3e-4, max_iter=1000)
    [(_, held)] = holdout(y, VALIDATION_SIZE)
    held = held[np.bincount(y)[y[held]] > 1]  # a class's only text is needed for fitting
    if len(held) == 0:
        return model.fit(X, y), 1.0, np.zeros(0, dtype=bool)

    rest = np.delete(np.arange(len(y)), held)
    if sp.issparse(X):
        X_fit = X[rest]
    else:
        X_fit = scratch_array((len(rest), X.shape[1]), X.dtype)
        X.take(rest, axis=0, out=X_fit, mode="clip")  # the default mode would make a copy first
    best_loss = np.inf
    for C in C_GRID:
        probabilities = _with_c(model, C).fit(X_fit, y[rest]).predict_proba(X[held])
        truth = np.searchsorted(model.classes_, y[held])
        loss = -np.log(probabilities[np.arange(len(held)), truth].clip(1e-7)).mean()
        if loss >= best_loss:  # past the minimum, and larger values are the slowest to fit
            break
        best_loss, hits = loss, probabilities.argmax(axis=1) == truth
        best = C, model.coef_.copy(), model.intercept_.copy()
    C, model.coef_, model.intercept_ = best
    return _with_c(model, C).fit(X, y), C, hits


def _with_c(model: LogisticRegression, C: float) -> LogisticRegression:
    # scikit-learn 1.10 replaces C by its inverse, and Python 3.11 stops at 1.9.
    return model.set_params(alpha=1 / C) if hasattr(model, "alpha") else model.set_params(C=C)


def _places(labels: ArrayLike, seed: int) -> np.ndarray:
    """Each text's place in a queue that is sorted by class, and shuffled within each class."""
    _, y = np.unique(np.asarray(labels), return_inverse=True)
    return np.argsort(np.lexsort((np.random.default_rng(seed).permutation(len(y)), y)))


def _split(is_test: np.ndarray) -> Split:
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _check(n_rows: int, y: np.ndarray, splits: Sequence[Split]) -> None:
    if n_rows != len(y):
        raise ValueError(f"There are {n_rows} texts but {len(y)} labels. Give one label a text.")
    if not y.any():
        raise ValueError("Classification needs at least two different labels. Check the labels.")
    if len(splits) == 0 or not all(len(train) and len(test) for train, test in splits):
        raise ValueError("Every split needs texts to train on and to test on. Use more texts.")
    for number, (train, test) in enumerate(splits):
        if leaked := np.isin(test, train).sum():
            raise ValueError(
                f"Split {number} trains on {leaked} of its test texts. Make the two sets disjoint."
            )
    if not np.diff(tested(splits)).all():
        raise ValueError("The folds overlap: a text is tested twice. Put each text in one fold.")
