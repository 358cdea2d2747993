"""Changes made to vectors after training."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from .word_vectors import WordVectors


class Positivize(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Set negative entries to zero: Gerek et al.'s "Post". Takes a matrix or WordVectors."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the number of columns; there is nothing to learn."""
        self._matrix(X, reset=True)
        return self

    def transform(self, X: Any) -> Any:
        positive = np.maximum(self._matrix(X, reset=False), 0)
        return WordVectors(X.words, positive) if isinstance(X, WordVectors) else positive

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _matrix(self, X: Any, reset: bool) -> np.ndarray:
        return validate_data(self, X.vectors if isinstance(X, WordVectors) else X, reset=reset)
