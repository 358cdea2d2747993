"""Non-negative, sparse vectors of the same width, from which signed ones can be nearly rebuilt.

Clipping throws a negative entry away. Here a vector z gets the code h that minimises

    ½ |z - h D|² + ½ RIDGE |h|² + t · h,    h ≥ 0,

for a square dictionary D. Its rows are not orthogonal, so the entries that remain can make up for
those held at zero. Since z ≈ h D + a constant, a linear classifier can read from h most of what it
could from z. Fitting alternates between codes, D, and the thresholds t that give each column its
share of zeros.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils.validation import check_is_fitted, check_random_state

from paravec.models.recentring import principal_axes
from paravec.storage.arrays import read_arrays, write_arrays
from paravec.storage.files import PathLike
from paravec.storage.run_inputs import note_file

from . import checks
from .postprocess import PostProcessor

RIDGE = 0.01  # keeps a code unique when rows of D are nearly dependent
MOST_ROWS = 8000  # the dictionary is learned from a sample
ROTATIONS, REFITS, SETTLINGS = 30, 30, 6  # rounds with D orthogonal, then free, then fixed
STEPS_IN_A_ROUND, STEPS = 6, 50
FORMAT_VERSION = 1
_STORED = ("mean", "axes", "components", "thresholds")


@dataclass(eq=False, repr=False, kw_only=True)
class SparseCodes(ClassNamePrefixFeaturesOutMixin, PostProcessor):
    """Recode vectors as non-negative ones of the same width, with exact zeros.

    zeros: the share of zeros aimed at, in every column; at most 0.95.
    decay: the k-th principal component is weighted by k to the power -decay, so that what must be
        lost is taken from the later ones.
    ordered: the columns already are components, the leading one first. Set it for SPPMI, whose
        equal variances hide that order.
    orthogonal: keep D a rotation, so that the code is the rotated vector, shifted and clipped.
        It is quicker, and loses more.
    random_state: seeds the first dictionary D, and the sample of at most 8,000 rows that D is
        learned from.
    """

    zeros: float = 0.42
    decay: float = 0.25
    ordered: bool = False
    orthogonal: bool = False
    random_state: int | np.random.RandomState | None = 0

    def save(self, path: PathLike) -> None:
        """Write one file, atomically. A new fit on nearly the same rows gives other codes."""
        check_is_fitted(self)
        parameters = {name: np.asarray(value).item() for name, value in self.get_params().items()}
        if isinstance(self.random_state, np.random.RandomState):
            parameters["random_state"] = None
        arrays = {name: getattr(self, f"{name}_") for name in _STORED}
        write_arrays(path, "dictionary", FORMAT_VERSION, parameters, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open what `save` wrote."""
        note_file(path)
        _, parameters, arrays = read_arrays(path, "dictionary", FORMAT_VERSION)
        codes = cls(**parameters)
        for name in _STORED:
            setattr(codes, f"{name}_", arrays[name])
        codes.n_features_in_ = codes._n_features_out = len(arrays["mean"])
        return codes

    def _learn(self, matrix: np.ndarray) -> None:
        zeros = checks.number("zeros", self.zeros, high=0.95)
        decay = checks.number("decay", self.decay, high=2)
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31 - 1)
        random = np.random.default_rng(checks.whole("random_state", seed, 0))
        size = self._n_features_out = matrix.shape[1]
        self.mean_ = matrix.mean(axis=0, dtype=np.float64).astype(matrix.dtype)
        sample = matrix[random.permutation(len(matrix))[:MOST_ROWS]] - self.mean_
        axes = np.eye(size) if self.ordered else principal_axes(sample)[1].T
        axes = axes * np.arange(1, size + 1) ** -decay
        self.axes_ = (axes / ((sample @ axes).std() or 1)).astype(matrix.dtype)
        sample = sample @ self.axes_

        atoms = np.linalg.qr(random.standard_normal((size, size)))[0].astype(matrix.dtype)
        for _ in range(ROTATIONS):
            rotated = sample @ atoms.T
            codes = np.maximum(rotated - _quantiles(rotated, zeros), 0)
            left, _, right = np.linalg.svd(codes.T @ sample)  # the orthogonal Procrustes problem
            atoms = left @ right
        thresholds = _quantiles(sample @ atoms.T, zeros)
        for round_ in range(0 if self.orthogonal else REFITS + SETTLINGS):
            if round_ < REFITS:
                atoms = _refit(atoms, codes, sample)
            # An entry is zero when what the others leave to it falls short of its threshold.
            left_over = (sample - codes @ atoms) @ atoms.T + codes
            thresholds += (_quantiles(left_over, zeros) - thresholds) / 2
            codes = _solve(sample, atoms, thresholds, codes, STEPS_IN_A_ROUND)
        self.components_, self.thresholds_ = atoms, thresholds

    def _change(self, matrix: np.ndarray) -> np.ndarray:
        weighted = (matrix - self.mean_) @ self.axes_
        start = np.zeros_like(weighted)
        steps = 1 if self.orthogonal else STEPS  # for a rotation, the first step is exact
        return _solve(weighted, self.components_, self.thresholds_, start, steps)


def _quantiles(matrix: np.ndarray, share: float) -> np.ndarray:
    """Of each column. Sorting rows of the transpose is several times faster than np.quantile."""
    return np.sort(np.ascontiguousarray(matrix.T))[:, int(share * len(matrix))].copy()


def _refit(atoms: np.ndarray, codes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The least-squares dictionary, in rows of length 1. An unused row stays as it was."""
    centred = codes - codes.mean(axis=0)
    gram = centred.T @ centred + RIDGE * np.eye(len(atoms), dtype=atoms.dtype)
    fitted = np.linalg.solve(gram, centred.T @ targets + RIDGE * atoms)
    return fitted / np.linalg.norm(fitted, axis=1, keepdims=True)


def _solve(
    targets: np.ndarray, atoms: np.ndarray, thresholds: np.ndarray, codes: np.ndarray, steps: int
) -> np.ndarray:
    """Accelerated projected gradient. The steps are counted, so no row depends on another."""
    identity = np.eye(len(atoms), dtype=atoms.dtype)
    gram = atoms @ atoms.T + RIDGE * identity
    rate = 1 / np.linalg.eigvalsh(gram)[-1]
    kept, pull = identity - rate * gram, rate * (targets @ atoms.T - thresholds)
    ahead = codes
    for step in range(steps):
        previous, codes = codes, np.maximum(ahead @ kept + pull, 0)
        ahead = codes + step / (step + 3) * (codes - previous)
    return codes
