"""Classification by the nearest text, which takes the vectors' cosines as they are."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize

BLOCK = 256  # texts at a time, which bounds the matrix of cosines


class NearestText(ClassifierMixin, BaseEstimator):
    """Gives a text the label of the training text with the highest cosine.

    It is scikit-learn's KNeighborsClassifier(1, metric="cosine"), several times faster.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.units_ = normalize(np.asarray(X, np.float32))
        self.labels_ = np.asarray(y)
        self.classes_ = np.unique(self.labels_)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = np.asarray(X, np.float32)  # a row's own length does not change its nearest
        blocks = np.array_split(rows, len(rows) // BLOCK + 1)
        nearest = [(block @ self.units_.T).argmax(axis=1) for block in blocks]
        return self.labels_[np.concatenate(nearest)]
