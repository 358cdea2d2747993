"""The four kinds of features. Each gives linear models of sparse rows.

A model is a matrix with a column for each class, a row for each n-gram, and a last row of
intercepts. So any blend of models of the same rows is one such matrix too. The n-grams are runs of
words, except in `characters`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from paravec.classifier.character_index import CharacterIndex
from paravec.classifier.ngram_index import NgramIndex
from paravec.classifier.svm import svm_path
from paravec.data import Corpus
from paravec.data.counting import NGRAM_JOINER, count_ids, renumber

COSTS = (0.3, 3.0)  # a cautious SVM and a bold one, for the blend to choose between
SMOOTHING = 0.3  # what naive Bayes adds to each word's total TF-IDF
VECTOR_COST = 0.03  # logistic regression's C
VECTOR_MIN_COUNT = 3
UNSEEN_CLASS = -10  # the vectors' score for a class that has no training text
# With more classes, naive Bayes on characters adds little, and a closer fit repays the time better.
FEW_CLASSES = 5
REVISITS = 6

_COPIED_ROWS = 5000


@dataclass
class Training:
    """The encoded texts, the labelled ones first, and the settings that the parts share."""

    index: NgramIndex
    columns: np.ndarray  # of all the texts, in reading order
    offsets: np.ndarray
    X: sp.csr_matrix  # the labelled texts' rows
    y: np.ndarray  # their classes, numbered from 0
    idf: np.ndarray
    min_count: int
    vectors: Any  # an unfitted model of word vectors
    character_index: CharacterIndex
    character_X: sp.csr_matrix
    character_min_count: int

    @property
    def n_classes(self) -> int:
        return int(self.y.max()) + 1

    def matrix(self, part: str) -> sp.csr_matrix:
        """The rows that this part's models read."""
        return self.character_X if part == "characters" else self.X


def tfidf(data: Training, rows: np.ndarray) -> list[np.ndarray]:
    """SVMs on words and pairs, each weighted by its rarity, and naive Bayes on the words."""
    scale = data.idf * (data.index.lengths <= 2) * (_texts_with(data.X, rows) >= data.min_count)
    words = np.flatnonzero(scale[: len(data.index.words)])
    return [*_svms(data, data.X, rows, lambda inside: scale), _complement_bayes(data, rows, words)]


def naive_bayes(data: Training, rows: np.ndarray) -> list[np.ndarray]:
    """SVMs on n-grams weighted by how far they favour the class (Wang and Manning, 2012)."""
    everywhere = _texts_with(data.X, rows)
    return _ratio_svms(data, data.X, rows, everywhere, everywhere >= data.min_count)


def characters(data: Training, rows: np.ndarray) -> list[np.ndarray]:
    """SVMs on runs of characters, weighted by rarity and, for a few classes, by naive Bayes."""
    X = data.character_X
    everywhere = _texts_with(X, rows)
    seen = everywhere >= data.character_min_count
    scale = data.character_index.idf * seen
    if data.n_classes > FEW_CLASSES:
        return _svms(data, X, rows, lambda inside: scale, REVISITS)
    by_rarity = _svms(data, X, rows, lambda inside: scale)
    return by_rarity + _ratio_svms(data, X, rows, everywhere, seen)


def vectors(data: Training, rows: np.ndarray) -> list[np.ndarray]:
    """Logistic regression on the TF-IDF-weighted sum of a text's word vectors."""
    weights = np.zeros((len(data.index) + 1, data.n_classes), np.float32)
    columns, corpus = _corpus(data, rows)
    if len(columns) < 2 or len(np.unique(data.y[rows])) < 2:
        return [weights]
    model = clone(data.vectors).set_params(min_count=None, tokenizer=None).fit(corpus)
    words = model.word_vectors_.vectors
    del model, corpus  # on many texts, what follows would otherwise be training's peak of memory
    words = words * data.idf[columns, None]
    texts = np.vstack([block[:, columns] @ words for block in _blocks(data.X, rows)])
    scaler = StandardScaler().fit(texts)
    shrink = VECTOR_COST**0.5  # the same as setting C, which scikit-learn is renaming
    fitted = LogisticRegression(tol=1e-3, max_iter=1000)
    fitted.fit(scaler.transform(texts) * shrink, data.y[rows])
    slopes, intercepts = (fitted.coef_ * shrink / scaler.scale_).T, fitted.intercept_
    if len(fitted.classes_) == 2:
        slopes, intercepts = slopes * [-0.5, 0.5], intercepts * [-0.5, 0.5]
    weights[np.ix_(columns, fitted.classes_)] = words @ slopes.astype(np.float32)
    weights[-1] = UNSEEN_CLASS
    weights[-1, fitted.classes_] = intercepts - scaler.mean_ @ slopes
    return [weights]


