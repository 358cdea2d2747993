"""Soft centring: every kept token pays strength · |mean row|².

That gradient is the same for all the rows of a matrix, so it is taken a few times an epoch, for
all the tokens since, and not in the kernel.
"""

import numpy as np

CENTRINGS = 8  # in each epoch


def centre(rows: np.ndarray, weight: float) -> None:
    """A proximal step on weight · |mean row|², which cannot overshoot however large the weight."""
    trained = rows.any(axis=1, keepdims=True)  # an empty text's row stays zero
    count = max(int(trained.sum()), 1)
    mean = rows.sum(axis=0, dtype=np.float64) / count  # row by row, so the same on any CPU
    shift = (mean * (2 * weight / (count + 2 * weight))).astype(np.float32)
    np.subtract(rows, shift, out=rows, where=trained)
