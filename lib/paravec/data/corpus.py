"""Texts tokenised and encoded once, to be trained on many times."""

import hashlib
import tempfile
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any, Self

import numpy as np

from paravec.data import tokenizers
from paravec.data.argument_checks import whole
from paravec.data.counting import count_ids, count_matrix, renumber, with_ngrams
from paravec.data.tokenizers import KeepsItsTokenizer, Tokenizer, fitted_name, fitted_tokenizer
from paravec.data.word_ids import Encoded, are_few, as_documents, encode_all, look_up
from paravec.storage.arrays import pack_strings, read_arrays, unpack_strings, write_arrays
from paravec.storage.files import PathLike, writable_target
from paravec.storage.run_inputs import note_file

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

FORMAT_VERSION = 1
LONGEST_NGRAM = 10


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(KeepsItsTokenizer):
    """Documents as word ids: document `i` is `tokens[offsets[i]:offsets[i + 1]]`.

    `words` is sorted by falling count, then by code point. An n-gram is a word like any other
    (`not␣good`), and follows its last word in the document. Make one with `Corpus.from_texts`.
    """

    tokens: np.ndarray
    offsets: np.ndarray
    words: list[str]
    counts: np.ndarray
    min_count: int = 1
    ngrams: int = 1
    tokenizer: Tokenizer | None = None

    @classmethod
    def from_texts(
        cls,
        texts: Any,
        *,
        min_count: int = 5,
        ngrams: int = 1,
        tokenizer: Tokenizer | None = None,
        save_to: PathLike | None = None,
    ) -> Self:
        """Encode strings, token lists or a Dataset, reading them once.

        Words and n-grams (up to `ngrams` words long) seen fewer than `min_count` times are
        dropped. A text with nothing left stays, as an empty document.

        With `save_to`, the tokens go to disk as they are read, and the corpus is saved there.
        """
        min_count = whole("min_count", min_count)
        ngrams = whole("ngrams", ngrams, high=LONGEST_NGRAM)
        texts, tokenizer = texts_and_tokenizer(texts, tokenizer)
        if save_to is None:
            return cls._ranked(encode_new(texts, tokenizer), min_count, ngrams, tokenizer)
        # The result stays mapped from a file with no name, which nothing can overwrite.
        with tempfile.TemporaryFile(dir=writable_target(save_to).parent) as file:
            corpus = cls._ranked(encode_new(texts, tokenizer, file), min_count, ngrams, tokenizer)
        corpus.save(save_to)
        return corpus

    @classmethod
    def _ranked(
        cls, encoded: Encoded, min_count: int, ngrams: int, tokenizer: Tokenizer | None
    ) -> Self:
        """Drop the rare words, and number the others by rank, in place."""
        if len(encoded.offsets) == 1:
            raise ValueError("There are no texts. If you passed a generator, it may be used up.")
        if ngrams > 1:
            encoded = with_ngrams(encoded, ngrams, min_count)
        tokens, offsets, words = encoded
        counts = count_ids(tokens, len(words))
        _require_a_word(counts, min_count)
        frequent = np.flatnonzero(counts >= min_count).tolist()
        order = np.array(sorted(frequent, key=words.__getitem__))
        order = order[np.argsort(-counts[order], kind="stable")]
        new_ids = np.full(len(words), -1, np.int32)
        new_ids[order] = np.arange(len(order))
        tokens, offsets = renumber(tokens, offsets, new_ids, in_place=True)
        words = [words[number] for number in order.tolist()]
        return cls(tokens, offsets, words, counts[order], min_count, ngrams, tokenizer)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def shape(self) -> tuple[int]:
        """With this, scikit-learn takes a fold as `corpus[rows]`."""
        return (len(self),)

    def __getitem__(self, rows: Any) -> Self:
        """The documents that a slice, a mask or row numbers select, with their words recounted."""
        chosen = np.arange(len(self))[rows]
        if chosen.ndim != 1:
            raise TypeError(
                "A Corpus holds word ids, which only paravec's models read. Pass the texts to "
                "anything else. To select documents, use corpus[:10] or corpus[[0, 5]]."
            )
        parts = [self.tokens[self.offsets[row] : self.offsets[row + 1]] for row in chosen]
        offsets = np.cumsum([0, *map(len, parts)])
        encoded = Encoded(np.concatenate([self.tokens[:0], *parts]), offsets, self.words)
        return replace(self._ranked(encoded, 1, 1, self.tokenizer), ngrams=self.ngrams)

    def __repr__(self) -> str:
        return (
            f"Corpus({len(self):,} documents, {len(self.tokens):,} tokens, "
            f"{len(self.words):,} words)"
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the documents and the vocabulary."""
        digest = hashlib.sha256(repr((self.ngrams, len(self), len(self.words))).encode())
        for part in (self.offsets, self.tokens, *pack_strings("words", self.words).values()):
            digest.update(np.ascontiguousarray(part).data)
        return digest.hexdigest()

    def pruned(self, min_count: int) -> Self:
        """The same documents without the words seen fewer than `min_count` times."""
        min_count = whole("min_count", min_count)
        if min_count <= self.min_count:
            return self
        _require_a_word(self.counts, min_count)
        size = int((self.counts >= min_count).sum())
        new_ids = np.arange(len(self.words), dtype=np.int32)
        new_ids[size:] = -1
        tokens, offsets = renumber(self.tokens, self.offsets, new_ids)
        words, counts = self.words[:size], self.counts[:size]
        return type(self)(tokens, offsets, words, counts, min_count, self.ngrams, self.tokenizer)

    def with_tokenizer(self, tokenizer: Tokenizer | None) -> Self:
        """The same tokens, with the function that made them: a file holds only its name."""
        corpus = replace(self, tokenizer=tokenizer)
        vars(corpus)["fingerprint"] = self.fingerprint
        return corpus

    def term_document_counts(self) -> "csr_matrix":
        """Counts as a sparse int32 matrix: a row for each document, a column for each word."""
        return count_matrix(self.tokens, self.offsets, len(self.words))

    def save(self, path: PathLike) -> None:
        """Write one file, atomically. A tokeniser of your own is recorded by name only."""
        header = {
            "min_count": self.min_count,
            "ngrams": self.ngrams,
            "tokenizer": fitted_name(self.tokenizer),
            "fingerprint": self.fingerprint,
        }
        arrays = {"tokens": self.tokens, "offsets": self.offsets, "counts": self.counts}
        arrays |= pack_strings("words", self.words)
        write_arrays(path, "corpus", FORMAT_VERSION, header, arrays)

    @classmethod
    def load(cls, path: PathLike, *, mmap: bool = False) -> Self:
        """Read a saved corpus into memory.

        With `mmap=True` its tokens stay on disk, where processes share one copy. No other program
        may then overwrite the file.
        """
        note_file(path)
        _, header, arrays = read_arrays(path, "corpus", FORMAT_VERSION, mmap=mmap)
        corpus = cls(
            arrays["tokens"],
            arrays["offsets"],
            unpack_strings("words", arrays),
            arrays["counts"],
            header["min_count"],
            header["ngrams"],
            fitted_tokenizer(header["tokenizer"]),
        )
        vars(corpus)["fingerprint"] = header["fingerprint"]
        return corpus


def encode_texts(
    X: Any,
    words: Sequence[str] | Mapping[str, int],
    *,
    ngrams: int = 1,
    tokenizer: Tokenizer | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Tokens and offsets of texts, token lists, a Dataset or a Corpus, against a fixed vocabulary.

    Unknown words are dropped. A mapping from word to id saves building one on every call.
    """
    ids = words if isinstance(words, Mapping) else {word: i for i, word in enumerate(words)}
    if isinstance(X, Corpus):
        if X.ngrams < ngrams:
            raise ValueError(
                f"The Corpus has ngrams={X.ngrams} but the vocabulary has ngrams={ngrams}. "
                f"Pass the texts, or build the Corpus with ngrams={ngrams}."
            )
        tokens, offsets, found = X.tokens, X.offsets, X.words
    elif ngrams == 1 and are_few(X):
        return look_up(_refusing_rows(iter(X), ids), tokenizer, ids)
    else:
        encoded = encode_new(*texts_and_tokenizer(X, tokenizer), known=ids)
        tokens, offsets, found = with_ngrams(encoded, ngrams, known=ids) if ngrams > 1 else encoded
    return renumber(tokens, offsets, np.array([ids.get(word, -1) for word in found], np.int32))


def texts_and_tokenizer(X: Any, tokenizer: Tokenizer | None) -> tuple[Any, Tokenizer | None]:
    """A Dataset stands for its texts, and brings its tokeniser unless there is one already."""
    if not (is_dataclass(X) and hasattr(X, "texts")):  # its class is slow to import
        return X, tokenizer
    if tokenizer is None or isinstance(tokenizer, tokenizers.UnsavedTokenizer):
        tokenizer = getattr(X, "tokenizer", None) or tokenizer
    return X.texts, tokenizer


def encode_new(
    X: Any, tokenizer: Tokenizer | None, file: IO[bytes] | None = None, known: Container[str] = ()
) -> Encoded:
    """Check the texts, and encode them against a new vocabulary of all their words."""
    texts = _refusing_rows(iter(as_documents(X)), known)
    if tokenizer is tokenizers.tokenize_reviews_in_any_script:
        # Its two steps, taken apart: the encoder has a fast path for the second.
        texts = (tokenizers.spaced_out(t) if isinstance(t, str) else t for t in texts)
        tokenizer = tokenizers.tokenize_reviews
    return encode_all(texts, tokenizer, file)


def _refusing_rows(documents: Iterator[Any], known: Container[str]) -> Iterator[Any]:
    """The same documents, unless the first hundred are rows of a table, such as (text, label).

    Rows look like token lists, but all have one length, and one column holds whole texts or lists.
    """
    rows: list[list[Any]] = []
    for document in islice(documents, 100):
        if not isinstance(document, list | tuple | np.ndarray):
            return chain(rows, [document], documents)
        rows.append(list(document))
    if len(rows) > 1 and len(set(map(len, rows))) == 1:
        is_pair = isinstance(document, tuple) and len(document) == 2
        # Words in a text, and characters without spaces. "new york" is more likely a token.
        fewest, unspaced = (2, 2) if is_pair else (3, 10)
        columns = {f"[row[{k}] for row in X]": c for k, c in enumerate(zip(*rows, strict=True))}
        if len(rows) == 2:  # or else (texts, labels)
            columns |= {f"X[{k}]": tuple(row) for k, row in enumerate(rows) if row}
        for cure, column in columns.items():
            cells = {cell for cell in column if isinstance(cell, str) and cell not in known}
            texts = sum(
                len(cell.split()) >= fewest or len(tokenizers.spaced_out(cell).split()) >= unspaced
                for cell in cells
            )
            if texts > max(len(cells) / 2, 1) or isinstance(column[0], list):
                raise ValueError(
                    f"These look like a table's cells, not tokens: {rows[0]!r:.80}. Pass the texts "
                    f'alone, as {cure}. If they are tokens, join the words of each with "_".'
                )
    return chain(rows, documents)


def _require_a_word(counts: np.ndarray, min_count: int) -> None:
    highest = int(counts.max(initial=0))
    if highest < min_count:
        cure = "Lower min_count or add texts." if highest else "The texts hold no words at all."
        raise ValueError(
            f"No word reaches min_count={min_count}: the highest count is {highest}. {cure}"
        )