PARTS = {"tfidf": tfidf, "nb": naive_bayes, "characters": characters, "vectors": vectors}


def scores(X: sp.csr_matrix, model: np.ndarray) -> np.ndarray:
    return X @ model[:-1] + model[-1]


def _texts_with(X: sp.csr_matrix, rows: np.ndarray) -> np.ndarray:
    """How many of these texts hold each n-gram."""
    counts = np.zeros(X.shape[1], np.int64)
    for block in _blocks(X, rows):
        counts += count_ids(block.indices, X.shape[1])
    return counts


def _blocks(X: sp.csr_matrix, rows: np.ndarray) -> Iterator[sp.csr_matrix]:
    """These rows, a few at a time, since picking rows copies them."""
    for start in range(0, len(rows), _COPIED_ROWS):
        yield X[rows[start : start + _COPIED_ROWS]]


def _svms(
    data: Training,
    X: sp.csr_matrix,
    rows: np.ndarray,
    scale: Callable[[np.ndarray], np.ndarray],
    revisits: int = 0,
) -> list[np.ndarray]:
    """A model for each cost, one class against the rest."""
    models = np.zeros((len(COSTS), X.shape[1] + 1, data.n_classes), np.float32)
    for number in range(data.n_classes == 2, data.n_classes):
        inside = data.y[rows] == number
        models[:, :, number] = list(svm_path(X, rows, inside, scale(inside), COSTS, revisits))
    if data.n_classes == 2:
        models[:, :, 0] = -models[:, :, 1]
    return list(models)


def _ratio_svms(
    data: Training, X: sp.csr_matrix, rows: np.ndarray, everywhere: np.ndarray, seen: np.ndarray
) -> list[np.ndarray]:
    """SVMs on the `seen` columns, of which `everywhere` counts the texts among these rows."""

    def log_count_ratio(inside: np.ndarray) -> np.ndarray:
        here = _texts_with(X, rows[inside])
        p, q = np.float32(1) + here * seen, np.float32(1) + (everywhere - here) * seen
        return seen * np.log(p / q * (q[seen].sum() + 1) / (p[seen].sum() + 1))

    return _svms(data, X, rows, log_count_ratio)


def _complement_bayes(data: Training, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A word speaks for a class if it is rare in the other classes (Rennie et al., ICML 2003).

    It learns from every text, where an SVM heeds only the hard ones, so it helps on short texts.
    """
    members = sp.csr_matrix(
        (np.ones(len(rows)), (data.y[rows], rows)), (data.n_classes, len(data.y))
    )
    totals = (members @ data.X[:, words]).toarray() * data.idf[words]
    others = SMOOTHING + totals.sum(axis=0) - totals
    rarities = -np.log(others / others.sum(axis=1, keepdims=True))
    model = np.zeros((len(data.index) + 1, data.n_classes), np.float32)
    model[words] = ((rarities - rarities.mean(axis=0)) * data.idf[words]).T
    return model


def _corpus(data: Training, rows: np.ndarray) -> tuple[np.ndarray, Corpus]:
    """These texts and the unlabelled ones, and the columns that are frequent enough in them.

    Vectors fit the texts that they were trained on too well, so validation texts stay out.
    """
    lengths = np.diff(data.offsets)
    taken = np.arange(len(lengths)) >= len(data.y)
    taken[rows] = True
    tokens = data.columns[np.repeat(taken, lengths)]
    counts = count_ids(tokens, len(data.index)) * (data.index.lengths <= data.vectors.ngrams)
    frequent = np.count_nonzero(counts >= (data.vectors.min_count or VECTOR_MIN_COUNT))
    columns = np.argsort(-counts, kind="stable")[:frequent]
    numbers = np.full(len(counts), -1, np.int32)
    numbers[columns] = np.arange(frequent)
    tokens, offsets = renumber(
        tokens, np.append(0, lengths[taken].cumsum()), numbers, in_place=True
    )
    words = data.index.words  # an n-gram needs only a name of its own
    names = [words[c] if c < len(words) else f"{NGRAM_JOINER}{c}" for c in columns.tolist()]
    corpus = Corpus(tokens, np.unique(offsets), names, counts[columns], ngrams=data.vectors.ngrams)
    return columns, corpus
