"""Random numbers, the noise distribution and the subsampling of frequent words."""

import numpy as np

from . import portable
from .compiling import inline, kernel

_32 = np.uint64(32)
_LOW = np.uint64(2**32 - 1)


@inline
def advance(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state, and 64 random bits (Steele, Lea and Flood's SplitMix64)."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@inline
def below(bits: np.uint64, n: int) -> np.uint64:
    """A uniform whole number in [0, n), from the upper 32 bits."""
    return ((bits >> _32) * np.uint64(n)) >> _32


@inline
def noise_word(bits: np.uint64, noise: np.ndarray) -> np.uint64:
    """Pick a slot of the alias table, then toss the lower 32 bits: its own word or its alias."""
    slot = below(bits, len(noise))
    # A mask, because a branch on a coin toss is mispredicted half of the time.
    own = ((bits & _LOW) - np.uint64(noise[slot, 0])) >> _32
    alias = np.uint64(noise[slot, 1])
    return alias ^ ((alias ^ slot) & own)


@inline
def subsample(
    tokens: np.ndarray, keep: np.ndarray, kept: np.ndarray, state: np.uint64
) -> tuple[int, np.uint64]:
    """Copy the surviving tokens into `kept`, and count them."""
    count = np.uint64(0)
    for token in tokens:
        state, bits = advance(state)
        kept[count] = token
        count += np.uint64((bits & _LOW) <= keep[np.uint32(token)])
    return np.int64(count), state  # type: ignore[return-value]


def keep_table(counts: np.ndarray, sample: float) -> np.ndarray:
    """Each word's chance of being kept, min(1, √(t/c) + t/c), out of 2³² − 1."""
    ratio = sample * int(counts.sum()) / counts if sample else np.ones(len(counts))
    return (np.minimum(np.sqrt(ratio) + ratio, 1) * int(_LOW)).astype(np.uint32)


def noise_table(counts: np.ndarray, exponent: float) -> np.ndarray:
    """An alias table for counts ** exponent: each row is (threshold out of 2³², alias)."""
    logs = exponent * portable.log(counts.astype(np.float64))
    weights = portable.exp(logs - logs.max())
    shares = weights * len(weights) / np.cumsum(weights)[-1]  # cumsum adds in a fixed order
    order = np.argsort(shares, kind="stable")
    table = np.empty((len(counts), 2), np.uint32)
    _fill_slots(shares, order, table)
    return table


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
