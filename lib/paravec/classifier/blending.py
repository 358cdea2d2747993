"""Several models' scores to one set of probabilities, fitted on texts that the models never saw.

The fit minimises the log loss of those texts, and that is what calibrates the probabilities.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

MIXING_PENALTIES = (3000, 300, 30, 3)
MOST_MIXED_CLASSES = 50
LEAST_TRUST = 0.1


class Blend(NamedTuple):
    """Log probabilities are (Σ weight × a model's scores) @ mixing + shifts, less a constant.

    The mixing lets a class borrow from the others' scores: evidence for 5 stars speaks for 4 too.
    """

    weights: np.ndarray
    mixing: np.ndarray
    shifts: np.ndarray

    def apply(self, scores: np.ndarray) -> np.ndarray:
        return np.tensordot(scores, self.weights, 1) @ self.mixing + self.shifts


def fit_blend(scores: np.ndarray, y: np.ndarray, balanced: bool) -> Blend:
    """`scores` is texts × classes × models. `balanced` gives each class the same total weight."""
    targets = np.eye(scores.shape[1])[y]
    if balanced and len(y):
        targets *= len(y) / len(np.unique(y)) / targets.sum(axis=0).clip(1)
    # SVMs that learn from few texts give tiny scores, which need weights far above the usual.
    units = np.clip(3 * spread(scores), 0.15, 1) if len(y) else np.ones(1)
    scaled = scores / units.astype(float)
    blend = _fit(scaled, targets, _mixing_penalty(scaled, targets))
    trust = _trust(blend, scaled, targets)
    return Blend(trust * blend.weights / units, blend.mixing, trust * blend.shifts)


def spread(scores: np.ndarray) -> np.ndarray:
    """How far a class's score, against the other classes', moves from text to text."""
    return (scores - scores.mean(axis=1, keepdims=True)).std(axis=0).mean(axis=0)


def _trust(blend: Blend, scores: np.ndarray, targets: np.ndarray) -> float:
    """The share of the log odds to keep: a blend fitted to few texts takes luck for evidence.

    The evidence is the Fisher information in the log odds' scale, and each fitted number explains
    about one unit of it by chance. Scaling changes no label.
    """
    log_odds = blend.apply(scores)
    chances = softmax(log_odds, axis=1)
    deviations = log_odds - (chances * log_odds).sum(axis=1, keepdims=True)
    evidence = targets.sum(axis=1) @ (chances * deviations**2).sum(axis=1)
    fitted = np.count_nonzero(blend.weights) + targets.shape[1] - 1  # and the shifts
    return max(evidence / (evidence + fitted), LEAST_TRUST)


def _mixing_penalty(scores: np.ndarray, targets: np.ndarray) -> float | None:
    """The penalty under which half of the texts best predict the rest. None is for no mixing."""
    if not 2 < targets.shape[1] <= MOST_MIXED_CLASSES:
        return None
    halves = [(scores[start::2].copy(), targets[start::2]) for start in (0, 1)]
    best, chosen = np.inf, None
    for penalty in MIXING_PENALTIES:
        loss = 0.0
        for fitted, (tested, truth) in (halves, halves[::-1]):
            loss += _log_loss(_fit(*fitted, penalty).apply(tested), truth)[0]
        if loss >= best:
            break
        best, chosen = loss, penalty
    return chosen


def _fit(scores: np.ndarray, targets: np.ndarray, penalty: float | None) -> Blend:
    """Softmax regression, drawn towards equal weights, no mixing and no shifts.

    That pull decides when there are few texts. No weight may be negative.
    """
    _, classes, models = scores.shape
    usual = np.zeros(models + classes + (classes**2 if penalty else 0))
    usual[:models] = 2 / models
    unit = (penalty or 1) ** -0.5  # in this unit, every value has the same pull

    def blend(point: np.ndarray) -> Blend:
        weights, shifts, extra = np.split(point, [models, models + classes])
        borrowed = unit * extra.reshape(classes, classes) if penalty else 0
        return Blend(weights, np.eye(classes) + borrowed, shifts)

    def cost(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, mixing, shifts = blend(point)
        summed = np.tensordot(scores, weights, 1)
        loss, slopes = _log_loss((summed @ mixing if penalty else summed) + shifts, targets)
        gradient = [np.tensordot(slopes @ mixing.T if penalty else slopes, scores), slopes.sum(0)]
        gradient += [unit * (summed.T @ slopes).ravel()] if penalty else []
        away = point - usual
        return loss + away @ away / 2, np.concatenate(gradient) + away

    bounds = [(0 if place < models else None, None) for place in range(len(usual))]
    found = minimize(
        cost, usual, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}
    )
    return blend(found.x)


def _log_loss(scores: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss, and its slope in each score."""
    logs = log_softmax(scores, axis=1)
    return -np.vdot(logs, targets), np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
