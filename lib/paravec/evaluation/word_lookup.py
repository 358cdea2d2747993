"""What the word tasks share: finding a test word in a vocabulary, and unit vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from paravec.data.default_tokenizer import folded

# As in gensim, so that scores compare with published ones.
MOST_WORDS = 300_000


class HasWordVectors(Protocol):
    """Words, most frequent first, and one row for each."""

    @property
    def words(self) -> Sequence[str]: ...

    @property
    def vectors(self) -> NDArray[np.float32]: ...


class Lookup:
    """The first `MOST_WORDS` words, found without regard to case: the first spelling wins.

    Spellings stay apart if the vocabulary and the `asked` words both have them: Polish and polish.
    """

    def __init__(self, word_vectors: HasWordVectors, asked: Iterable[str] = ()) -> None:
        if not (hasattr(word_vectors, "words") and hasattr(word_vectors, "vectors")):
            raise TypeError(
                f"Expected something with .words and .vectors, not {type(word_vectors).__name__}. "
                "For a fitted model, pass model.word_vectors_."
            )
        words, vectors = word_vectors.words, np.asarray(word_vectors.vectors)
        if vectors.ndim != 2 or len(vectors) != len(words):
            raise ValueError(
                f"Expected one row for each of {len(words)} words, but the vectors have shape "
                f"{vectors.shape}."
            )
        self.words, self._vectors = words[:MOST_WORDS], vectors[:MOST_WORDS]
        if not np.isfinite(self._vectors).all():
            raise ValueError("The vectors hold NaN or infinite entries: remove those words first.")
        spellings = Counter(word.lower() for word in set(asked).intersection(self.words))
        apart = {word for word, count in spellings.items() if count > 1}
        self._keys = [word if (key := word.lower()) in apart else key for word in self.words]
        # Backwards, so that the first spelling is the one that stays.
        self._rows = dict(zip(self._keys[::-1], range(len(self._keys))[::-1], strict=True))

    @cached_property
    def first_spelling(self) -> NDArray[np.int64]:
        """For each word, the row that stands for it."""
        return np.array([self._rows[key] for key in self._keys], np.int64)

    def rows(self, words: Sequence[str]) -> list[int]:
        """Each word's row, or -1 for an unknown word."""
        found = {word: self._row(word) for word in set(words)}
        return [found[word] for word in words]

    def _row(self, word: str) -> int:
        for key in (word, word.lower()):
            if key in self._rows:
                return self._rows[key]
        return self._rows.get(folded(word), -1)

    def units(self, rows: NDArray[np.int64] | slice) -> NDArray[np.float32]:
        """Those rows at unit length. A zero row stays zero, so its cosines are 0 and never NaN."""
        vectors = self._vectors[rows].astype(np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.divide(vectors, lengths, out=vectors, where=lengths > 0)
