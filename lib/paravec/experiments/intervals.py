"""Estimates with 95% intervals that count both sources of noise: the seed and the test set."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. `items` is 0 when only the seeds were counted."""

    value: float
    low: float
    high: float
    seeds: int
    items: int
    signed: bool = False
    one_side_once: bool = False
    freedom: float = np.inf  # the degrees of freedom behind the interval
    # Of a difference: whether its baseline does no better than guessing, and its datasets' titles.
    untrained: bool = field(default=False, compare=False, repr=False)
    datasets: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # Whether a model behind it would still gain from more epochs.
    rising: bool = field(default=False, compare=False, repr=False)

    def resting_on(self, parts: Sequence["Estimate"]) -> "Estimate":
        """This estimate, which was worked out from these, with their doubts and their datasets."""
        titles = dict.fromkeys(title for part in parts for title in part.datasets)
        return replace(
            self,
            untrained=2 * sum(part.untrained for part in parts) >= len(parts),
            rising=any(part.rising for part in parts),
            datasets=tuple(titles),
        )

    def __sub__(self, constant: float) -> "Estimate":
        """The distance from a number that is taken as exact."""
        value, low, high = (x - constant for x in (self.value, self.low, self.high))
        return replace(self, value=value, low=low, high=high, signed=True)

    def __str__(self) -> str:
        if not self.has_interval:
            is_short = round(self.value, 2) == self.value != round(self.value, 1)  # as printed
            return self.format(self.value, at_least=2) if is_short else self.rounded
        return f"{self.format(self.value)} [{self._bound(self.low)}, {self._bound(self.high)}]"

    @property
    def numbers(self) -> tuple[float, float, float]:
        return self.value, self.low, self.high

    @property
    def rounded(self) -> str:
        """The value alone, with one decimal, for a sentence."""
        return f"{round(self.value, 10):{'+' if self.signed else ''}z.1f}"

    def said(self, up: str = "gains", down: str = "loses") -> str:
        """A difference with the verb that fits its sign, for a sentence: "gains 3.8"."""
        return f"{down if self.value < 0 else up} {abs(round(self.value, 10)):.1f}"

    def ends(self, factor: float) -> tuple[float, float]:
        """The ends of an interval that is `factor` times as wide."""
        below, above = self.value - self.low, self.high - self.value
        return self.value - factor * below, self.value + factor * above

    def widening(self, level: float) -> float:
        """How many times as wide the interval is at this confidence."""
        return float(stats.t.ppf((1 + level) / 2, self.freedom) / stats.t.ppf(0.975, self.freedom))

    def format(self, number: float, at_least: int = 1) -> str:
        """One decimal, or more where the interval is too narrow to be seen with one."""
        scale = self.high - self.low or abs(self.value) / 10
        digits = max(at_least, 1 if scale >= 1 or scale == 0 else 2 if scale >= 0.05 else 3)
        return f"{round(number, 10):{'+' if self.signed else ''}z.{digits}f}"

    def _bound(self, number: float) -> str:
        """With the decimals that show its side of zero, since a verdict may turn on that."""
        return self.format(number, next((d for d in range(1, 7) if round(number, d)), 1))

    @property
    def has_interval(self) -> bool:
        return self.seeds > 1 or self.items > 0

    @property
    def basis(self) -> str:
        """What the interval counts, and what it cannot."""
        if not self.has_interval:
            return "one run, no interval"
        if not self.items:
            return f"{self.seeds} seeds"
        if self.seeds == 1:
            return f"{self.items:,} items, one run (no seed noise counted)"
        against = " against a single run" if self.one_side_once else ""
        return f"{self.items:,} items × {self.seeds} seeds{against}"


def mean(values: ArrayLike) -> Estimate:
    """The mean of per-item scores, seeds × items, as both seeds and items were drawn at random.

    This is the two-way random-effects model. The spread of the items' means covers the test set,
    and with it the noise that is independent from item to item. Whatever more the seeds' means
    spread is the seeds' own. The degrees of freedom are Satterthwaite's.
    """
    scores = _seeds_by_items(values)
    seeds, items = scores.shape
    by_seed, by_item, value = scores.mean(axis=1), scores.mean(axis=0), scores.mean()
    from_items, from_seeds = by_item.var(ddof=1) / items, 0.0
    if seeds > 1:
        residual = scores - by_seed[:, None] - by_item + value
        noise = np.square(residual).sum() / ((seeds - 1) * (items - 1))
        from_seeds = max(by_seed.var(ddof=1) - noise / items, 0.0) / seeds
    variance, margin, freedom = from_items + from_seeds, 0.0, np.inf
    if variance > 0:
        freedom = variance**2 / (from_items**2 / (items - 1) + from_seeds**2 / max(seeds - 1, 1))
        margin = stats.t.ppf(0.975, freedom) * np.sqrt(variance)
    low, high = float(value - margin), float(value + margin)
    return Estimate(float(value), low, high, seeds, items, freedom=float(freedom))


def of_scores(by_seed: list[Any]) -> Estimate:
    """`mean` if each seed has a score for each item, and `over_seeds` if it has one number."""
    return mean(by_seed) if np.ndim(by_seed[0]) else over_seeds(by_seed)


