"""Counting, renumbering and n-grams on encoded documents, in NumPy."""

from collections.abc import Container, Iterator, Mapping
from itertools import compress, count, filterfalse
from typing import TYPE_CHECKING

import numpy as np

from paravec.data.word_ids import Encoded
from paravec.storage.scratch import scratch_array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

NGRAM_JOINER = "\u2423"  # the visible space, as in "not␣good"
_BATCH_TOKENS = 1 << 18  # bounds NumPy's temporary arrays


def count_ids(tokens: np.ndarray, size: int) -> np.ndarray:
    """How often each id below `size` occurs."""
    counts = np.zeros(size, np.int64)
    for start in range(0, len(tokens), _BATCH_TOKENS):
        np.add.at(counts, tokens[start : start + _BATCH_TOKENS], 1)
    return counts


def document_batches(offsets: np.ndarray) -> Iterator[tuple[int, int]]:
    """Ranges of whole documents with about `_BATCH_TOKENS` tokens, or that many texts."""
    first = 0
    while first < len(offsets) - 1:
        last = int(offsets.searchsorted(offsets[first] + _BATCH_TOKENS))
        last = min(last, first + _BATCH_TOKENS, len(offsets) - 1)
        yield first, last
        first = last


def count_matrix(tokens: np.ndarray, offsets: np.ndarray, size: int) -> "csr_matrix":
    """Encoded documents as a sparse matrix of counts with `size` columns."""
    from scipy import sparse

    blocks = [sparse.csr_matrix((0, size), dtype=np.int32)]
    for first, last, columns, starts in sorted_batches(tokens, offsets, size):
        ones = np.ones(len(columns), np.int32)
        counts = sparse.csr_matrix((ones, columns, starts), shape=(last - first, size))
        counts.sum_duplicates()
        blocks.append(counts)
    return sparse.vstack(blocks, format="csr")


def sorted_batches(
    tokens: np.ndarray, offsets: np.ndarray, size: int
) -> Iterator[tuple[int, int, np.ndarray, np.ndarray]]:
    """Ranges of documents, each document's tokens in rising order, and where those start."""
    if len(tokens) and not 0 <= tokens.min() <= tokens.max() < size:  # compiled code would crash
        raise ValueError(f"Tokens must be indexes into {size:,} words. Use Corpus.from_texts.")
    for first, last in document_batches(offsets):
        starts = offsets[first : last + 1] - offsets[first]
        # One sort by document and word is several times as fast as a sort of each document.
        places = (np.arange(last - first) << 32).repeat(starts[1:] - starts[:-1])
        places += tokens[offsets[first] : offsets[last]]
        places.sort()
        yield first, last, places.astype(np.int32), starts


def renumber(
    tokens: np.ndarray, offsets: np.ndarray, new_ids: np.ndarray, *, in_place: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each token `t` by `new_ids[t]`, and drop those that become -1."""
    result = tokens if in_place else scratch_array(tokens.shape, np.int32)
    new_offsets = np.zeros(len(offsets), np.int64)
    for first, last in document_batches(offsets):
        batch = new_ids[tokens[offsets[first] : offsets[last]]]
        kept = batch >= 0
        starts = offsets[first : last + 1] - offsets[first]
        dropped_before = np.searchsorted(np.flatnonzero(~kept), starts)
        new_offsets[first : last + 1] = new_offsets[first] + starts - dropped_before
        result[new_offsets[first] : new_offsets[last]] = batch[kept]
    return result[: new_offsets[-1]], new_offsets


def with_vocabulary(
    encoded: Encoded, known: Mapping[str, int], known_counts: np.ndarray, min_count: int
) -> tuple[Encoded, np.ndarray]:
    """Number the words as `known` does, and add the frequent new ones. Old counts are added."""
    tokens, offsets, words = encoded
    frequent = compress(words, count_ids(tokens, len(words)) >= min_count)
    ids = dict(known) | dict(zip(filterfalse(known.__contains__, frequent), count(len(known))))
    new_ids = np.array([ids.get(word, -1) for word in words], np.int32)
    tokens, offsets = renumber(tokens, offsets, new_ids)
    counts = count_ids(tokens, len(ids))
    counts[: len(known)] += known_counts
    return Encoded(tokens, offsets, list(ids)), counts


def with_ngrams(
    encoded: Encoded, longest: int, min_count: int = 1, known: Container[str] | None = None
) -> Encoded:
    """Put each n-gram that is frequent enough (and `known`, if given) after its last word.

    An n-gram is an (n-1)-gram and a word, and is no more frequent than either. So each length
    needs one sort of integer pairs, at the places where both parts were kept.
    """
    tokens, offsets, words = encoded
    size = len(words)
    usable = count_ids(tokens, size) >= min_count
    if known is not None:
        usable &= np.array([word in known and NGRAM_JOINER not in word for word in words], bool)
    for word in (words[number] for number in np.flatnonzero(usable)):
        if NGRAM_JOINER in word:
            raise ValueError(f"{NGRAM_JOINER!r} joins n-grams: remove it from the token {word!r}.")
    ends_ngram = usable[tokens]
    names = list(words)
    # Column n - 1 holds the n-gram that ends at each position, or -1.
    table = np.full((len(tokens), longest), -1, np.int32)
    table[:, 0] = tokens
    previous = ends_ngram.copy()
    ends_ngram[offsets[offsets < len(tokens)]] = False
    for column in range(1, longest):
        places = np.flatnonzero(previous[:-1] & ends_ngram[1:])
        pairs = table[places, column - 1].astype(np.int64) * size + tokens[1:][places]
        distinct, inverse, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        new_ids = np.full(len(distinct), -1, np.int32)
        frequent = np.flatnonzero(counts >= min_count)
        for number, pair in zip(frequent.tolist(), distinct[frequent].tolist(), strict=True):
            name = names[pair // size] + NGRAM_JOINER + words[pair % size]
            if known is None or name in known:
                new_ids[number] = len(names)
                names.append(name)
        table[places + 1, column] = new_ids[inverse]
        previous = table[:, column] >= 0
    # The extra last entry maps the table's -1 to -1.
    same_ids = np.append(np.arange(len(names)), -1).astype(np.int32)
    return Encoded(*renumber(table.reshape(-1), offsets * longest, same_ids, in_place=True), names)
