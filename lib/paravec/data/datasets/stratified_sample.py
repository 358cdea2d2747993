"""Which texts a smaller sample of a dataset takes."""

from collections.abc import Iterable

import numpy as np


def stratified(columns: Iterable[np.ndarray], size: int, limit: int, seed: int) -> np.ndarray:
    """A mask that takes the same share of each stratum, as nearly as whole texts allow."""
    strata = np.zeros(size, np.int64)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        strata = strata * len(values) + codes
    # Unlike Generator's, RandomState's stream is the same in every NumPy release.
    shuffled = np.random.RandomState(seed).permutation(size)
    strata = strata[shuffled]
    counts = np.bincount(strata)
    order = np.argsort(strata, kind="stable")
    rank = np.empty(size)
    rank[order] = np.arange(size) - np.repeat(counts.cumsum() - counts, counts)
    chosen = np.zeros(size, bool)
    chosen[shuffled[np.argsort((rank + 0.5) / counts[strata], kind="stable")[:limit]]] = True
    return chosen
