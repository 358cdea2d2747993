import numpy as np
import pandas as pd
import pytest

from paravec import ParagraphVector
from paravec.experiments import Runs
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

LABELS = ["dataset", "model", "scheme", "strength", "seed", "vectors"]


def row(scheme="Baseline", strength=0.0, left=1.0, **more):
    """A run whose W keeps the share `left` of its negative mass, and whose C keeps it all."""
    labels = dict(zip(LABELS, ["texts", "model", scheme, strength, 0, "as trained"], strict=True))
    masses = {"words_negative_mean": 2 * left, "contexts_negative_mean": 3.0}
    return labels | masses | {"words_negative_mass": 50 * left, "contexts_negative_mass": 70} | more


def runs(*rows):
    return rules.with_mass_left(Runs(pd.DataFrame(rows), LABELS))


def test_mass_left_counts_the_penalised_matrices_against_their_own_corpus():
    other = {"dataset": "more texts"}
    found = runs(
        *(row(), row(vectors="Post"), row("L1 100", 1, 0.2), row("L1 110", 1, 0.2)),
        *(row(left=0.4, **other), row("L2 100", 1, 0.2, **other)),
    ).frame.set_index("scheme")
    assert found.loc[["Post", "L1 100", "L1 110", "L2 100"], "mass left"].tolist() == [
        0,
        20,
        60,
        50,
    ]
    assert found.loc[["L1 100", "L1 110"], "still negative"].tolist() == [10, 70]


@pytest.mark.parametrize("start", [1e-5, 0.01, 10])
@pytest.mark.parametrize(("removed", "chosen"), [(50, 0.1), (95, 1), (100, 10)])
def test_the_search_finds_the_weakest_strength_that_is_enough(start, removed, chosen):
    def train(strengths):
        return runs(row(), *(row(s, x, 1 / (1 + 50 * x)) for s, [x] in strengths.items()))

    table = rules.search_strengths(train, ["L1 100"], {"L1": start}, removed)
    assert table["chosen"].to_dict() == {"L1 100": chosen}


@pytest.mark.parametrize("schemes", [["L3 100"], ["L1 000"], ["L2 100"], []])
def test_a_bad_search_fails_before_any_training(schemes):
    with pytest.raises(ValueError, match="scheme"):
        rules.search_strengths(None, schemes, {"L1": 0.1}, 50)


def test_schedules_are_listed_from_the_shortest():
    found = rules.schedules(ParagraphVector(), [10, 1], [0.05, 0.025])
    settings = [(model.epochs, model.learning_rate) for model in found.values()]
    assert settings == [(1, 0.025), (1, 0.05), (10, 0.025), (10, 0.05)]


def right(count):
    return {"correct": np.arange(100) < count, "accuracy": count, "majority": 10}


@pytest.fixture
def scored():
    return runs(
        row(**right(80)),
        row(vectors="Post", **right(70)),
        row("L1 100", 0.1, **right(79)),
        row("L2 100", 1, **right(77)),
        row("L1 110", 0.1, **right(78)),
        row("L1 110", 1, **right(12)),
    )


def test_each_scheme_at_each_strength_is_set_against_the_baseline(scored):
    changes = views.from_baseline(scored, printed=pd.Series({"Baseline": 53, "Post": 51}))
    assert changes.frame["value"].tolist() == [-10, -1, -3, -2, -68]
    assert changes.where(scheme="L1 110", λ=1).only.value == -68
    assert changes.frame["printed"].dropna().tolist() == [-2]


def test_penalties_on_the_same_matrices_are_pooled_and_keep_a_collapse(scored):
    words, both = views.by_matrices(views.from_baseline(scored))
    assert (words.estimate.value, words.collapsed) == (-2, False)
    assert (both.estimate.value, both.collapsed) == (-35, True)


def test_pooled_penalties_are_named_by_the_vectors_that_they_act_on(scored):
    penalties = views.by_matrices(views.from_baseline(scored))
    assert penalties.names()[0] == "a penalty on word vectors alone"
    sentence = "-2.0 on word vectors alone and -35.0 on word and context vectors"
    assert views.on_each(penalties) == sentence
