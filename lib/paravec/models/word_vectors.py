"""Words with their vectors: look-up, neighbours, and word2vec's file formats."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from paravec.data.default_tokenizer import folded
from paravec.storage.files import PathLike
from paravec.storage.word2vec_files import read_word2vec, write_word2vec

from . import checks


class WordVectors:
    """Row `i` of `vectors` belongs to `words[i]`."""

    def __init__(self, words: Iterable[str], vectors: ArrayLike) -> None:
        words = list(words)
        self.vectors = np.asarray(vectors, np.float32)
        self._rows = {word: row for row, word in enumerate(words)}
        if self.vectors.ndim != 2 or len(self.vectors) != len(words):
            raise ValueError(
                f"{len(words):,} words need a matrix with as many rows, not one of shape "
                f"{self.vectors.shape}."
            )
        if len(self._rows) != len(words):
            twice = next(word for row, word in enumerate(words) if self._rows[word] != row)
            raise ValueError(f"The word {twice!r} appears twice. Keep one of its vectors.")

    @classmethod
    def sharing(cls, vocabulary: dict[str, int], vectors: np.ndarray) -> Self:
        """A view of a model's vocabulary and matrix, which copies neither."""
        view = cls.__new__(cls)
        view._rows, view.vectors = vocabulary, vectors
        return view

    @classmethod
    def load_word2vec_format(
        cls,
        path: PathLike,
        *,
        binary: bool | None = None,
        limit: int | None = None,
        encoding: str = "utf-8",
    ) -> Self:
        """Read word2vec's text or binary format, or GloVe's.

        binary: whether the numbers are raw float32. By default the content tells.
        limit: read only this many words from the start.
        encoding: how the words are spelt.
        """
        return cls(*read_word2vec(path, binary, limit, encoding))

    def save_word2vec_format(self, path: PathLike, *, binary: bool = False) -> None:
        """Write word2vec's text or binary format, atomically and without rounding."""
        write_word2vec(path, self.words, self.vectors, binary)

    @cached_property
    def words(self) -> list[str]:
        return list(self._rows)

    @property
    def vocabulary(self) -> Mapping[str, int]:
        """Each word's row."""
        return self._rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __getitem__(self, word: Any) -> np.ndarray:
        several = isinstance(word, list | tuple | np.ndarray)
        return self.vectors[list(map(self._row, word)) if several else self._row(word)]

    def __repr__(self) -> str:
        return f"WordVectors({len(self):,} words, {self.vectors.shape[1]} dimensions)"

    def most_similar(
        self, word: Any = None, topn: int = 10, *, positive: Any = None, negative: Any = None
    ) -> list[tuple[str, float]]:
        """The nearest other words by cosine, with their cosines. A zero vector's cosine is 0.

        As in gensim, `word` or `positive` is added and `negative` subtracted. Each is a word, a
        vector, or a list of those or of (word, weight). Words count at unit length.
        """
        from .nearest import nearest_rows  # Numba is slow to import, and only this call needs it

        terms = [*_terms(word, 1), *_terms(positive, 1), *_terms(negative, -1)]
        if not terms:
            raise ValueError("Give a word or a vector, or some as positive= or negative=.")
        given = [self._row(term) for term, _ in terms if isinstance(term, str)]
        target = np.zeros(self.vectors.shape[1], np.float32)
        for term, weight in terms:
            vector = self._vector(term)
            is_scaled = isinstance(term, str) and len(terms) > 1  # a lone word needs no scaling
            target += vector * (weight / _length(vector) if is_scaled else weight)
        nearest = nearest_rows([self.vectors], target, checks.whole("topn", topn), without=given)
        return [(self.words[row], cosine) for row, cosine in nearest]

    def similarity(self, a: Any, b: Any) -> float:
        """The cosine of two words or vectors."""
        first, second = self._vector(a), self._vector(b)
        return float(first.dot(second)) / (_length(first) * _length(second))

    def _vector(self, term: Any) -> np.ndarray:
        if isinstance(term, str):
            return self.vectors[self._row(term)]
        if np.shape(term) != self.vectors.shape[1:] or not np.isfinite(term).all():
            raise ValueError(f"Expected a word or {self.vectors.shape[1]} numbers: {term!r:.60}")
        return np.asarray(term, np.float32)

    def _row(self, word: str) -> int:
        if word not in self._rows:
            lowered = folded(str(word))
            hint = f"Try {lowered!r}." if lowered in self else "It may be rarer than min_count."
            raise KeyError(f"{word!r} is not in the vocabulary. {hint}")
        return self._rows[word]


def _length(vector: np.ndarray) -> float:
    """Never zero, so that a zero vector's cosines are 0."""
    return max(math.sqrt(vector.dot(vector)), 1e-30)


def _terms(given: Any, sign: int) -> list[tuple[Any, float]]:
    """The words and vectors in an argument of `most_similar`, each with its weight."""
    terms = [] if given is None else [given] if np.isscalar(given) else list(given)
    if terms and isinstance(terms[0], Real):  # the numbers of one vector
        return [(terms, sign)]
    return [t if isinstance(t, tuple) and len(t) == 2 else (t, sign) for t in terms]
