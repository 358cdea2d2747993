from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from paravec.evaluation import classification
from paravec.evaluation.classification import classify, holdout, make_splits, stratified_folds


def blobs(sizes, spread=1.0, width=20):
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(len(sizes)), sizes)
    return rng.normal(size=(len(sizes), width))[y] + spread * rng.normal(size=(len(y), width)), y


def dataset(labels, is_test=None, folds=None):
    return SimpleNamespace(name="toy", labels=labels, is_test=is_test, folds=folds)


@pytest.mark.parametrize("sizes", [[100, 100], [10] * 20, [150, 47, 2, 1], [100_000, 100_000]])
def test_folds_are_disjoint_complete_and_stratified(sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    splits = stratified_folds(labels)
    everything = np.arange(len(labels))
    assert np.array_equal(classification.tested(splits), everything)
    for train, test in splits:
        assert np.array_equal(np.sort(np.r_[train, test]), everything)
        assert (
            np.abs(np.bincount(labels[test], minlength=len(sizes)) - np.array(sizes) / 10).max() < 1
        )


def test_the_seed_decides_the_folds():
    labels = np.arange(100) % 2
    first, again, other = (stratified_folds(labels, seed=seed)[0][1] for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_holdout_keeps_class_shares():
    labels = np.repeat(["a", "b"], [80, 20])
    [(train, test)] = holdout(labels, 0.25)
    assert list(labels[test]) == ["a"] * 20 + ["b"] * 5
    assert len(train) == 75


def test_a_datasets_own_split_or_folds_are_used():
    labels, rows = np.arange(12) % 2, np.arange(12)
    [(train, test)] = make_splits(dataset(labels, is_test=rows >= 9))
    assert list(test) == [9, 10, 11] and list(train) == list(range(9))
    assert list(make_splits(dataset(labels, folds=rows // 4))[1][1]) == [4, 5, 6, 7]
    assert len(make_splits(dataset(labels), n_folds=4)) == 4
    with pytest.raises(ValueError, match="toy has no labels"):
        make_splits(dataset(None))


def test_overlapping_folds_are_refused():
    X, y = blobs([20, 20])
    first, second = stratified_folds(y, 2)
    with pytest.raises(ValueError, match="trains on 1 of its test texts"):
        classify(X, y, [(np.r_[first[0], first[1][0]], first[1])])
    with pytest.raises(ValueError, match="folds overlap"):
        classify(X, y, [first, second, first])


def test_bad_input_is_named():
    X, y = blobs([20, 20])
    splits = holdout(y)
    with pytest.raises(ValueError, match="39 texts but 40 labels"):
        classify(X[1:], y, splits)
    with pytest.raises(ValueError, match="two different labels"):
        classify(X, 0 * y, splits)
    with pytest.raises(ValueError, match="to test on"):
        classify(X, y, holdout(y, 0.001))
    with pytest.raises(ValueError, match="n_folds"):
        stratified_folds(y, 41)
    with pytest.raises(ValueError, match="test_size"):
        holdout(y, 20)


@pytest.mark.parametrize("sizes", [[300, 300], [30] * 20])
def test_predictions_are_those_of_a_plain_pipeline_at_the_chosen_c(sizes):
    X, y = blobs(sizes, spread=2.0)
    [(train, test)] = splits = holdout(y, 0.5)
    result = classify(X, y, splits)
    exact = classification._with_c(LogisticRegression(tol=1e-6), result["C"][0])
    plain = make_pipeline(StandardScaler(), exact)
    assert np.mean(plain.fit(X[train], y[train]).predict(X[test]) == result["predictions"]) > 0.97
    assert result["accuracy"] == pytest.approx(100 * np.mean(result["predictions"] == y[test]))
    f1 = f1_score(y[test], result["predictions"], average="macro")
    assert result["macro_f1"] == pytest.approx(100 * f1)


def test_test_labels_change_no_choice_or_prediction():
    X, y = blobs([100, 100], spread=3.0)
    [(_, test)] = splits = holdout(y)
    flipped = y.copy()
    flipped[test] = 1 - y[test]
    honest, lied_to = classify(X, y, splits), classify(X, flipped, splits)
    assert np.array_equal(honest["predictions"], lied_to["predictions"])
    assert honest["validation_accuracy"] == lied_to["validation_accuracy"]
    assert honest["accuracy"] + lied_to["accuracy"] == pytest.approx(100)


def test_noise_scores_at_chance_and_is_regularised_harder_than_signal():
    X, y = blobs([200, 200], width=100)
    splits = stratified_folds(y, 4)
    noise = classify(np.random.default_rng(1).normal(size=X.shape), y, splits)
    assert 42 < noise["accuracy"] < 58
    assert max(noise["C"]) < min(classify(X, y, splits)["C"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [[100, 95, 2, 1, 1], [30, 1], [3, 3]])
def test_rare_classes_text_labels_and_constant_features(sizes):
    X, y = blobs(sizes, spread=0.2)
    X[:, 0] = 0
    labels = np.array(list("vwxyz"))[y]
    result = classify(X, labels, stratified_folds(labels, 3))
    assert np.array_equal(np.unique(labels)[result["predictions"]] == labels, result["correct"])
    assert result["correct"][y == 0].all()
    assert not result["correct"][np.array(sizes)[y] == 1].any()


def test_the_majority_class_gives_one_answer_in_all_folds():
    labels = np.arange(42) % 2  # the folds' own commonest labels would differ
    scores = classify(np.eye(42), labels, stratified_folds(labels, 10))
    assert scores["majority"] == 50
    assert scores["majority_f1"] == pytest.approx(100 / 3)
