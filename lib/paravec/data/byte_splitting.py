"""Cutting UTF-8 into pieces at spaces and punctuation, and numbering distinct ones, in Numba.

Nearly every piece of a long text has been seen before. So a tokeniser in Python need only see the
new ones, and the rest cost one look-up in a hash table. The loops avoid branches that depend on a
piece's length, which no processor can predict.
"""

import string
from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, chain, count, filterfalse
from typing import Any

import numpy as np

from paravec.data.default_tokenizer import tokenize, without_break_tags
from paravec.data.tokenizers import Tokenizer, tokenize_reviews
from paravec.machine.compiling import kernel

_SPACE = ord(" ")
_APART = 256
_LONGEST_KEY = 15  # bytes; with their number they fill two int64
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(8)] + [-1], np.int64)
_SPREAD = 0x9E3779B97F4A7C15 - 2**64  # 2⁶⁴ over the golden ratio
_LONGEST_REMEMBERED = 60


class Pieces:
    """Encodes by a built-in rule, adding to `word_ids`. It remembers about `capacity` pieces."""

    def __init__(self, tokenizer: Tokenizer, word_ids: dict[str, int], capacity: int) -> None:
        self.tokenizer, self.tokenizer_with_memory = tokenizer, lru_cache(1 << 19)(tokenizer)
        self.spelling = _spelling(tokenizer)
        self.word_ids, self.capacity = word_ids, capacity
        self._forget(capacity)

    def _forget(self, room: int) -> None:
        self.slots = np.zeros(2 << room.bit_length(), np.int32)  # a piece's number, or 0 if free
        self.keys = np.empty((room, 2), np.int64)  # each piece's bytes
        self.ids, self.bounds = array("i"), array("q", [0, 0])  # each one's word ids, end to end

    def encode(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The texts' word ids, end to end, and how many there are up to the end of each text."""
        utf8 = [without_break_tags(text).encode("utf-8", "surrogatepass") for text in texts]
        content = bytearray(b" ").join([*utf8, b" " * 16])  # a key is read past its piece's end
        edges = np.empty(2 * len(content), np.int64)
        edges = edges[: _cut(np.frombuffer(content, np.uint8), self.spelling, edges)]
        spans = edges.reshape(-1, 2)
        if len(self.bounds) + len(spans) > len(self.keys):  # the kernels check no bounds
            self._forget(self.capacity + len(spans))

        numbers, is_new = np.empty(len(spans), np.int32), np.zeros(len(spans), bool)
        eights = np.ndarray(len(content) - 7, "<i8", content, strides=1)  # 8 bytes from anywhere
        _number(eights, spans, self.slots, self.keys, len(self.bounds) - 1, numbers, is_new)
        self._learn(map(content.__getitem__, map(slice, *spans[is_new].T.tolist())))

        ids, bounds = np.frombuffer(self.ids, np.int32), np.frombuffer(self.bounds, np.int64)
        before = np.zeros(len(spans) + 1, np.int64)
        tokens = np.empty(_count(numbers, bounds, before), np.int32)
        _expand(numbers, bounds, ids, before, tokens)
        ends = np.cumsum([len(text) + 1 for text in utf8])
        return tokens, before[np.searchsorted(edges, ends - 1, side="right") // 2]

    def _learn(self, pieces: Iterable[bytearray]) -> None:
        """Tokenise new pieces. Below many millions of words, this is most of the work."""
        # A run of ASCII letters is a word by any rule.
        tokens = [(piece.decode(),) if piece.isalpha() else self._split(piece) for piece in pieces]
        words, known = list(chain.from_iterable(tokens)), self.word_ids
        known.update(zip(filterfalse(known.__contains__, words), count(len(known))))
        self.ids.extend(map(known.__getitem__, words))
        self.bounds.extend(accumulate(map(len, tokens), initial=self.bounds.pop()))

    def _split(self, piece: bytearray) -> Any:
        text = piece.decode("utf-8", "surrogatepass")
        may_recur = _LONGEST_KEY < len(piece) <= _LONGEST_REMEMBERED  # as Russian words do
        return self.tokenizer_with_memory(text) if may_recur else self.tokenizer(text)


def _spelling(tokenizer: Tokenizer) -> np.ndarray:
    """What each byte can be read as without changing a token, plus `_APART` if it ends a piece.

    The first 256 entries hold in general, and the other 256 before a byte that stands apart.
    """
    is_kept = tokenizer is tokenize_reviews  # punctuation, that is
    marks = b'",()!?;' if is_kept else b'!"#$%&()*+-;<=>?@[\\]{|}~'
    if tokenizer is tokenize:  # Hebrew has quotes inside words
        marks = marks.replace(b'"', b"")
    table = np.array([list(bytes(range(256)).lower())] * 2, np.uint16)
    for row, apart in zip(table, [list(marks), list(marks + b".,:")], strict=True):
        row[apart] = (row[apart] if is_kept else _SPACE) | _APART
        row[list(string.whitespace.encode())] = _SPACE | _APART
    return table.reshape(-1)


@kernel
def _cut(content: np.ndarray, spelling: np.ndarray, edges: np.ndarray) -> int:
    """Respell the content, write where each piece starts and stops, and count those edges."""
    found, one = np.uint64(0), np.uint64(1)  # unsigned indexes need no test of their sign
    previous = np.uint16(_SPACE | _APART)
    for place in range(np.uint64(len(content) - 1)):
        code = spelling[np.uint16(spelling[content[place + one]] & _APART | content[place])]
        is_edge = (code | previous) & _APART != 0
        content[place] = code
        edges[found] = edges[found + one] = place
        found += np.uint64(is_edge & (previous != _SPACE | _APART))
        found += np.uint64(is_edge & (code != _SPACE | _APART))
        previous = code
    return int(found)


@kernel
def _number(
    eights: np.ndarray,
    spans: np.ndarray,
    slots: np.ndarray,
    keys: np.ndarray,
    unused: int,
    numbers: np.ndarray,
    is_new: np.ndarray,
) -> None:
    """Give each piece its number, or the first `unused` one. A long piece is always new."""
    mask = len(slots) - 1
    for piece in range(len(spans)):
        start, size, number = spans[piece, 0], spans[piece, 1] - spans[piece, 0], 0
        if size <= _LONGEST_KEY:
            low = eights[start] & _MASKS[min(size, 8)]
            high = eights[start + 8] & _MASKS[max(size - 8, 0)] | size << 56
            mixed = (low * _SPREAD ^ high) * _SPREAD
            slot = (mixed ^ mixed >> 32) * _SPREAD >> 32 & mask
            number = slots[slot]
            while number and (keys[number, 0] ^ low | keys[number, 1] ^ high):
                slot = (slot + 1) & mask
                number = slots[slot]
            if not number:
                slots[slot], keys[unused, 0], keys[unused, 1] = unused, low, high
        if not number:
            number, unused, is_new[piece] = unused, unused + 1, True
        numbers[piece] = number


@kernel
def _count(numbers: np.ndarray, bounds: np.ndarray, before: np.ndarray) -> int:
    """Write how many word ids come before each piece, and return how many there are in all."""
    total = 0
    for piece in range(len(numbers)):
        total += bounds[numbers[piece] + 1] - bounds[numbers[piece]]
        before[piece + 1] = total
    return total


@kernel
def _expand(
    numbers: np.ndarray, bounds: np.ndarray, ids: np.ndarray, before: np.ndarray, tokens: np.ndarray
) -> None:
    """Write each piece's word ids."""
    for piece in range(len(numbers)):
        source, target = bounds[numbers[piece]], before[piece]
        while target < before[piece + 1]:  # a `for` would be vectorised, which is slow for one id
            tokens[target] = ids[source]
            source, target = source + 1, target + 1
