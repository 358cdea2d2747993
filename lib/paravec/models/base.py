"""What every estimator shares: taking texts in, and scikit-learn's conventions."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from paravec.data import Corpus, encode_texts
from paravec.data.tokenizers import KeepsItsTokenizer, Tokenizer
from paravec.storage.files import PathLike
from paravec.storage.model_files import save_model, word_arrays

from . import checks
from .nearest import nearest_rows

# These say what a model is. The others also steer inference, and may be changed after fit.
_DEFINING = (
    "vector_size", "min_count", "ngrams", "shift", "architecture", "train_words",
    "cluster", "local", "global_weight", "measure", "positive",
)  # fmt: skip


class TakesTexts(KeepsItsTokenizer):
    """Tells scikit-learn that `X` is texts, and no matrix."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class TextVectorizer(TakesTexts, TransformerMixin, BaseEstimator):
    """Turns strings, token lists, a Dataset or a Corpus into one vector for each text.

    Any iterable will do for `X`, and it is read once. After `fit`, `vocabulary_` maps each word to
    its row. A text with no known word gets a row of zeros, and one warning counts such texts.

    A subclass checks its settings in `_check`, returns all that it learns from `_fit` as named
    arrays (which become `arrays_`, and are what `save` stores), and uses them in `_transform`.
    """

    min_count: int | None
    ngrams: int = 1
    tokenizer: Tokenizer | None = None

    _fit_stores_transform = False  # whether "documents" is what transform gives the training texts
    _fitted_as: dict[str, Any] | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the texts. Labels are never used."""
        self._fit_texts(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """A vector for each text, seen or unseen. It depends on that text alone."""
        self._check_current()
        if isinstance(X, Corpus):
            checks.consistent(X)
        tokenizer = self.tokenizer or self.tokenizer_
        tokens, offsets = encode_texts(
            X, self.vocabulary_, ngrams=self.ngrams_, tokenizer=tokenizer
        )
        if tokens.max(initial=0) >= min(map(len, word_arrays(self.arrays_))):
            raise ValueError("vocabulary_ has a word with no vector. To add words, fit again.")
        warn_of_empty(offsets)
        return self._transform(tokens, offsets)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """The same as `fit(X).transform(X)`, reading X once."""
        corpus = self._fit_texts(X)
        if self._fit_stores_transform:
            return self._array("documents").copy()
        return self._transform(corpus.tokens, corpus.offsets)

    def similar_texts(self, query: Any, topn: int = 10) -> list[tuple[int, float]]:
        """The rows of the training texts that are nearest to a text by cosine, with their cosines.

        `query` is a string, a list of tokens, or a training text's row, which is then left out of
        the answer. A text with no known word resembles none, and gets an empty list.
        """
        topn = checks.whole("topn", topn)
        blocks = self._document_blocks()
        if isinstance(query, str | list | tuple):
            target, given = np.asarray(self.transform([query]))[0], []
        elif isinstance(query, Integral):
            row = checks.whole("A training text's row", query, 0, len(blocks[0]) - 1)
            target, given = np.concatenate([block[row] for block in blocks]), [row]
        else:
            raise TypeError(
                "query must be a string, a list of tokens or a training text's row, "
                f"not {query!r:.60}."
            )
        return nearest_rows(blocks, target, topn, without=given) if target.any() else []

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The class's name in lower case, numbered for each column."""
        check_is_fitted(self)
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{k}" for k in range(self._output_size())], dtype=object)

    def save(self, path: PathLike) -> None:
        """Write one file, atomically, that `paravec.load` opens."""
        self._check_current()
        save_model(self, path)

    def _check(self) -> None:
        raise NotImplementedError

    def _fit(self, corpus: Corpus) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def _transform(self, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _document_blocks(self) -> list[np.ndarray]:
        """The matrices that, side by side, are `document_vectors_`."""
        return [self._array("documents")]

    def _output_size(self) -> int:
        return self._array("documents").shape[1]

    def _array(self, name: str, otherwise: str = "") -> np.ndarray:
        """A learned array. Its absence is an AttributeError, so that `hasattr` tells the truth."""
        self._require_fitted()
        if name not in self.arrays_:
            raise AttributeError(otherwise or "Settings have changed since fit. Fit again.")
        return self.arrays_[name]

    def _require_fitted(self) -> None:
        if not hasattr(self, "arrays_"):  # scikit-learn's test is slow beside inferring one text
            check_is_fitted(self)

    def _adopt(
        self,
        words: list[str],
        ngrams: int,
        tokenizer: Tokenizer | None,
        arrays: dict[str, np.ndarray],
    ) -> None:
        """Become fitted, from training or from a file."""
        self.vocabulary_ = {word: number for number, word in enumerate(words)}
        self.ngrams_, self.tokenizer_, self.arrays_ = ngrams, tokenizer, arrays
        self._fitted_as = {name: getattr(self, name) for name in _DEFINING if hasattr(self, name)}

    def _check_current(self) -> None:
        """Warn of using the arrays under settings that would have trained other ones."""
        self._require_fitted()
        for name, fitted in (self._fitted_as or {}).items():
            if getattr(self, name) != fitted:
                warnings.warn(
                    f"The model was fitted with {name}={fitted!r}, but now has "
                    f"{name}={getattr(self, name)!r}. Fit again, or set it back.",
                    stacklevel=3,
                )

    def _fit_texts(self, X: Any) -> Corpus:
        self._check()
        corpus = self._corpus(X)
        warn_of_empty(corpus.offsets)
        self._adopt(corpus.words, corpus.ngrams, corpus.tokenizer, self._fit(corpus))
        return corpus

    def _corpus(self, X: Any) -> Corpus:
        if not isinstance(X, Corpus):
            min_count = 5 if self.min_count is None else self.min_count
            return Corpus.from_texts(
                X, min_count=min_count, ngrams=self.ngrams, tokenizer=self.tokenizer
            )
        checks.consistent(X)
        if checks.whole("ngrams", self.ngrams) not in (1, X.ngrams):
            raise ValueError(
                f"The model has ngrams={self.ngrams} but the Corpus has ngrams={X.ngrams}. "
                "Set ngrams in Corpus.from_texts, or pass the texts."
            )
        checks.same_tokenizer(self.tokenizer, X)
        return X if self.min_count is None else X.pruned(self.min_count)


def warn_of_empty(offsets: np.ndarray) -> None:
    empty = np.count_nonzero(offsets[1:] == offsets[:-1])
    if empty:
        warnings.warn(
            f"{empty:,} of {len(offsets) - 1:,} texts are empty or hold only unknown words, "
            "so their vectors are zero.",
            stacklevel=2,
        )
