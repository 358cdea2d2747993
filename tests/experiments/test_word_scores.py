import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from scipy.stats import spearmanr
from sklearn.base import BaseEstimator

from paravec import Corpus, Positivize
from paravec.data import Dataset
from paravec.experiments import Experiment, Runs
from paravec.experiments.word_scores import own_tests, score_words
from paravec.models.word_vectors import WordVectors


class Family(BaseEstimator):
    """Axes for three kinds of relative and one for sex, with two words swapped if `confused`."""

    def __init__(self, confused=False):
        self.confused = confused

    def fit(self, corpus):
        last = ["grandmother", "granddaughter"][:: -1 if self.confused else 1]
        words = ["son", "daughter", "grandfather", last[0], "grandson", last[1]]
        vectors = np.c_[np.eye(3).repeat(2, axis=0), [0, -1] * 3]
        self.word_vectors_ = WordVectors(words, vectors.astype(np.float32))
        return self


def test_scores_of_known_vectors_before_and_after_clipping():
    scores = score_words(Family(), None, post=Positivize())
    assert (scores["semantic"], scores["grandmother"]) == (100, "grandmother")
    assert len(scores["correct"]) == len(scores["expected"]) == scores["is_semantic"].sum() == 6
    assert scores["coverage"] == pytest.approx(100 * 6 / 19_544)
    assert scores["grandmother_cosine"] == pytest.approx(0.5)
    assert scores["words_negative_mass"] == pytest.approx(100 / 3)
    assert scores["post_words_negative_mass"] == 0
    assert len(scores["post_correct"]) == 6


def test_a_confusion_is_a_near_miss():
    scores = score_words(Family(confused=True), None)
    assert (scores["grandmother"], scores["near_misses"]) == ("granddaughter", 100)
    assert scores["semantic"] < 100


def runs(correct, expected, kind="total"):
    row = {"correct": correct, "expected": expected, "is_semantic": expected >= 0, kind: 0.0}
    return Runs(pd.DataFrame([row]), []).on(kind)


def test_repeating_questions_does_not_narrow_the_interval():
    after, before = np.random.default_rng(0).random((2, 60)) < [[0.7], [0.4]]

    def gain(times):
        expected = np.arange(60).repeat(times)
        return runs(after.repeat(times), expected) - runs(before.repeat(times), expected)

    once, tenfold = gain(1), gain(10)
    assert once.low < once.value < once.high
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high))


def test_the_gain_weighs_questions_not_answers():
    expected = np.array([0, 0, 0, 1, -1])
    after, before = np.array([1, 1, 1, 0, 0]) > 0, expected < 0
    for kind, gain in ("semantic", 75), ("total", 40):
        change = runs(after, expected, kind) - runs(before, expected, kind)
        assert change.value == pytest.approx(gain)


def test_pretrained_vectors_score_as_the_model_that_made_them(tmp_path):
    words = Family().fit(None).word_vectors_
    words.save_word2vec_format(tmp_path / "vectors.txt")
    expected = score_words(Family(), None, post=Positivize())
    keyed = KeyedVectors.load_word2vec_format(str(tmp_path / "vectors.txt"))
    for pretrained in (words, keyed, tmp_path / "vectors.txt", str(tmp_path / "vectors.txt")):
        np.testing.assert_equal(score_words(pretrained, post=Positivize()), expected)


def test_a_readers_tests_travel_as_content_and_get_no_verdict(tmp_path):
    experiment = Experiment("words", {"output_dir": tmp_path})
    experiment.uses(Dataset("wiki", "Wiki", "a source", "paper", "0" * 64, ["a text"]))
    corpus = Corpus.from_texts([Family().fit(None).word_vectors_.words], min_count=1)
    assert own_tests(experiment, corpus, "", []) == {} and experiment.judged
    questions, pairs = tmp_path / "questions.txt", tmp_path / "pairs.txt"
    questions.write_text(4 * ": kin\nson daughter grandson granddaughter\nson daughter he she\n")
    pairs.write_text("son daughter 9\ndaughter grandmother 5\nson grandson 1\n")
    with pytest.raises(ValueError, match="3 of the 3 lines of pairs.txt"):  # before any training
        own_tests(experiment, corpus, "", [str(pairs)])
    pairs.write_text(2 * pairs.read_text())
    tests = own_tests(experiment, corpus, str(questions), [str(pairs), str(pairs)])
    questions.unlink(), pairs.unlink()

    scores = score_words(Family(), None, post=Positivize(), **tests)

    assert not experiment.judged
    assert (scores["total"], scores["coverage"], scores["sections"]) == (100, 50, {"kin": 100})
    assert scores["pairs.txt"] == scores["pairs.txt (2)"] == pytest.approx(100)
    assert "post_pairs.txt" in scores and "wordsim353" not in scores
    for kind in ("semantic", "syntactic"):
        assert np.isnan(scores[kind])
        with pytest.raises(ValueError, match=f"none of the {kind} analogy"):
            Runs(pd.DataFrame([scores]), []).on(kind).estimate()


def test_runs_subtract_word_scores_item_by_item():
    rng = np.random.default_rng(0)
    ratings, expected = rng.random(30), np.arange(60).repeat(3)
    rows = [
        {"model": model, "seed": seed, "correct": rng.random(180) < share, "expected": expected}
        | {"is_semantic": expected < 20, "men_ratings": ratings, "semantic": 0.0, "men": 0.0}
        | {"men_cosines": ratings * share + rng.random(30)}
        for model, share in (("a", 0.7), ("b", 0.4))
        for seed in (0, 1)
    ]
    both = Runs(pd.DataFrame(rows), ["model", "seed"])
    a, b = both.by("model").values()
    right = [100 * np.stack(cell.frame["correct"])[:, :60].mean() for cell in (a, b)]
    change = a.on("semantic") - b
    assert (change.value, change.items) == (pytest.approx(right[0] - right[1]), 20)
    assert a.on("semantic").mean("model").estimate().value == pytest.approx(right[0])
    rho = [100 * spearmanr(ratings, row["men_cosines"]).statistic for row in rows]
    change = a.on("men") - b
    assert (change.value, change.items) == (pytest.approx(np.mean(rho[:2]) - np.mean(rho[2:])), 30)
