"""The rows of a matrix that are nearest to a vector, by cosine.

Reading the matrix from memory is what takes the time, so one pass gives each row's dot product and
its length together. No lengths are kept, and so no change to the vectors can leave them stale.
"""

import math
from collections.abc import Sequence

import numpy as np

from paravec.machine.compiling import inline, kernel
from paravec.machine.simd import (
    LANES,
    LINE,
    Lanes,
    fma,
    lane,
    load,
    multiply,
    prefetch,
    totals,
)

AHEAD = 4096  # how many bytes ahead of the arithmetic the matrix is fetched
_ENDINGS = np.tri(LANES + 1, LANES, -1, np.float32)[:, ::-1].copy()  # row k ends in k ones


def nearest_rows(
    blocks: Sequence[np.ndarray], target: np.ndarray, topn: int, without: Sequence[int] = ()
) -> list[tuple[int, float]]:
    """The nearest rows, with their cosines. Of equal ones, the earlier comes first.

    The matrix is `blocks` side by side, which saves joining them.
    """
    cosines = _cosines(blocks, target)
    count = min(topn + len(without), len(cosines))
    if not count:
        return []
    # The best of a sample set a bar that few rows reach, and only those need sorting.
    sample = -cosines[:: math.isqrt(len(cosines) // count)]  # NumPy sorts upwards, with NaN last
    sample.partition(count - 1)
    rows = (~(cosines < -sample[count - 1])).nonzero()[0]
    rows = rows[(-cosines[rows]).argsort(kind="stable")[:count]]
    found = zip(rows.tolist(), cosines[rows].tolist(), strict=True)
    return [(row, cosine) for row, cosine in found if row not in without][:topn]


def _cosines(blocks: Sequence[np.ndarray], target: np.ndarray) -> np.ndarray:
    dots, squares = np.zeros((2, len(blocks[0])), np.float32)
    first = 0
    for block in blocks:
        part = target[first : first + block.shape[1]]
        first += len(part)
        matrix, part = _for_kernel(block), _for_kernel(part)
        _add_products(matrix, part, _ENDINGS[len(part) % LANES], dots, squares)
    lengths = np.sqrt(squares, out=squares)
    lengths *= np.sqrt(target @ target)
    dots /= np.maximum(lengths, 1e-30, out=lengths)
    return dots


def _for_kernel(array: np.ndarray) -> np.ndarray:
    """Rows that fill the lanes at least once, of one type, so that one compiled kernel serves."""
    if (short := LANES - array.shape[-1]) > 0:
        array = np.concatenate([array, np.zeros((*array.shape[:-1], short), np.float32)], axis=-1)
    array = np.ascontiguousarray(array, np.float32).view()
    array.flags.writeable = False
    return array


@kernel
def _add_products(
    matrix: np.ndarray,
    target: np.ndarray,
    ending: np.ndarray,
    dots: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Add each row's product with the target to `dots`, and that with itself to `squares`."""
    count, size = len(matrix), 4 * len(target)
    start, aim = np.int64(matrix.ctypes.data), np.int64(target.ctypes.data)
    unseen = load(np.int64(ending.ctypes.data))
    for first in range(0, count, 3):  # since `totals` adds up six sums at once
        rows = (
            start + size * first,
            start + size * min(first + 1, count - 1),
            start + size * min(first + 2, count - 1),
        )
        sums = _products(rows, aim, size, unseen)
        for k in range(3):
            if first + k < count:
                dots[np.uint64(first + k)] += lane(sums, k)
                squares[np.uint64(first + k)] += lane(sums, 3 + k)


@inline
def _products(rows: tuple[int, int, int], aim: int, size: int, unseen: Lanes) -> Lanes:
    """Three rows' products with the target at `aim`, and then those with themselves."""
    # A row seldom fills whole lanes, so its last sixteen entries are read, masked by `unseen`.
    line = size - LINE
    x = multiply(load(rows[0] + line), unseen)
    y = multiply(load(rows[1] + line), unseen)
    z = multiply(load(rows[2] + line), unseen)
    t = load(aim + line)
    xt, yt, zt = multiply(x, t), multiply(y, t), multiply(z, t)
    xx, yy, zz = multiply(x, x), multiply(y, y), multiply(z, z)
    line = 0
    while line + LINE <= size:
        for k in range(3):
            prefetch(rows[0] + AHEAD + 3 * line + k * LINE)
        x, y, z = load(rows[0] + line), load(rows[1] + line), load(rows[2] + line)
        t = load(aim + line)
        xt, yt, zt = fma(x, t, xt), fma(y, t, yt), fma(z, t, zt)
        xx, yy, zz = fma(x, x, xx), fma(y, y, yy), fma(z, z, zz)
        line += LINE
    return totals((xt, yt, zt, xx, yy, zz))
