"""A classifier of n-gram counts, given the face of one that reads texts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from paravec.data import Corpus, encode_texts, tokenize_reviews
from paravec.data.counting import count_matrix
from paravec.data.tokenizers import KeepsItsTokenizer, Tokenizer


@dataclass(eq=False, repr=False)
class NgramClassifier(KeepsItsTokenizer, ClassifierMixin, BaseEstimator):
    """`classifier`, such as NBSVM, on the counts of every run of up to `ngrams` words."""

    classifier: BaseEstimator
    ngrams: int = 1
    tokenizer: Tokenizer | None = tokenize_reviews

    def fit(self, X: Any, y: Any) -> Self:
        corpus = Corpus.from_texts(X, min_count=1, ngrams=self.ngrams, tokenizer=self.tokenizer)
        self.vocabulary_ = {word: number for number, word in enumerate(corpus.words)}
        self.classifier_ = clone(self.classifier).fit(corpus.term_document_counts(), y)
        self.classes_ = self.classifier_.classes_
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        counts = self._counts(X)
        return self.classifier_.decision_function(counts)

    def predict(self, X: Any) -> np.ndarray:
        counts = self._counts(X)
        return self.classifier_.predict(counts)

    def _counts(self, X: Any) -> Any:
        check_is_fitted(self)
        encoded = encode_texts(X, self.vocabulary_, ngrams=self.ngrams, tokenizer=self.tokenizer)
        return count_matrix(*encoded, len(self.vocabulary_))
