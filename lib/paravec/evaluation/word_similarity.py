"""Word similarity: how well cosines follow people's ratings of word pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from paravec.data.analogies_and_pairs import read_pairs
from paravec.evaluation.word_lookup import HasWordVectors, Lookup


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
    word_vectors: HasWordVectors, pairs: Any = "wordsim353", *, encoding: str | None = None
) -> SimilarityScores:
    """Correlate cosines with ratings: "wordsim353", "simlex999", or your own (word, word, rating).

    Your own are a list, a DataFrame, or the path of a file such as MEN's, RW's or SimLex's.
    The conventions are gensim's: case is ignored, only the first 300,000 words take part, and a
    pair with an unknown word lowers coverage, not the correlation.
    """
    rated = read_pairs(pairs, encoding=encoding)
    lookup = Lookup(word_vectors, (word for pair in rated for word in pair[:2]))
    ratings = np.array([rating for _, _, rating in rated], dtype=np.float64)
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
