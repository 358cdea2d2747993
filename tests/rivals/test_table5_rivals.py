"""Table 5's rows of other people's methods, with PyTorch and without it."""

import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from paravec.experiments import Experiment, Runs
from paravec.rivals.linear import NBSVM
from paravec.rivals.networks.ensemble import Ensemble
from paravec.rivals.ngram_classifier import NgramClassifier
from paravec.studies.table5_rivals import NGRAMS, remarks, run_rivals, under_trained


def test_bigrams_tell_apart_texts_with_the_same_words():
    texts, labels = ["good , not bad", "bad , not good"] * 5, ["yes", "no"] * 5
    assert NgramClassifier(NBSVM(), 1).fit(texts, labels).score(texts, labels) == 0.5
    model = NgramClassifier(NBSVM(), 2).fit(texts, labels)
    assert model.predict(["it is not good", "Not bad!"]).tolist() == ["no", "yes"]


def test_the_ensemble_joins_members_that_each_know_half_and_ignores_one_that_knows_nothing():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=600)
    cues = [["bad", "good"], ["dull", "fun"]]
    texts = [f"{cues[rng.integers(2)][label]} {rng.choice(['up', 'down'])}" for label in labels]
    members = [
        make_pipeline(CountVectorizer(vocabulary=words), LogisticRegression())
        for words in [*cues, ["up", "down"]]
    ]
    model = Ensemble(members=members).fit(texts[:400], labels[:400])
    assert all(member.score(texts[400:], labels[400:]) < 0.85 for member in model.members_)
    assert model.score(texts[400:], labels[400:]) == 1


def test_the_ensembles_paragraph_vectors_read_the_unlabelled_texts_and_infer_any_other():
    pytest.importorskip("torch")
    texts, labels = ["a good film", "a bad film"] * 20, [1, 0] * 20
    model = Ensemble(unlabelled=["a splendid film"]).fit(texts, labels)
    paragraphs = model.members_[1][0]
    assert "splendid" in paragraphs.model_.word_vectors_
    read, new = paragraphs.transform(np.array(["a splendid film", "good film"], dtype=object))
    assert np.array_equal(read, paragraphs.model_.document_vectors_[-1])
    assert np.array_equal(new, paragraphs.model_.transform(["good film"])[0])


@pytest.fixture
def rivals(tmp_path):
    def run(*names, replay=False):
        experiment = Experiment("rivals", {"output_dir": str(tmp_path), "jobs": 1})
        kinds = {"dataset": experiment.datasets("demo_rt", limit=60)}
        return run_rivals(experiment, names, kinds, seeds=[0, 1], n_folds=2, replay=replay)

    return run


def test_without_the_extra_a_network_is_left_out_and_its_row_says_why(rivals, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    runs = rivals("DAN-RAND")
    assert runs.frame["method"].tolist() == list(NGRAMS)
    assert "rivals extra" in remarks(runs, ["DAN-RAND"]).loc["DAN-RAND", "remark"]
    with pytest.raises(ModuleNotFoundError, match=r"\[rivals\]"):  # and no record holds it
        rivals("DAN-RAND", replay=True)
    with pytest.raises(ValueError, match="DCNN"):
        rivals("LSTM")


def test_a_network_runs_on_every_seed_and_reports_each_folds_curve(rivals):
    pytest.importorskip("torch")
    runs = rivals("DAN", "CNN")  # CNN is for sentences, and none are named
    dan = runs.where(method="DAN").frame
    assert dan["seed"].tolist() == [0, 1] and "CNN" not in runs.by("method")
    assert dan["curves"].map(len).tolist() == [2, 2] and (dan["tolerance"] > 0).all()
    said = remarks(runs, ["DAN", "CNN"])["remark"]
    assert "our word vectors" in said["DAN"] and "not run" in said["CNN"]


def test_a_network_is_under_trained_where_any_one_seed_was_still_improving():
    rows = [("DCNN", "a", False), ("DCNN", "a", True), ("DCNN", "b", False), ("RNN-LM", "a", False)]
    frame = pd.DataFrame(rows, columns=["method", "dataset", "still_rising"])
    runs = Runs(frame, ["method", "dataset"])
    assert under_trained(runs, "DCNN") == ["a"]
    assert remarks(runs, ["DCNN", "RNN-LM"])["remark"].to_dict() == {"DCNN": "under-trained on a"}
