"""A linear SVM on weighted columns, by dual coordinate descent (Hsieh et al., ICML 2008).

LIBLINEAR solves the same problem, but needs a weighted copy of the matrix for each class and each
fold, and its fits cannot share a process.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy.sparse as sp

from paravec.machine.compiling import kernel

# On the root mean square of the slopes. LIBLINEAR's rule, on the steepest, grows stricter with more
# texts, and doubles the passes without a better score.
TOLERANCE = 0.1
TOLERANCE_WITH_REVISITS = 0.2  # they remove most of the slope that a pass met
MOST_PASSES = 30
BIAS = 0.1  # the square of a constant feature, whose weight is the intercept


def svm_path(
    X: sp.csr_matrix,
    rows: np.ndarray,
    inside: np.ndarray,
    scale: np.ndarray,
    costs: Sequence[float],
    revisits: int = 0,
) -> Iterator[np.ndarray]:
    """For each cost C, the weights of X's own columns, and last the intercept.

    The SVM has the squared hinge loss, and sees `X[rows] * scale`, shrunk to a mean squared length
    of 1. `inside` says which of those rows are in the class. Each fit starts from the one before.

    After each pass over all the rows come up to `revisits` more over only the support vectors, the
    rows on or near the wrong side. With many classes those are few. They get one pass's time.
    """
    squares = np.square(scale, dtype=np.float32)
    lengths = np.zeros(X.shape[0])
    _squared_lengths(X.indptr, X.indices, X.data, rows, squares, lengths)
    mean = lengths[rows].mean() or 1.0
    squares, lengths = (squares / mean).astype(np.float32), lengths / mean + BIAS
    signs, duals = np.zeros(X.shape[0]), np.zeros(X.shape[0])
    signs[rows] = np.where(inside, 1, -1)
    weights, random = np.zeros(X.shape[1] + 1, np.float32), np.random.default_rng(0)
    tolerance = TOLERANCE_WITH_REVISITS if revisits else TOLERANCE

    def visit(some: np.ndarray, cost: float) -> float:
        matrix, order = (X.indptr, X.indices, X.data), random.permutation(some)
        return _one_pass(*matrix, order, signs, squares, lengths, cost, duals, weights)

    for cost in costs:
        for _ in range(MOST_PASSES):
            slope = visit(rows, cost)
            affordable = len(rows) // max(int(np.count_nonzero(duals)), 1)
            for _ in range(min(revisits, affordable)):
                visit(np.flatnonzero(duals), cost)
            if slope < tolerance:
                break
        yield weights.copy()


@kernel
def _squared_lengths(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    squares: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for row in rows:
        total = np.float32(0)
        for k in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += values[k] * values[k] * squares[np.uint32(columns[k])]
        lengths[row] = total


@kernel
def _one_pass(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    squares: np.ndarray,
    lengths: np.ndarray,
    cost: float,
    duals: np.ndarray,
    weights: np.ndarray,
) -> float:
    """Move each row's dual variable to its best value. Return the typical slope that was met."""
    squared_slopes, ridge = 0.0, 0.5 / cost
    for row in order:
        first, last = np.uint64(starts[row]), np.uint64(starts[row + 1])
        score = weights[-1]
        for k in range(first, last):  # unsigned indexes need no test of their sign
            score += values[k] * weights[np.uint32(columns[k])]
        slope = signs[row] * score - 1 + ridge * duals[row]
        change = max(-slope / (lengths[row] + ridge), -duals[row])
        if change != 0:
            squared_slopes += slope * slope
            duals[row] += change
            step = np.float32(change * signs[row])
            for k in range(first, last):
                column = np.uint32(columns[k])
                weights[column] += step * values[k] * squares[column]
            weights[-1] += step * BIAS
    return (squared_slopes / len(order)) ** 0.5
