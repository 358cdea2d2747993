"""Runs of characters as features: a word shares them with its other forms and its misspellings."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import regex
import scipy.sparse as sp

from paravec.data.default_tokenizer import folded, without_break_tags
from paravec.machine.compiling import kernel

LONGEST_RUN = 5
MOST_BITS = 23
REACHES = range(10_000, 100, -100)  # how many characters of a text may be read

_BATCH_CHARACTERS = 1 << 16
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SPACE = ord(" ")
_OUTER_PUNCTUATION = regex.compile(r"^\p{P}+|\p{P}+$")


@dataclass(eq=False)
class CharacterIndex:
    """Runs of one to five characters within a word and the spaces round it.

    A run is hashed to one of 2 ** `bits` buckets, so memory is bounded in any script. Each of the
    `buckets` that training found often enough is a column, with its `idf`. Only the first `reach`
    characters of a text are read.
    """

    buckets: np.ndarray
    idf: np.ndarray
    bits: int
    reach: int

    @classmethod
    def learn(cls, texts: Sequence[str], min_count: int, most: int, budget: int) -> Self:
        """Index the `most` commonest of the runs that `min_count` texts hold.

        A text has far more runs than words, so the reach is cut to read `budget` characters in all.
        """
        lengths = np.array([len(text) for text in texts])
        affordable = (n for n in REACHES if lengths.clip(max=n).sum() <= budget)
        reach = next(affordable, REACHES[-1])
        characters = int(lengths.clip(max=reach).sum())
        bits = min(characters.bit_length() + 4, MOST_BITS)  # so that few runs share a bucket

        tally = np.zeros((1 << bits, 2), np.int32)
        first = 0
        for batch in _spelled_batches(texts, reach):
            _tally(*_runs(batch, bits), first, tally)
            first += len(batch)
        counts = tally[:, 0]
        frequent = np.flatnonzero(counts >= min_count)
        buckets = frequent[np.argsort(-counts[frequent], kind="stable")[:most]]
        idf = 1 + np.log((1 + len(texts)) / (1 + counts[buckets]))
        return cls(buckets.astype(np.int32), idf.astype(np.float32), bits, reach)

    def __len__(self) -> int:
        return len(self.buckets)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the large table of columns out of a pickle."""
        return type(self), astuple(self)

    def row_batches(self, texts: Sequence[str]) -> Iterator[sp.csr_matrix]:
        """The texts' rows, a few at a time, weighted as `weighting.weighted` weighs words."""
        counts = np.zeros(len(self), np.int32)
        for batch in _spelled_batches(texts, self.reach):
            runs, offsets = _runs(batch, self.bits)
            starts = np.zeros(len(offsets), np.int32)
            columns, values = np.empty(len(runs), np.int32), np.empty(len(runs), np.float32)
            known = self._columns, self.idf, self._rarest
            _weigh(runs, offsets, *known, counts, starts, columns, values)
            yield sp.csr_matrix((values, columns, starts), (len(batch), len(self)))

    def by_word(self, text: str, weights: np.ndarray) -> pd.Series:
        """The text's score under these weights of the columns, shared out among its words."""
        [row] = self.row_batches([text])
        spelling = _spelled(text, self.reach)
        runs, _ = _runs([spelling], self.bits)
        columns = np.where(runs >= 0, self._columns[runs], -1)
        places = np.flatnonzero(columns >= 0)
        columns = columns[places]
        parts = row.toarray()[0, columns] * weights[columns] / np.bincount(columns)[columns]

        words = unicodedata.normalize("NFC", spelling).split()
        names = [_OUTER_PUNCTUATION.sub("", word) or word for word in words]
        word_at = np.cumsum(_code_points(spelling) == _SPACE) - 1
        return pd.Series(np.bincount(word_at[places // LONGEST_RUN], parts, len(words)), names)

    @cached_property
    def _columns(self) -> np.ndarray:
        """Each bucket's column, or -1."""
        columns = np.full(1 << self.bits, -1, np.int32)
        columns[self.buckets] = np.arange(len(self))
        return columns

    @cached_property
    def _rarest(self) -> float:
        return float(self.idf.max(initial=1))


def _spelled(text: str, reach: int) -> str:
    """The start of a text in lower case, with one space on each side of each word.

    Accents are parted from their letters, and Korean syllables into theirs, so more runs recur.
    """
    text = without_break_tags(text[:reach])
    text = text.lower() if text.isascii() else unicodedata.normalize("NFD", folded(text))
    return " ".join(["", *text.split(), ""])


def _spelled_batches(texts: Sequence[str], reach: int) -> Iterator[list[str]]:
    batch, characters = [], 0
    for text in texts:
        batch.append(_spelled(text, reach))
        characters += len(batch[-1])
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _runs(spellings: list[str], bits: int) -> tuple[np.ndarray, np.ndarray]:
    """For each character, the buckets of the five runs that start there, or -1.

    The second array says where each text starts in the first.
    """
    codes = _code_points("".join(spellings))
    offsets = np.cumsum([0, *map(len, spellings)])
    runs = np.full((len(codes), LONGEST_RUN), -1, np.int32)
    _hash(codes, offsets, np.uint64(64 - bits), runs)
    return runs.ravel(), offsets * LONGEST_RUN


@kernel
def _hash(codes: np.ndarray, offsets: np.ndarray, shift: np.uint64, runs: np.ndarray) -> None:
    """Saved classifiers depend on this hash, which storage/FORMATS.md states."""
    for text in range(len(offsets) - 1):
        end = offsets[text + 1]
        for start in range(offsets[text], end):
            key = np.uint64(0)
            for step in range(min(LONGEST_RUN, end - start)):
                code = codes[start + step]
                key = (key + np.uint64(code + 1)) * _MULTIPLIER
                key ^= key >> np.uint64(32)
                if step or code != _SPACE:  # a space alone says nothing
                    runs[start, step] = key >> shift
                if step and code == _SPACE:
                    break


@kernel
def _tally(runs: np.ndarray, offsets: np.ndarray, first: int, tally: np.ndarray) -> None:
    """For each bucket, keep how many texts hold it, and the last of those, counted from 1."""
    for text in range(len(offsets) - 1):
        number = first + text + 1
        for bucket in runs[offsets[text] : offsets[text + 1]]:
            if bucket >= 0:
                tally[bucket, 0] += tally[bucket, 1] != number
                tally[bucket, 1] = number


@kernel
def _weigh(
    runs: np.ndarray,
    offsets: np.ndarray,
    column_of: np.ndarray,
    idf: np.ndarray,
    rarest: float,
    counts: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Fill the last three arrays, which make a sparse matrix. `counts` is zero before and after."""
    end = 0
    for text in range(len(offsets) - 1):
        squares = 0.0
        for bucket in runs[offsets[text] : offsets[text + 1]]:
            if bucket < 0:
                continue
            column = column_of[bucket]
            if column < 0:
                squares += rarest**2
            else:
                columns[end] = column  # the next run overwrites a repeat
                end += counts[column] == 0
                counts[column] += 1
        for k in range(starts[text], end):
            count = counts[columns[k]]
            counts[columns[k]] = 0
            values[k] = 1 if count == 1 else 1 + np.log(np.float32(count))
            squares += (values[k] * idf[columns[k]]) ** 2
        length = np.float32(np.sqrt(squares))
        for k in range(starts[text], end):
            values[k] /= length
        starts[text + 1] = end
