"""Word similarity: how well cosines follow people's ratings of word pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from paravec.data import load_word_pairs
from paravec.evaluation.lookup import HasWordVectors, Lookup


@dataclass(frozen=True, eq=False)
class SimilarityScores:
    """One entry for each pair, in the order given. Correlations are over the covered pairs."""

    ratings: NDArray[np.float64]
    cosines: NDArray[np.float64]  # NaN for a pair with an unknown word

    @property
    def covered(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.cosines)

    @property
    def coverage(self) -> float:
        return float(self.covered.mean())

    @property
    def pearson(self) -> float:
        return _correlation(self.ratings[self.covered], self.cosines[self.covered])

    @property
    def spearman(self) -> float:
        covered = self.covered
        return _correlation(rankdata(self.ratings[covered]), rankdata(self.cosines[covered]))

    def __repr__(self) -> str:
        return (
            f"SimilarityScores(spearman={self.spearman:.4f}, pearson={self.pearson:.4f}, "
            f"coverage={self.coverage:.4f})"
        )


def similarity(
    word_vectors: HasWordVectors, pairs: str | Iterable[tuple[str, str, float]] = "wordsim353"
) -> SimilarityScores:
    """Correlate cosines with ratings: "wordsim353", "simlex999", or your own (word, word, rating).

    The conventions are gensim's: case is ignored, only the first 300,000 words take part, and a
    pair with an unknown word lowers coverage, not the correlation.
    """
    lookup = Lookup(word_vectors)
    rated = list(load_word_pairs(pairs) if isinstance(pairs, str) else pairs)
    if not rated or any(isinstance(pair, str) or len(pair) != 3 for pair in rated):
        raise ValueError('pairs must be a name, or rated pairs such as [("cup", "mug", 8.5)].')
    ratings = np.array([rating for _, _, rating in rated], dtype=np.float64)
    if not np.isfinite(ratings).all():
        raise ValueError("Some ratings are NaN or infinite: remove those pairs first.")
    rows = np.array([lookup.rows(pair[:2]) for pair in rated])
    covered = (rows >= 0).all(axis=1)
    cosines = np.full(len(rated), np.nan)
    cosines[covered] = (lookup.units(rows[covered, 0]) * lookup.units(rows[covered, 1])).sum(axis=1)
    return SimilarityScores(ratings, cosines)


def _correlation(x: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    """Pearson's r, or NaN where it is undefined: fewer than two values, or a constant side."""
    if len(x) < 2 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return float("nan")
    return float(np.corrcoef(x, y)[0, 1])
