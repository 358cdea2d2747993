"""How negative and how sparse a matrix is: what positivization sets out to change."""

import numpy as np
from numpy.typing import ArrayLike

from paravec.storage.scratch import scratch_array


def sign_profile(matrix: ArrayLike) -> dict[str, float]:
    """Describe the entries of a matrix. Shares are in per cent.

    negative_mass: the negative entries' share of the sum of magnitudes.
    negative_mean: the mean of max(-x, 0), which also falls if the whole matrix shrinks.
    zeros: the share of entries that are exactly zero.
    near_zeros: the share below 1% of the root mean square, zeros included. SGD on a penalty
    leaves entries close to zero and almost never at it.
    """
    entries = np.asarray(matrix)
    work = scratch_array(entries.shape, entries.dtype)  # the only copy, for each step in turn
    negative = np.maximum(np.negative(entries, out=work), 0, out=work).sum(dtype=np.float64)
    rms = np.sqrt(np.square(entries, out=work).mean(dtype=np.float64))
    sizes = np.abs(entries, out=work)
    mass = sizes.sum(dtype=np.float64)
    return {
        "negative_mass": float(100 * negative / mass) if mass else 0.0,
        "negative_mean": float(negative / entries.size),
        "zeros": float(100 * np.mean(sizes == 0)),
        "near_zeros": float(100 * np.mean(sizes <= 0.01 * rms)),
    }


def mean_share(matrix: np.ndarray) -> float:
    """The per cent of the rows' mean squared length that their mean vector accounts for."""
    total = np.square(matrix).mean(dtype=np.float64)
    shared = np.square(matrix.mean(axis=0, dtype=np.float64)).mean()
    return float(100 * shared / total) if total else 0.0


def sign_profiles(model: object) -> dict[str, float]:
    """`sign_profile` of each of W, C and D that a fitted model has, as "words_zeros" and so on."""
    matrices = {
        "words": getattr(getattr(model, "word_vectors_", None), "vectors", None),
        "contexts": getattr(model, "context_vectors_", None),
        "documents": getattr(model, "document_vectors_", None),
    }
    return {
        f"{name}_{measure}": share
        for name, matrix in matrices.items()
        if matrix is not None
        for measure, share in sign_profile(matrix).items()
    }
