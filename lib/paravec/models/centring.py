"""The post-processing that Gerek et al. cite: each removes something that all vectors share."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    OneToOneFeatureMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from paravec.data import encode_texts
from paravec.data.ids import count_matrix
from paravec.data.tokenizers import Tokenizer

from . import checks
from .postprocess import PostProcessor
from .word_vectors import WordVectors


class Centre(OneToOneFeatureMixin, PostProcessor):
    """Subtract the mean vector."""

    def _learn(self, matrix: np.ndarray) -> None:
        self.mean_ = matrix.mean(axis=0, dtype=np.float64).astype(matrix.dtype)

    def _change(self, matrix: np.ndarray) -> np.ndarray:
        return matrix - self.mean_


@dataclass(eq=False, repr=False, kw_only=True)
class AllButTheTop(Centre):
    """Centre, then remove the leading principal components (Mu and Viswanath, 2018).

    They advise about one component for each hundred dimensions.
    """

    n_components: int = 1

    def _learn(self, matrix: np.ndarray) -> None:
        count, size = checks.whole("n_components", self.n_components), matrix.shape[1]
        if count >= size:
            raise ValueError(f"n_components={count} must be less than n_features={size}.")
        super()._learn(matrix)
        spreads, axes = principal_axes(matrix - self.mean_)
        self.components_ = axes[:count].astype(matrix.dtype)
        self.removed_ = self._shares_removed(spreads).astype(matrix.dtype)

    def _shares_removed(self, spreads: np.ndarray) -> np.ndarray:
        return np.ones(self.n_components)

    def _change(self, matrix: np.ndarray) -> np.ndarray:
        centred = matrix - self.mean_
        return centred - (centred @ self.components_.T * self.removed_) @ self.components_


class NormalizeVariance(AllButTheTop):
    """Centre, then shrink the leading components to the next one's spread (Wang et al., 2018)."""

    def _shares_removed(self, spreads: np.ndarray) -> np.ndarray:
        return 1 - spreads[self.n_components] / np.maximum(spreads[: self.n_components], 1e-30)


@dataclass(eq=False, repr=False)
class SIF(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Text vectors from word vectors, by smooth inverse frequency (Arora, Liang and Ma, 2017).

    A text's vector is the mean of its words', each weighted by smoothing / (smoothing + p(word)),
    less its part along the texts' first singular direction. `fit` learns p and that direction.
    `tokenizer` must be the one that the word vectors were trained with.
    """

    word_vectors: WordVectors
    _: KW_ONLY
    smoothing: float = 1e-3
    tokenizer: Tokenizer | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from strings, token lists or a Corpus. Labels are never used."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """The same as `fit(X).transform(X)`, reading X once."""
        smoothing, counts = checks.above_zero("smoothing", self.smoothing), self._counts(X)
        if not counts.nnz:
            raise ValueError("No word of these texts has a vector. Check the texts and tokenizer.")
        totals = np.asarray(counts.sum(axis=0, dtype=np.float64)).ravel()
        self.weights_ = (smoothing / (smoothing + totals / totals.sum())).astype(np.float32)
        means = self._means(counts)
        self.direction_ = principal_axes(means)[1][0].astype(np.float32)
        self._n_features_out = means.shape[1]
        return self._without_direction(means)

    def transform(self, X: Any) -> np.ndarray:
        """A vector for each text, seen or unseen. One with no known word gets zeros."""
        check_is_fitted(self)
        return self._without_direction(self._means(self._counts(X)))

    def _counts(self, X: Any) -> csr_matrix:
        if not isinstance(self.word_vectors, WordVectors):
            raise TypeError("SIF needs WordVectors, such as a fitted model's word_vectors_.")
        words = self.word_vectors.words
        encoded = encode_texts(X, words, tokenizer=self.tokenizer)
        return count_matrix(*encoded, len(words)).astype(np.float32)

    def _means(self, counts: csr_matrix) -> np.ndarray:
        sums = counts @ (self.weights_[:, None] * self.word_vectors.vectors)
        return sums / np.maximum(np.asarray(counts.sum(axis=1)), 1)

    def _without_direction(self, means: np.ndarray) -> np.ndarray:
        return means - np.outer(means @ self.direction_, self.direction_)


def principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The root mean square along each right singular vector, largest first, and those as rows."""
    wide = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(wide.T @ wide / len(wide))
    return np.sqrt(np.maximum(squares[::-1], 0)), axes.T[::-1]
