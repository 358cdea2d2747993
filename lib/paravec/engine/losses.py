"""The two distance measures of Zhao et al.'s Table 1, tabulated.

Write z for the dot product of a positive pair, or minus that of a negative pair. Both measures
are then one function of z, through the miss m = 1 − σ(z), whose derivative is −m(1 − m):

    logistic (measure 2)    loss = −log(1 − m)    −d loss/dz = m
    squared  (measure 1)    loss = m²             −d loss/dz = 2m²(1 − m)
"""

from functools import cache

import numpy as np

from . import portable

MEASURES = ("logistic", "squared", "cosine")
COSINE = MEASURES.index("cosine")  # the logistic loss of another z: see cosine.py
Z_LIMIT = 8  # beyond ±8 the tables hold their end values
Z_STEPS = 64  # entries for each unit of z
LAST = 2 * Z_LIMIT * Z_STEPS


@cache
def loss_tables() -> np.ndarray:
    """tables[measure, entry] = (−d loss/dz, loss)."""
    z = np.arange(LAST + 1) / Z_STEPS - Z_LIMIT
    miss = 1 / (1 + portable.exp(z))
    logistic = miss, -portable.log(1 - miss)
    squared = 2 * miss * miss * (1 - miss), miss * miss
    tables = np.array([logistic, squared, logistic], np.float32).transpose(0, 2, 1).copy()
    tables[:, LAST] = 0  # a pair that is already certain would otherwise grow for ever
    return tables
