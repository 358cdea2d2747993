"""Random numbers, the noise distribution and the subsampling of frequent words."""

from collections import deque
from typing import Any

import numpy as np

from paravec.machine.compiling import inline, kernel
from paravec.machine.portable_math import exp, log

_32 = np.uint64(32)
_LOW = np.uint64(2**32 - 1)


@inline
def scramble(seed: np.uint64) -> np.uint64:
    """A generator's first state, unrelated to that of a nearby seed (SplitMix64's finaliser)."""
    seed = (seed ^ (seed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    seed = (seed ^ (seed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return seed ^ (seed >> np.uint64(31))


@inline
def advance(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state of Knuth's 64-bit congruential generator, and its 32 best bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, state >> _32


@inline
def below(bits: np.uint64, n: int) -> np.int64:
    """A uniform whole number in [0, n)."""
    return np.int64((bits * np.uint64(n)) >> _32)


@inline
def noise_word(draw: np.uint64, noise: Any) -> np.int64:
    """A draw's high half is a slot of the alias table; its low half picks the word or its alias."""
    slot = draw >> _32
    entry = noise[slot]
    # A mask, because a branch on a coin toss is mispredicted half of the time.
    own = ((draw & _LOW) - (entry >> _32)) >> _32
    return np.int64(np.uint32(entry ^ ((entry ^ slot) & own)))


@inline
def subsample(
    tokens: np.ndarray, keep: np.ndarray, kept: np.ndarray, state: np.uint64
) -> tuple[np.int64, np.uint64]:
    """Copy the surviving tokens into `kept`, and count them."""
    count = np.uint64(0)
    for i in range(len(tokens)):
        state, bits = advance(state)
        kept[count] = tokens[i]
        # Frequent words come first, so the table stops where all the rest are always kept.
        count += np.uint64(bits <= keep[min(np.uint32(tokens[i]), np.uint32(len(keep) - 1))])
    return np.int64(count), state


def keep_chances(counts: np.ndarray, sample: float) -> np.ndarray:
    """Each word's chance of being kept, min(1, √(t/c) + t/c)."""
    ratio = sample * int(counts.sum()) / counts if sample else np.ones(len(counts))
    return np.minimum(np.sqrt(ratio) + ratio, 1)


def keep_table(counts: np.ndarray, sample: float) -> np.ndarray:
    """Those chances, out of 2³² − 1."""
    chances = keep_chances(counts, sample)
    needed = np.flatnonzero(chances < 1).max(initial=-1) + 2
    return (chances[:needed] * int(_LOW)).astype(np.uint32)


_latest: deque[tuple[Any, Any]] = deque(maxlen=4)


def sampling_tables(counts: np.ndarray, sample: float, exponent: float) -> tuple[np.ndarray, ...]:
    """Both tables. They are remembered, since making them takes longer than inferring a text."""
    key = sample, exponent, counts.dtype, counts.tobytes()
    for known, tables in list(_latest):  # comparing is far quicker than hashing
        if known == key:
            return tables
    tables = keep_table(counts, sample), noise_table(counts, exponent)
    _latest.append((key, tables))
    return tables


def noise_table(counts: np.ndarray, exponent: float) -> np.ndarray:
    """An alias table for counts ** exponent: each entry is threshold · 2³² + alias."""
    logs = exponent * log(counts.astype(np.float64))
    weights = exp(logs - logs.max())
    shares = weights * len(weights) / np.cumsum(weights)[-1]  # cumsum adds in a fixed order
    order = np.argsort(shares, kind="stable")
    table = np.empty((len(shares), 2), np.uint32)
    _fill_slots(shares, order, table)
    return table[:, 0].astype(np.uint64) << _32 | table[:, 1]


@kernel
def _fill_slots(shares: np.ndarray, order: np.ndarray, table: np.ndarray) -> None:
    """Top up each poor word's slot from the richest word, until that one turns poor itself."""
    poorest, richest = 0, len(order) - 1
    while poorest < richest:
        if shares[order[richest]] < 1:
            taker = order[richest]
            richest -= 1
        else:
            taker = order[poorest]
            poorest += 1
        giver = order[richest]
        table[taker, 0] = min(max(shares[taker], 0.0), 1.0) * _LOW
        table[taker, 1] = giver
        shares[giver] -= 1 - shares[taker]
    table[order[richest], 0] = _LOW
    table[order[richest], 1] = order[richest]
