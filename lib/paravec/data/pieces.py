"""Cutting UTF-8 into pieces at its spaces, and numbering the distinct ones, in Numba.

Nearly every piece of a long text has been seen before. So a tokeniser in Python need only see the
new ones, and the rest cost one look-up in a hash table. The loops avoid branches that depend on a
piece's length, which no processor can predict.
"""

from array import array
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit

_SPACE = ord(" ")
_LONGEST_KEY = 15  # bytes; with their number they fill two int64
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(8)] + [-1], np.int64)
_SPREAD = 0x9E3779B97F4A7C15 - 2**64  # 2⁶⁴ over the golden ratio
_LONGEST_REMEMBERED = 60


def _kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return njit(cache=True, nogil=True)(function)
    except RuntimeError:  # no writable cache folder: compile in every process
        return njit(nogil=True)(function)


class Pieces:
    """Remembers the word ids of about `capacity` pieces, which `word_ids` gives on first sight.

    `spelling` says what each byte is read as: its first 256 entries in general, and the other 256
    before a separator. It must turn every separator into a space.
    """

    def __init__(
        self, word_ids: Callable[[bytes], Iterable[int]], spelling: bytes, capacity: int
    ) -> None:
        self.word_ids, self.remembered_ids = word_ids, lru_cache(1 << 19)(word_ids)
        self.spelling, self.capacity = np.frombuffer(spelling, np.uint8), capacity
        self._forget(capacity)

    def _forget(self, room: int) -> None:
        self.slots = np.zeros(2 << room.bit_length(), np.int32)  # a piece's number, or 0 if free
        self.keys = np.empty((room, 2), np.int64)  # each piece's bytes
        self.ids, self.bounds = array("i"), array("q", [0, 0])  # each one's word ids, end to end

    def encode(self, texts: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """The texts' word ids, end to end, and how many there are up to the end of each text."""
        content = bytearray(b" ").join([*texts, b" " * 16])  # a key is read past its piece's end
        edges = np.empty(len(content) + 1, np.int64)
        count = _cut(np.frombuffer(content, np.uint8), self.spelling, edges)
        spans = edges[:count].reshape(-1, 2)
        if len(self.bounds) + len(spans) > len(self.keys):  # the kernels check no bounds
            self._forget(self.capacity + len(spans))

        numbers, is_new = np.empty(len(spans), np.int32), np.zeros(len(spans), bool)
        eights = np.ndarray(len(content) - 7, "<i8", content, strides=1)  # 8 bytes from anywhere
        _number(eights, spans, self.slots, self.keys, len(self.bounds) - 1, numbers, is_new)
        spelt = bytes(content)
        for start, stop in zip(*spans[is_new].T.tolist(), strict=True):
            may_recur = _LONGEST_KEY < stop - start <= _LONGEST_REMEMBERED
            self.ids.extend(
                (self.remembered_ids if may_recur else self.word_ids)(spelt[start:stop])
            )
            self.bounds.append(len(self.ids))

        ids, bounds = np.frombuffer(self.ids, np.int32), np.frombuffer(self.bounds, np.int64)
        before = np.zeros(len(spans) + 1, np.int64)
        tokens = np.empty(_count(numbers, bounds, before), np.int32)
        _expand(numbers, bounds, ids, before, tokens)
        ends = np.cumsum([len(text) + 1 for text in texts])
        return tokens, before[np.searchsorted(edges[:count], ends - 1, side="right") // 2]


@_kernel
def _cut(content: np.ndarray, spelling: np.ndarray, edges: np.ndarray) -> int:
    """Respell the content, write where each piece starts and stops, and count those edges."""
    count, inside, one = np.uint64(0), False, np.uint64(1)  # unsigned indexes need no sign test
    for place in range(np.uint64(len(content) - 1)):
        row = np.uint64(spelling[content[place + one]] == _SPACE) << np.uint64(8)
        content[place] = byte = spelling[row + content[place]]
        edges[count] = place
        count += np.uint64(inside != (byte != _SPACE))
        inside = byte != _SPACE
    return int(count)


@_kernel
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


@_kernel
def _count(numbers: np.ndarray, bounds: np.ndarray, before: np.ndarray) -> int:
    """Write how many word ids come before each piece, and return how many there are in all."""
    total = 0
    for piece in range(len(numbers)):
        total += bounds[numbers[piece] + 1] - bounds[numbers[piece]]
        before[piece + 1] = total
    return total


@_kernel
def _expand(
    numbers: np.ndarray, bounds: np.ndarray, ids: np.ndarray, before: np.ndarray, tokens: np.ndarray
) -> None:
    """Write each piece's word ids."""
    for piece in range(len(numbers)):
        source, target = bounds[numbers[piece]], before[piece]
        while target < before[piece + 1]:  # a `for` would be vectorised, which is slow for one id
            tokens[target] = ids[source]
            source, target = source + 1, target + 1
