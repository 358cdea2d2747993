import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from paravec.experiments import intervals
from paravec.experiments.intervals import Estimate


def test_one_seed_gives_the_paired_t_interval_and_says_so():
    a, b = np.random.default_rng(0).random((2, 500)) < [[0.8], [0.7]]
    change = intervals.difference(a, b)
    expected = stats.ttest_rel(100.0 * a, 100.0 * b).confidence_interval()
    assert (change.low, change.high) == pytest.approx(tuple(expected))
    assert change.basis == "500 items, one run (no seed noise counted)"


def test_accuracy_has_the_binomial_error_and_identical_seeds_do_not_narrow_it():
    correct = np.arange(10_000) < 9_000
    for rows in (correct, [correct] * 3, pd.Series([correct] * 3)):
        estimate = intervals.accuracy(rows)
        assert estimate.value == pytest.approx(90)
        assert estimate.high - 90 == pytest.approx(1.96 * 0.3, abs=1e-3)


def test_a_perfect_score_keeps_its_doubt():
    estimate = intervals.accuracy(np.ones(100, bool))
    assert (estimate.low, estimate.high) == (97, 100)


def test_seeds_alone_give_students_interval():
    for estimate in (intervals.over_seeds([1, 2, 3]), intervals.mean([[1, 1], [2, 2], [3, 3]])):
        assert (estimate.value, estimate.high) == pytest.approx((2, 2 + 4.30265 / 3**0.5))
    assert intervals.over_seeds([4.0]).basis == "one run, no interval"


@pytest.mark.parametrize("seed_noise", [0, 0.05, 0.1, 0.3, 3])
@pytest.mark.parametrize(("seeds", "least"), [(3, 0.88), (6, 0.93)])
def test_intervals_cover_the_truth(seed_noise, seeds, least):
    rng = np.random.default_rng(1)
    covered = 0
    for _ in range(1500):
        scores = rng.normal(size=200) + rng.normal(size=(seeds, 200))
        estimate = intervals.mean(scores + seed_noise * rng.normal(size=(seeds, 1)))
        covered += estimate.low < 0 < estimate.high
    assert least < covered / 1500 < 0.98


def test_an_interval_widens_as_students_does():
    estimate = intervals.over_seeds([1, 2, 4, 7])
    expected = stats.ttest_1samp([1, 2, 4, 7], 0).confidence_interval(0.99)
    assert estimate.ends(estimate.widening(0.99)) == pytest.approx(tuple(expected))


def test_unequal_seed_counts():
    three = [[1, 1, 0, 0], [1, 1, 1, 1], [0, 0, 0, 0]]
    change = intervals.difference(three, [1, 0, 0, 0])
    assert (change.value, change.basis) == (25, "4 items × 3 seeds against a single run")
    change = intervals.difference(three, np.zeros((2, 4)))
    assert (change.value, change.basis) == (75, "4 items × 2 seeds")


def test_macro_f1_shares_give_the_score_and_the_bootstraps_error():
    rng = np.random.default_rng(3)
    truth = rng.choice(3, 600, p=[0.7, 0.2, 0.1])
    predicted = np.where(rng.random(600) < 0.7, truth, rng.choice(4, 600))
    shares = intervals.macro_f1_by_item(truth, predicted)
    expected = f1_score(truth, predicted, labels=[0, 1, 2], average="macro")
    assert shares.mean() == pytest.approx(100 * expected)
    draws = rng.integers(600, size=(500, 600))
    scores = [intervals.macro_f1_by_item(truth[i], predicted[i]).mean() for i in draws]
    assert stats.sem(shares) == pytest.approx(np.std(scores), rel=0.1)


def test_bad_scores_are_refused():
    with pytest.raises(ValueError, match="same items"):
        intervals.difference([1, 0, 1], [1, 0])
    with pytest.raises(ValueError, match="1 missing"):
        intervals.mean([1, np.nan, 0])


def test_a_difference_of_correlations_matches_a_plain_jackknife():
    rng = np.random.default_rng(2)
    human = rng.integers(0, 8, 40).astype(float)  # with ties
    a, b = human + rng.normal(size=40), human + 4 * rng.normal(size=40)

    def gap(keep):
        return 100 * np.subtract(*[stats.spearmanr(human[keep], x[keep])[0] for x in (a, b)])

    error = np.std([gap(np.arange(40) != i) for i in range(40)]) * 39**0.5
    change = intervals.paired(
        intervals.spearman_by_pair(human, a), intervals.spearman_by_pair(human, b)
    )
    assert change.value == pytest.approx(gap(slice(None)))
    assert change.high - change.value == pytest.approx(stats.t.ppf(0.975, 39) * error)


@pytest.mark.parametrize(
    ("low", "shown"),
    [(0.04, "+0.04"), (-0.003, "-0.003"), (-0.0002, "-0.0002"), (0.0, "+0.0"), (-0.26, "-0.3")],
)
def test_a_bound_shows_which_side_of_zero_it_is_on(low, shown):
    assert str(Estimate(1, low, 2, seeds=3, items=100, signed=True)) == f"+1.0 [{shown}, +2.0]"
