import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from paravec.experiments import claims, intervals, printed
from paravec.experiments.intervals import Estimate

YES, EXCEEDED, DIRECTION, DEPENDS, MIXED, UNSURE, NO = claims.Verdict


def between(low, high):
    return Estimate((low + high) / 2, low, high, seeds=3, items=1000, signed=True)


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


@pytest.mark.parametrize("seed_noise", [0, 0.05, 0.3])
def test_intervals_cover_the_truth(seed_noise):
    rng = np.random.default_rng(1)
    covered = 0
    for _ in range(600):
        scores = rng.normal(size=200) + rng.normal(size=(3, 200))
        estimate = intervals.mean(scores + seed_noise * rng.normal(size=(3, 1)))
        covered += estimate.low < 0 < estimate.high
    assert 0.88 < covered / 600 < 0.98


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
    ("check", "on_paper_data", "on_stand_in"),
    [
        (claims.matches(between(89.2, 90.0), 90.6), YES, UNSURE),
        (claims.matches(between(86.0, 91.0), 90.6), YES, UNSURE),
        (claims.matches(between(88.0, 90.0), 90.6), NO, UNSURE),
        (claims.matches(Estimate(73, 72, 74, seeds=3, items=1000), 53.1), EXCEEDED, UNSURE),
        (claims.matches(between(3, 4), -2.24), NO, UNSURE),
        (claims.no_effect(between(-1.1, 0.2), margin=1.5), YES, DIRECTION),
        (claims.no_worse(between(-3, -2), margin=2.5), UNSURE, UNSURE),
        (claims.gain(between(1, 6), 5.1), YES, DIRECTION),
        (claims.no_effect(between(-0.9, 0.9)), YES, DIRECTION),
        (claims.no_effect(between(-1.1, 0.2)), UNSURE, UNSURE),
        (claims.no_effect(between(-5, -1.1)), NO, NO),
        (claims.no_worse(between(-0.5, 6)), YES, DIRECTION),
        (claims.no_worse(between(-3, -2)), NO, NO),
        (claims.gain(between(0.1, 1)), YES, DIRECTION),
        (claims.gain(between(4, 5), 5.1), YES, DIRECTION),
        (claims.gain(between(10, 12), 5.1), DIRECTION, DIRECTION),
        (claims.gain(between(-0.1, 1), 0.9), UNSURE, UNSURE),
        (claims.gain(between(-0.1, 1), 5.1), NO, UNSURE),
        (claims.gain(between(-2, -1), 1.74), NO, NO),
        (claims.loss(between(-3, -2), -2.24), YES, DIRECTION),
        (claims.loss(between(-0.2, 0.2), -2.24), NO, UNSURE),
        (claims.loss(between(1, 2)), NO, NO),
        (claims.above(between(11, 12), 10), YES, DIRECTION),
        (claims.below(between(11, 12), 10), NO, NO),
        (claims.holds(np.True_, "", ""), YES, DIRECTION),
        (claims.holds(None, "", ""), UNSURE, UNSURE),
    ],
)
def test_verdicts(check, on_paper_data, on_stand_in):
    assert check.verdict(["paper"]) is on_paper_data
    assert check.verdict(["paper", "stand-in"]) is on_stand_in
    assert check.verdict(["paper", "demo"]) is check.verdict(["user"]) is None


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        ([YES, DIRECTION], DIRECTION),
        ([YES, YES, EXCEEDED], YES),
        ([YES, UNSURE, UNSURE], YES),
        ([UNSURE, UNSURE], UNSURE),
        ([NO, UNSURE], NO),
        ([NO, UNSURE, EXCEEDED], MIXED),
    ],
)
def test_a_claims_verdict_follows_from_its_cells(cells, verdict):
    assert claims.overall(cells) is verdict
    assert claims.overall(cells, are_settings=True) is (DEPENDS if verdict is MIXED else verdict)


def test_printed_tables_agree_with_the_papers_own_prose_and_with_each_other():
    for table, data in (("table1", "Yelp"), ("table2", "20 Newsgroups")):
        scores = printed(f"positivization/{table}")["accuracy"]
        said = printed("positivization/text", f"Post on {data}")
        assert scores["Post"] - scores["Baseline"] == pytest.approx(said)
    gains, models = printed("cluster_driven/table2"), printed("cluster_driven/table3")
    for local, size in [("CBOW", 50), ("CBOW", 100), ("SG", 50), ("SG", 100)]:
        total = gains.loc[f"{local} {size}"] + gains.loc[f"{local}+CCD {size}"]
        assert list(total) == pytest.approx(list(models.loc[f"{local}+CCD {size}", total.index]))


def test_printed_cells():
    assert printed("cluster_driven/table5", "CON.", "IMDB") == 91.1
    assert printed("cluster_driven/table4", "worst", "global") == "0/10, zero"
    assert np.isnan(printed("cluster_driven/table6", "LSA", "RT-2k + unlabelled"))
    with pytest.raises(ValueError, match="SPPMI, LSA, PV-DBOW, CCD"):
        printed("cluster_driven/table6", "GloVe", "IMDB")


@pytest.mark.parametrize(
    ("low", "shown"), [(0.04, "+0.04"), (-0.003, "-0.003"), (0.0, "+0.0"), (-0.26, "-0.3")]
)
def test_a_bound_shows_which_side_of_zero_it_is_on(low, shown):
    assert str(Estimate(1, low, 2, seeds=3, items=100, signed=True)) == f"+1.0 [{shown}, +2.0]"
