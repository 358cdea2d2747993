"""On a reader's cross-validated file, the notebooks let each fold make its own choice."""

import numpy as np
import pandas as pd
import pytest

SMALL = {"vector_size": 8, "epochs": 5, "n_folds": 5, "jobs": 1}


@pytest.fixture
def hard_texts(tmp_path):
    """The classes share most of their words, so that chance decides among the candidates."""
    rng = np.random.default_rng(0)
    labels = np.arange(400) % 2
    numbers = rng.integers(60, size=(400, 20)) + 3 * labels[:, None]
    texts = [" ".join(f"w{number}" for number in row) for row in numbers]
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "mine.csv", index=False)
    return "mine.csv"


def accuracy_when_folds_choose(candidates):
    winners = np.stack(list(candidates["fold_validation_accuracies"])).argmax(axis=0)
    assert len(set(winners)) > 1
    accuracies = np.stack(list(candidates["fold_accuracies"]))
    return accuracies[winners, np.arange(len(winners))].mean()  # the folds are equally large


def test_figure4_gains_what_each_folds_own_weight_gains(notebook, hard_texts):
    weights = [0.0, 0.5, 0.9, 1.0]
    run = notebook("figure4_global_weight", dataset=hard_texts, global_weights=weights, **SMALL)
    averaged = run.names["runs"].where(pooling="VecAvg")
    raised = accuracy_when_folds_choose(averaged.where(weight=weights[1:]).frame)
    local_alone = averaged.where(weight=0.0).frame["accuracy"].item()
    [gain] = [each for each in run.claims if "raises accuracy" in each["claim"]]
    assert gain["parts"][0]["numbers"][0] == pytest.approx(raised - local_alone, abs=0.01)
    assert gain["parts"][0]["comparison"].startswith("chosen weight")


def test_sparse_codes_score_what_each_folds_own_decay_scores(notebook, hard_texts):
    run = notebook("nonnegative", dataset=hard_texts, decays=[0.0, 0.5, 1.0], pulls=[], **SMALL)
    tried = run.names["tried"].where(model="CCD", scheme="Sparse codes", learner="logistic")
    shown = run.table("logistic", [0, 1]).loc["CCD", "Sparse codes"]
    expected = accuracy_when_folds_choose(tried.frame)
    assert shown["mine.csv accuracy"] == pytest.approx(expected, abs=0.05)
    assert shown["mine.csv F1"] == pytest.approx(expected, abs=2)


def test_table1_passes_over_a_rate_that_diverges(notebook, hard_texts):
    rates = [0.05, 0.1, 500.0]
    run = notebook("table1_distance_measures", dataset=hard_texts, learning_rates=rates, **SMALL)
    trials = run.names["runs"].trials
    diverged = trials[trials["validation_accuracy"] == 0]
    assert len(diverged) and not diverged["chosen"].any()
    assert trials.groupby("model")["chosen"].sum().max() > 1
    assert run.table("table1")["macro F1"].notna().all()
