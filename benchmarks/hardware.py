"""What this machine allows at best: its clock, its arithmetic, and its caches."""

from collections.abc import Callable

import numpy as np
from numba import njit
from peers import timed

from paravec import Corpus
from paravec.engine.step_plans import AHEAD
from paravec.machine.simd import LANES, LINE, add, aligned_rows, fma, load, prefetch, splat, store

ROUNDS = 10_000_000


def _best(work: Callable[..., object], *arguments: object) -> float:
    return min(timed(work, *arguments) for _ in range(7))


def cycles_per_second() -> float:
    return 2 * ROUNDS / _best(_two_cycles, ROUNDS)


def multiply_adds_per_second() -> float:
    rows = aligned_rows(2, LANES)
    return 8 * LANES * ROUNDS / _best(_multiply_adds, rows.ctypes.data, ROUNDS)


def rows_per_second(corpus: Corpus, size: int) -> float:
    """Read and write rows, drawn as noise words are and fetched as early, with no arithmetic."""
    matrix, chances = aligned_rows(len(corpus.words), size), corpus.counts**0.75
    words = np.random.default_rng(0).choice(len(matrix), ROUNDS // 10, p=chances / chances.sum())
    rows = matrix.ctypes.data + words * matrix.strides[0]
    return len(rows) / _best(_touch, rows, matrix.strides[0])


@njit
def _two_cycles(rounds: int) -> int:
    """Each operation waits for the one before it, and takes one cycle on any processor."""
    x = rounds
    for k in range(rounds):
        x = (x + rounds) ^ k
    return x


@njit
def _multiply_adds(address: int, rounds: int) -> None:
    """Eight independent chains are enough to keep every arithmetic unit busy."""
    a, b, c, d = load(address), load(address + 4), load(address + 8), load(address + 12)
    e, f, g, h = load(address + 16), load(address + 20), load(address + 24), load(address + 28)
    for _ in range(rounds):
        a, b, c, d = fma(a, a, a), fma(b, b, b), fma(c, c, c), fma(d, d, d)
        e, f, g, h = fma(e, e, e), fma(f, f, f), fma(g, g, g), fma(h, h, h)
    store(address, add(add(add(a, b), add(c, d)), add(add(e, f), add(g, h))))


@njit
def _touch(rows: np.ndarray, size: int) -> None:
    for k in range(len(rows) - AHEAD):
        row, soon, line = rows[k], rows[k + AHEAD], 0
        while line < size:
            prefetch(soon + line)
            store(row + line, add(load(row + line), splat(np.float32(1))))
            line += LINE
