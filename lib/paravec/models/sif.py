"""Text vectors as a weighted mean of word vectors, less what all texts share."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from paravec.data.corpus import encode_texts, texts_and_tokenizer
from paravec.data.counting import count_ids
from paravec.data.tokenizers import Tokenizer

from . import checks
from .base import TakesTexts
from .recentring import principal_axes
from .train_and_infer import average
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
        smoothing = checks.above_zero("smoothing", self.smoothing)
        tokens, offsets = self._encoded(X)
        if not len(tokens):
            raise ValueError("No word of these texts has a vector. Check the texts and tokenizer.")
        totals = count_ids(tokens, len(self.word_vectors))
        self.weights_ = (smoothing / (smoothing + totals / totals.sum())).astype(np.float32)
        means = self._means(tokens, offsets)
        self.direction_ = principal_axes(means)[1][0].astype(np.float32)
        self._n_features_out = means.shape[1]
        return self._without_direction(means)

    def transform(self, X: Any) -> np.ndarray:
        """A vector for each text, seen or unseen. One with no known word gets zeros."""
        check_is_fitted(self)
        return self._without_direction(self._means(*self._encoded(X)))

    def _encoded(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        if not isinstance(self.word_vectors, WordVectors):
            raise TypeError("SIF needs WordVectors, such as a fitted model's word_vectors_.")
        tokenizer = self.tokenizer or getattr(self, "_dataset_tokenizer", None)
        return encode_texts(X, self.word_vectors.vocabulary, tokenizer=tokenizer)

    def _means(self, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Only the words that occur are weighted, which for a few texts is far less work."""
        used = np.flatnonzero(count_ids(tokens, len(self.word_vectors)))
        places = np.zeros(len(self.word_vectors), np.int32)
        places[used] = np.arange(len(used))
        weighted = self.weights_[used, None] * self.word_vectors.vectors[used]
        return average(weighted, places[tokens], offsets)

    def _without_direction(self, means: np.ndarray) -> np.ndarray:
        return means - np.outer(means @ self.direction_, self.direction_)
