"""The post-processing that Gerek et al. cite: each removes something that all vectors share."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from . import checks
from .postprocess import PostProcessor


class Centre(OneToOneFeatureMixin, PostProcessor):
    """Subtract the mean vector."""

    def _learn(self, matrix: np.ndarray) -> None:
        self.mean_ = matrix.mean(axis=0, dtype=np.float64).astype(matrix.dtype)

    def _change(self, matrix: np.ndarray) -> np.ndarray:
        return matrix - self.mean_


@dataclass(eq=False, repr=False, kw_only=True)
class AllButTheTop(Centre):
    """Centre, then remove the leading principal components (Mu and Viswanath, 2018).

    They advise about one component for each hundred dimensions.
    """

    n_components: int = 1

    def _learn(self, matrix: np.ndarray) -> None:
        count, size = checks.whole("n_components", self.n_components), matrix.shape[1]
        if count >= size:
            raise ValueError(f"n_components={count} must be less than n_features={size}.")
        super()._learn(matrix)
        spreads, axes = principal_axes(matrix - self.mean_)
        self.components_ = axes[:count].astype(matrix.dtype)
        self.removed_ = self._shares_removed(spreads).astype(matrix.dtype)

    def _shares_removed(self, spreads: np.ndarray) -> np.ndarray:
        return np.ones(self.n_components)

    def _change(self, matrix: np.ndarray) -> np.ndarray:
        centred = matrix - self.mean_
        along = centred @ self.components_.T * self.removed_
        centred -= along.dot(self.components_)  # with one component, @ is several times slower
        return centred


class NormalizeVariance(AllButTheTop):
    """Centre, then shrink the leading components to the next one's spread (Wang et al., 2018)."""

    def _shares_removed(self, spreads: np.ndarray) -> np.ndarray:
        return 1 - spreads[self.n_components] / np.maximum(spreads[: self.n_components], 1e-30)


def principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The root mean square along each right singular vector, largest first, and those as rows."""
    wide = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(wide.T @ wide / len(wide))
    return np.sqrt(np.maximum(squares[::-1], 0)), axes.T[::-1]
