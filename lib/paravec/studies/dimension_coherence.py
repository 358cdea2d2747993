"""What a single dimension means: its top words, and how well they belong together."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist, pdist
from sklearn.preprocessing import StandardScaler, normalize

from paravec.data import Corpus

TOP = 5
PROFILED_WORDS = 5000


def read_dimensions(vectors: np.ndarray, corpus: Corpus) -> tuple[np.ndarray, list[list[str]]]:
    """Each dimension's DistRatio and top words, for vectors of the corpus's texts.

    The words are drawn from those in the most texts. A dimension that has no DistRatio, as an
    unused one has not, gets no words and a ratio of 1: an intruder would not stand out there.
    """
    counts = corpus.term_document_counts()
    common = np.argsort(-counts.getnnz(axis=0), kind="stable")[:PROFILED_WORDS]
    profiles = word_profiles(vectors, counts[:, common])
    ratios = dist_ratios(profiles)
    words = []
    for ratio, rows in zip(ratios, top_rows(profiles), strict=True):
        words.append([] if np.isnan(ratio) else [corpus.words[i] for i in common[rows]])
    return np.nan_to_num(ratios, nan=1.0), words


def word_profiles(vectors: np.ndarray, counts: csr_matrix) -> np.ndarray:
    """For each column of `counts` (texts × words), the mean vector of the texts that hold the word.

    This places words in any space of text vectors. Dimensions are standardised first.
    """
    holders = normalize((counts > 0).T.astype(np.float32), norm="l1")
    return holders @ StandardScaler().fit_transform(vectors)


def top_rows(matrix: np.ndarray) -> np.ndarray:
    """For each dimension, the rows of its `TOP` largest entries, largest first."""
    return np.argsort(-matrix, axis=0, kind="stable")[:TOP].T


def dist_ratios(words: ArrayLike) -> np.ndarray:
    """Each dimension's DistRatio, from a matrix with a row for each word. Higher is more coherent.

    It is the mean distance from an intruder to the dimension's top five words, over the mean
    distance among those five. An intruder is in the bottom half of this dimension and the top tenth
    of another. We average over every intruder, where the usual test draws one. A dimension with no
    intruder, or whose top words coincide, gets NaN.
    """
    matrix = np.asarray(words, dtype=float)
    if matrix.ndim != 2 or len(matrix) < 2 * TOP:
        raise ValueError(f"DistRatio needs the vectors of at least {2 * TOP} words, one a row.")
    prominent = (matrix > np.quantile(matrix, 0.9, axis=0)).any(axis=1)
    low = matrix <= np.median(matrix, axis=0)
    ratios = np.full(matrix.shape[1], np.nan)
    for dimension, rows in enumerate(top_rows(matrix)):
        top = matrix[rows]
        intruders = matrix[prominent & low[:, dimension]]
        within = pdist(top).mean()
        if within and len(intruders) and not low[rows[0], dimension]:
            ratios[dimension] = cdist(top, intruders).mean() / within
    return ratios
