"""The ensemble of Mesnil, Mikolov, Ranzato and Bengio (2014)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from paravec.data import tokenize_reviews
from paravec.data.tokenizers import Tokenizer
from paravec.models.local import ParagraphVector
from paravec.rivals.linear import NBSVM
from paravec.rivals.networks.rnn_lm import RNNLM
from paravec.rivals.networks.text_network import hold_out, number_labels
from paravec.rivals.ngram_classifier import NgramClassifier

STEPS = np.linspace(0, 1, 11)


@dataclass(eq=False, repr=False, kw_only=True)
class Ensemble(ClassifierMixin, BaseEstimator):
    """A weighted sum of the scores of RNN-LM, PV-DBOW and NBSVM on trigrams.

    The weights, in steps of 0.1, are those with the best accuracy on a held-out tenth of the
    training texts. Each member's scores are first scaled to the same spread there. The members
    are not fitted again, which would double the cost. `members` replaces the three by any other
    classifiers of texts that have a `decision_function`.

    As in its authors' script, PV-DBOW also trains word vectors, and reads the texts in
    `unlabelled`. Theirs were IMDB's test texts and its 50,000 unlabelled reviews.
    """

    members: list[BaseEstimator] | None = None
    unlabelled: Sequence[str] = ()
    tokenizer: Tokenizer | None = tokenize_reviews
    random_state: int = 0

    def fit(self, X: Any, y: Any) -> Self:
        texts = np.fromiter(X, dtype=object)
        self.classes_, labels = number_labels(y, len(texts))
        train, held = hold_out(labels, np.random.default_rng(self.random_state))
        members = self.members or self._the_authors_members(texts)
        self.members_ = [clone(member).fit(texts[train], labels[train]) for member in members]
        self.still_rising_ = any(getattr(m, "still_rising_", False) for m in self.members_)

        scores = self._member_scores(texts[held])
        spreads = scores.std(axis=(0, 1)).clip(1e-12)
        tried = np.array(list(product(STEPS, repeat=len(members)))[1:]) / spreads
        right = np.array([np.mean((scores @ w).argmax(axis=1) == labels[held]) for w in tried])
        self.weights_ = tried[right.argmax()]
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "weights_")
        scores = self._member_scores(np.fromiter(X, dtype=object))
        return self.classes_[(scores @ self.weights_).argmax(axis=1)]

    def _the_authors_members(self, texts: np.ndarray) -> list[BaseEstimator]:
        shared: dict[str, Any] = {"tokenizer": self.tokenizer, "random_state": self.random_state}
        model = ParagraphVector(
            train_words=True, window=10, sample=1e-4, epochs=20, min_count=1, **shared
        )
        paragraphs = _TrainedVectors(model, _distinct([*texts, *self.unlabelled]))
        return [
            RNNLM(**shared),
            make_pipeline(paragraphs, StandardScaler(), LogisticRegression(max_iter=1000)),
            NgramClassifier(NBSVM(logistic=True, beta=1.0), 3, self.tokenizer),
        ]

    def _member_scores(self, texts: np.ndarray) -> np.ndarray:
        """Texts × classes × members, with a mean of zero over the classes."""
        scores = np.stack([member.decision_function(texts) for member in self.members_], axis=-1)
        if len(self.classes_) == 2:
            scores = np.stack([-scores, scores], axis=1)
        return scores - scores.mean(axis=1, keepdims=True)


def _distinct(texts: list[str]) -> list[str]:
    return list({str(text): text for text in texts}.values())


@dataclass(eq=False, repr=False)
class _TrainedVectors(TransformerMixin, BaseEstimator):
    """Gives each of `texts` the vector that `model` trained for it, and infers any other's."""

    model: ParagraphVector
    texts: list[str]

    def fit(self, X: Any, y: Any = None) -> Self:
        self.model_ = clone(self.model).fit(self.texts)
        self.rows_ = {str(text): row for row, text in enumerate(self.texts)}
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        rows = np.array([self.rows_.get(str(text), -1) for text in X])
        vectors = self.model_.document_vectors_[rows]
        if (is_new := rows < 0).any():
            vectors[is_new] = self.model_.transform(list(X[is_new]))
        return vectors
