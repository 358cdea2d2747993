"""On cross-validated data, each fold chooses its own settings."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from paravec.evaluation import classify
from paravec.evaluation.classification import stratified_folds
from paravec.experiments import Experiment, Runs

LABELS = np.arange(300) % 3
SPLITS = stratified_folds(LABELS, 5)
CANDIDATES = [0, 1, 2, 3]


def features(candidate, seed):
    """The candidates are equally good, so chance decides among them."""
    noise = np.random.default_rng([candidate, seed]).normal(size=(len(LABELS), 3))
    return np.eye(3)[LABELS] + noise


def run(dataset, candidate, seed):
    return classify(features(candidate, seed), LABELS, SPLITS)


def each_fold_alone(seed):
    """The predictions when each fold is a study of its own, which chooses with seed 0."""
    predictions = np.zeros(len(LABELS), dtype=int)
    for split in SPLITS:
        tried = [classify(features(each, 0), LABELS, [split]) for each in CANDIDATES]
        best = int(np.argmax([scores["validation_accuracy"] for scores in tried]))
        predictions[split[1]] = classify(features(best, seed), LABELS, [split])["predictions"]
    return predictions


@pytest.fixture
def experiment(tmp_path):
    return Experiment("choices", {"output_dir": str(tmp_path), "jobs": 1})


def test_tuning_gives_what_each_fold_would_get_alone(experiment):
    runs = experiment.tune(run, over={"candidate": CANDIDATES}, dataset=["A"], seed=[0, 1])
    assert runs.trials["chosen"].sum() > 1
    assert sorted(runs.trials["folds"].sum()) == [0, 1, 2, 3, 4]
    assert runs.frame["seed"].tolist() == [0, 1]
    for row in runs.frame.itertuples():
        expected = each_fold_alone(row.seed)
        assert np.array_equal(row.predictions, expected)
        assert np.array_equal(row.correct, expected == LABELS)
        assert row.accuracy == pytest.approx(100 * np.mean(expected == LABELS))
        assert row.accuracy == pytest.approx(np.mean(row.fold_accuracies))
        assert row.macro_f1 == pytest.approx(100 * f1_score(LABELS, expected, average="macro"))


def test_choosing_among_finished_runs_is_the_same_as_tuning(experiment):
    every = experiment.grid(run, dataset=["A"], candidate=CANDIDATES, seed=[0, 1])
    chosen = every.choose("candidate", per="dataset")
    assert np.array_equal(chosen.where(seed=1).frame["predictions"].item(), each_fold_alone(1))
    assert chosen.estimate().value == pytest.approx(chosen.frame["accuracy"].mean())


def test_choosing_in_two_stages_is_the_same_as_in_one(experiment):
    halves = []
    for name, candidates in {"first": [0, 1], "second": [2, 3]}.items():
        tuned = experiment.tune(run, over={"candidate": candidates}, dataset=["A"], seed=[0, 1])
        halves.append(tuned.assign(half=name))
    chosen = Runs.concat(halves).choose("half", per="dataset")
    assert np.array_equal(chosen.where(seed=1).frame["predictions"].item(), each_fold_alone(1))


def test_a_single_dataset_needs_no_label_to_choose(experiment):
    every = experiment.grid(run, dataset=["A"], candidate=CANDIDATES, seed=[0, 1])
    chosen = every.choose("candidate")
    assert np.array_equal(chosen.where(seed=1).frame["predictions"].item(), each_fold_alone(1))


def test_rows_that_do_not_choose_follow_those_that_do(experiment):
    def with_a_follower(dataset, candidate, seed):
        yield {"role": "follows", **classify(features(candidate, 1), LABELS, SPLITS)}
        yield {"role": "chooses", **run(dataset, candidate, seed)}

    every = experiment.grid(with_a_follower, dataset=["A", "B"], candidate=CANDIDATES, seed=[0])
    chosen = every.choose("candidate", per=["dataset"], where={"role": "chooses"})
    follower = chosen.where(dataset="B", role="follows")
    assert np.array_equal(follower.frame["predictions"].item(), each_fold_alone(1))


def test_a_candidate_that_failed_loses_in_every_fold(experiment):
    def or_failure(dataset, candidate, seed):
        return {"validation_accuracy": 0.0} if candidate == 9 else run(dataset, candidate, seed)

    over = {"candidate": [9, *CANDIDATES]}
    runs = experiment.tune(or_failure, over=over, dataset=["A"], seed=[0])
    assert np.array_equal(runs.frame["predictions"].item(), each_fold_alone(0))


def test_a_candidate_that_failed_loses_even_a_fold_where_all_score_zero(experiment):
    def or_failure(candidate):
        if candidate == "failed":
            return {"validation_accuracy": 0.0}
        return run("A", 0, 0) | {"fold_validation_accuracies": [0.0, 50.0, 50.0, 50.0, 50.0]}

    runs = experiment.tune(or_failure, over={"candidate": ["failed", "trained"]})
    assert runs.trials["folds"].tolist() == [[], [0, 1, 2, 3, 4]]


def test_a_candidate_without_scores_for_its_folds_is_refused(experiment):
    def pooled_only(dataset, candidate, seed):
        scores = run(dataset, candidate, seed)
        del scores["fold_validation_accuracies"]
        return scores

    by_fold = experiment.grid(run, dataset=["A"], candidate=[0], seed=[0])
    pooled = experiment.grid(pooled_only, dataset=["A"], candidate=[1], seed=[0])
    with pytest.raises(ValueError, match="replay=False"):
        Runs.concat([by_fold, pooled]).choose("candidate")


def test_a_run_that_tuning_and_a_grid_share_is_listed_once(experiment):
    experiment.tune(run, over={"candidate": CANDIDATES}, dataset=["A"], seed=[0])
    experiment.grid(run, dataset=["A"], candidate=[0, 9], seed=[0])
    listed = pd.read_csv(experiment.folder / "runs.csv")
    assert listed["candidate"].tolist() == [*CANDIDATES, 9]
    assert listed["chosen"].notna().tolist() == [True, True, True, True, False]
