"""Linear classifiers on a documents x n-grams count matrix: the baselines that are hard to beat.

Each learns everything in `fit`, word weights included, so a test fold never informs them.
The defaults of BinarySVM and NBSVM are those of Wang and Manning, "Baselines and Bigrams" (2012).
"""

import threading
from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer
from sklearn.svm import LinearSVC

_LIBLINEAR = threading.Lock()


class _LinearSVCInTurn(LinearSVC):
    """LIBLINEAR draws on one generator for the whole process, so fits take turns, and repeat."""

    def fit(self, X: sp.csr_matrix, y: np.ndarray) -> Self:
        with _LIBLINEAR:
            return super().fit(X, y)


def _svm(C: float) -> LinearSVC:
    """LIBLINEAR's own default solver and tolerance, many times faster here than scikit-learn's."""
    return _LinearSVCInTurn(C=C, dual=True, tol=0.1, max_iter=10_000, random_state=0)


class TfidfSVM(ClassifierMixin, BaseEstimator):
    """A linear SVM on unit-length rows of (1 + log count) x inverse document frequency."""

    def __init__(self, *, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: sp.csr_matrix, y: np.ndarray) -> Self:
        self.pipeline_ = make_pipeline(TfidfTransformer(sublinear_tf=True), _svm(self.C)).fit(X, y)
        return self

    def predict(self, X: sp.csr_matrix) -> np.ndarray:
        return self.pipeline_.predict(X)


class BinarySVM(ClassifierMixin, BaseEstimator):
    """A linear SVM on whether each n-gram occurs."""

    def __init__(self, *, C: float = 0.1) -> None:
        self.C = C

    def fit(self, X: sp.csr_matrix, y: np.ndarray) -> Self:
        self.pipeline_ = make_pipeline(Binarizer(), _svm(self.C)).fit(X, y)
        return self

    def predict(self, X: sp.csr_matrix) -> np.ndarray:
        return self.pipeline_.predict(X)


class NBSVM(ClassifierMixin, BaseEstimator):
    """An SVM on occurrences scaled by naive Bayes log-count ratios; one against the rest.

    `alpha` smooths the counts. The SVM's weights w become (1 - beta) mean|w| + beta w, so
    `beta=0` decides as naive Bayes does. `logistic=True, beta=1` is the variant of Mesnil et al.,
    "Ensemble of Generative and Discriminative Techniques for Sentiment Analysis" (2014).
    """

    def __init__(self, *, alpha: float = 1.0, beta: float = 0.25, logistic: bool = False) -> None:
        self.alpha = alpha
        self.beta = beta
        self.logistic = logistic

    def fit(self, X: sp.csr_matrix, y: np.ndarray) -> Self:
        if not (self.alpha > 0 and 0 <= self.beta <= 1):
            raise ValueError(
                f"NBSVM needs alpha > 0 and beta from 0 to 1, got {self.alpha} and {self.beta}."
            )
        self.classes_ = np.unique(y)
        # N-grams that only the test texts hold must not enter the smoothing or the mean weight.
        self.seen_ = np.flatnonzero(X.sum(axis=0))
        occurs = self._occurrences(X)
        targets = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        weights, intercepts = zip(*(self._fit_one(occurs, y == c) for c in targets), strict=True)
        self.coef_, self.intercept_ = np.array(weights), np.array(intercepts)
        return self

    def predict(self, X: sp.csr_matrix) -> np.ndarray:
        scores = self._occurrences(X) @ self.coef_.T + self.intercept_
        if len(self.classes_) == 2:
            scores = np.hstack([-scores, scores])
        return self.classes_[scores.argmax(axis=1)]

    def _occurrences(self, X: sp.csr_matrix) -> sp.csr_matrix:
        return (X[:, self.seen_] > 0).astype(np.float64)

    def _fit_one(self, occurs: sp.csr_matrix, inside: np.ndarray) -> tuple[np.ndarray, float]:
        p, q = self.alpha + occurs.T @ inside, self.alpha + occurs.T @ ~inside
        ratio = np.log(p / p.sum()) - np.log(q / q.sum())
        prior = np.log(inside.sum() / (~inside).sum())
        scaled = occurs.copy()
        scaled.data = ratio[scaled.indices]
        model = LogisticRegression(solver="newton-cg", tol=1e-5) if self.logistic else _svm(C=1.0)
        w = model.fit(scaled, inside).coef_[0]
        bayes = (1 - self.beta) * np.abs(w).mean()
        return (bayes + self.beta * w) * ratio, bayes * prior + self.beta * model.intercept_[0]