def percentage(values: ArrayLike) -> Estimate:
    """`mean` for a score that lies between 0 and 100."""
    scores = _seeds_by_items(values)
    estimate = mean(scores)
    low, high = estimate.low, estimate.high
    if np.ptp(scores) < 1e-9:  # All right or all wrong leaves no spread: use the rule of three.
        low, high = low - 300 / estimate.items, high + 300 / estimate.items
    return replace(estimate, low=max(low, 0.0), high=min(high, 100.0))


def paired(values_a: ArrayLike, values_b: ArrayLike) -> Estimate:
    """The mean of a less that of b, paired by item and by seed."""
    a, b = _paired(values_a, values_b)
    lopsided = len(a) > min(len(_rows(values_a)), len(_rows(values_b)))
    return replace(mean(a - b), signed=True, one_side_once=lopsided)


def accuracy(correct: ArrayLike) -> Estimate:
    """Accuracy in points, from whether each seed got each item right."""
    return percentage(100 * _rows(correct))


def difference(correct_a: ArrayLike, correct_b: ArrayLike) -> Estimate:
    """The accuracy of a less that of b, in points."""
    return paired(100 * _rows(correct_a), 100 * _rows(correct_b))


def macro_f1_by_item(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Each item's share in macro-F1, in points, for `mean`. Classes are numbered from 0.

    The shares average to the score, and their spread gives its error (the delta method).
    """
    size, classes = int(max(truth.max(), predicted.max())) + 1, np.unique(truth)
    hit = truth == predicted
    mass = (np.bincount(truth, minlength=size) + np.bincount(predicted, minlength=size)) / len(hit)
    weight = np.zeros(size)
    weight[classes] = 1 / mass[classes]
    f1 = 2 * np.bincount(truth, hit, size) / len(hit) * weight
    influence = 2 * hit * weight[truth] - (f1 * weight)[truth] - (f1 * weight)[predicted]
    return 100 * (f1.sum() + influence) / len(classes)


def analogies_by_answer(correct: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Each right answer's share in the accuracy on analogies, in points, for `mean`.

    Dozens of questions share one right answer and tend to fail together, so the interval counts
    answers: each gives its term in the linearised ratio of sums (a cluster-robust error).
    """
    _, group, sizes = np.unique(expected, return_inverse=True, return_counts=True)
    overall = 100.0 * np.mean(correct)
    return overall + np.bincount(group, 100.0 * correct - overall) / sizes.mean()


def spearman_by_pair(ratings: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each word pair's share in 100 ρ, for `mean`."""
    return _jackknife(np.asarray(ratings, dtype=float), _rows(scores))[0]


def over_seeds(values: ArrayLike) -> Estimate:
    """The mean of one number a seed, with Student's interval. One seed gives no interval."""
    numbers = np.ravel(np.asarray(values, dtype=float))
    if not numbers.size or not np.isfinite(numbers).all():
        raise ValueError(f"Expected one finite number for each seed, but got {numbers}.")
    seeds, value = len(numbers), float(numbers.mean())
    margin = float(stats.t.ppf(0.975, seeds - 1) * stats.sem(numbers)) if seeds > 1 else 0.0
    return Estimate(value, value - margin, value + margin, seeds, 0, freedom=max(seeds - 1, 1))


def _jackknife(ratings: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each pair's share in 100 ρ: numbers whose mean is 100 ρ and whose spread gives its error."""
    pairs = len(ratings)
    if pairs < 4:
        raise ValueError(f"Only {pairs} word pairs were scored. Train on more text.")
    rated, shares = _ranks_without_each(ratings), []
    for row in rows:
        scored = _ranks_without_each(row)
        both, first, second = map(np.vecdot, (rated, rated, scored), (scored, rated, scored))
        left_out = both / np.sqrt(first * second)
        whole = stats.spearmanr(ratings, row).statistic
        shares.append(whole + (pairs - 1) * (left_out.mean() - left_out))
    return 100 * np.array(shares)


def _ranks_without_each(values: np.ndarray) -> np.ndarray:
    """Row i has the others' ranks once value i is left out, centred and doubled; 0 for itself."""
    # Twice a centred rank is the number of values below, less the number above.
    signs = (values > values[:, None]).view(np.int8) - (values < values[:, None]).view(np.int8)
    ranks = np.subtract(signs.sum(axis=0, dtype=float), signs)
    np.fill_diagonal(ranks, 0)
    return ranks


def _paired(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both sides with as many seeds. A single run, such as an SVM's, meets each of the other's."""
    left, right = _rows(a), _rows(b)
    if left.shape[1] != right.shape[1]:
        raise ValueError(
            f"A paired comparison needs the same items on both sides, but got {left.shape[1]} "
            f"and {right.shape[1]}. Score both on one test set, in one order."
        )
    if 1 in (len(left), len(right)):
        left, right = np.broadcast_arrays(left, right)
    seeds = min(len(left), len(right))
    return left[:seeds], right[:seeds]


def _rows(values: Any) -> np.ndarray:
    # list() unpacks a DataFrame's column of arrays.
    return np.atleast_2d(np.array(list(values), dtype=float))


def _seeds_by_items(values: ArrayLike) -> np.ndarray:
    scores = _rows(values)
    if scores.ndim != 2 or scores.shape[1] < 2 or not np.isfinite(scores).all():
        raise ValueError(
            f"Expected finite scores as seeds × items, with two items or more, but got the shape "
            f"{scores.shape} and {np.count_nonzero(~np.isfinite(scores))} missing values."
        )
    return scores
