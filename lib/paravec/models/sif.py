"""Text vectors as a weighted mean of word vectors, less what all texts share."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from paravec.data.corpus import encode_texts, texts_and_tokenizer
from paravec.data.counting import count_matrix
from paravec.data.tokenizers import Tokenizer

from . import checks
from .base import TakesTexts
from .recentring import principal_axes
from .word_vectors import WordVectors


@dataclass(eq=False, repr=False)
class SIF(TakesTexts, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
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
        """Learn from strings, token lists, a Dataset or a Corpus. Labels are never used."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """The same as `fit(X).transform(X)`, reading X once."""
        self._dataset_tokenizer = texts_and_tokenizer(X, None)[1]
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
        tokenizer = self.tokenizer or getattr(self, "_dataset_tokenizer", None)
        encoded = encode_texts(X, words, tokenizer=tokenizer)
        return count_matrix(*encoded, len(words)).astype(np.float32)

    def _means(self, counts: csr_matrix) -> np.ndarray:
        sums = counts @ (self.weights_[:, None] * self.word_vectors.vectors)
        return sums / np.maximum(np.asarray(counts.sum(axis=1)), 1)

    def _without_direction(self, means: np.ndarray) -> np.ndarray:
        return means - np.outer(means @ self.direction_, self.direction_)
