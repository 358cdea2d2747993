from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from paravec import WordVectors
from paravec.data.analogies_and_pairs import read_questions
from paravec.experiments import Runs, printed
from paravec.rivals.networks import pytorch
from paravec.studies.analogies import (
    by_kind,
    covered_kinds,
    own_questions,
    printed_accuracies,
    printed_rows,
    question_halves,
    rivals_by_size,
    score_analogies,
    why_too_weak,
)

FAMILY = ["son", "daughter", "grandfather", "grandmother", "granddaughter"]


def fitted(grandmother, granddaughter):
    rows = [[1, 0, 0], [0, 1, 0], [1, 0, 0.1], grandmother, granddaughter]
    return SimpleNamespace(word_vectors_=WordVectors(FAMILY, rows))


def test_the_margin_has_the_sign_of_the_answer():
    near, far, asked = [0, 1, 0.1], [0, 1, -1], {"family": [FAMILY[:4]]}
    right, wrong = (score_analogies(fitted(*pair), asked) for pair in [(near, far), (far, near)])
    assert (right["grandmother"], wrong["grandmother"]) == ("grandmother", "granddaughter")
    assert right["grandmother_margin"] == pytest.approx(-wrong["grandmother_margin"])
    assert right["grandmother_margin"] > 30 and wrong["near_miss_rate"] == 100


def test_a_vocabulary_that_covers_no_question_is_an_error():
    with pytest.raises(ValueError, match="analogy_file"):
        score_analogies(fitted([0, 1, 0], [0, 0, 1]), {"all": [("a", "b", "c", "d")]})


def test_no_answer_is_in_both_halves_of_the_questions():
    expected = np.array([0, 1, 1, 2, 3, 2])
    row = {"seed": 0, "expected": expected, "correct": expected % 2 == 0}
    row |= {"is_semantic": np.ones(6, bool), "is_syntactic": np.zeros(6, bool)}
    halves = question_halves(Runs(pd.DataFrame([row]), ["seed"]))
    assert halves.frame.loc[0, "validation_semantic"] == 100
    assert halves.on("semantic").estimate().value == halves.frame.loc[0, "semantic"] == 0
    assert covered_kinds(halves) == ["semantic", "total"]


def test_each_kind_of_question_gets_a_row_with_its_own_items():
    is_semantic = np.array([True, True, False, False, False, False])
    row = {"size": 50, "seed": 0, "expected": np.arange(6), "correct": np.arange(6) % 5 < 2}
    row |= {"is_semantic": is_semantic, "semantic": 100.0, "syntactic": 25.0, "total": 50.0}
    scores = by_kind(Runs(pd.DataFrame([row]), ["size", "seed"])).where(dimensions=50)
    found = {row.name(): row.estimate for row in scores.estimates("kind")}
    assert {kind: (each.value, each.items) for kind, each in found.items()} == {
        "semantic": (100, 2),
        "syntactic": (25, 4),
        "total": (50, 6),
    }


@pytest.mark.parametrize(("right", "is_too_weak"), [(0, True), (1, True), (20, False)])
def test_models_that_answer_next_to_nothing_decide_no_claim(right, is_too_weak):
    row = {"model": "CBOW", "size": 50, "seed": 0, "expected": np.arange(100)}
    row |= {"correct": np.arange(100) < right, "is_semantic": np.ones(100, bool)}
    row |= {"semantic": right, "syntactic": np.nan, "total": right}
    scores = by_kind(Runs(pd.DataFrame([row]), ["model", "size", "seed"]))
    assert bool(why_too_weak(scores)) == is_too_weak


def test_the_printed_accuracies_give_back_every_gain_in_table_2():
    experiment = SimpleNamespace(printed=printed)
    accuracies = printed_accuracies(experiment)[["semantic", "syntactic"]]
    for (model, size), cells in printed_rows(experiment, "table2").iterrows():
        local, _, cost = model.partition("+")
        alone = accuracies.loc[local, size] if cost else 0
        assert list(accuracies.loc[model, size] - alone) == pytest.approx(list(cells))
    assert accuracies.index.is_unique


@pytest.mark.parametrize("replay", [False, True])
def test_without_pytorch_a_neural_rival_is_replayed_or_explained(monkeypatch, replay):
    monkeypatch.setattr(pytorch, "is_installed", lambda: False)
    said, budgets = [], {"GloVe": 5.0, "C&W": 0.5}
    rivals = rivals_by_size(SimpleNamespace(say=said.append), budgets, [50, 100], replay)
    assert ("C&W" in rivals[50]) == replay != any(pytorch.HOW_TO_GET in line for line in said)
    assert list(rivals[100]) == ["GloVe"] and repr(rivals[100]["GloVe"]) == "GloVe(epochs=5)"


def test_a_kind_of_question_that_a_readers_words_lack_is_left_out(tmp_path):
    plurals = read_questions()["gram8-plural"]
    words = {word for question in plurals for word in question}
    path = tmp_path / "mine.csv"
    pd.DataFrame({"text": [" ".join([*words, *FAMILY])] * 2}).to_csv(path, index=False)
    said = []
    experiment = SimpleNamespace(own=True, say=said.append)
    questions = own_questions(experiment, {"mine": str(path)}, 1, "")
    assert "gram8-plural" in questions and "family" not in questions
    assert len(said) == 1 and "semantic" in said[0]
