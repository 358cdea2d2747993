import numpy as np
import pandas as pd
import pytest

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


def test_the_shortest_training_near_the_best_validation_score_is_chosen():
    trials = {"a": (5, 70), "b": (10, 74.2), "c": (10, 74.6), "d": (20, 75)}
    rows = [
        row(model=name, epochs=epochs, validation_accuracy=score, accuracy=100 - score)
        for name, (epochs, score) in trials.items()
    ]
    post = row(model="a", epochs=5, vectors="Post", validation_accuracy=99)
    assert rules.well_trained(runs(*rows, post)) == "c"


def test_the_diagnosis_follows_the_scheme_that_costs_most():
    def right(count):
        return {"correct": np.arange(100) < count, "accuracy": count}

    found = runs(
        *(row(**right(80)), row(vectors="Post", **right(10)), row("L2 100", 1, 0.1, **right(78))),
        *(row("L1 110", 0.1, 0.8, **right(79)), row("L1 110", 1, 0.2, **right(50))),
    )
    assert views.changes(found)[views.POST].value == -70
    said = views.dearest(found)
    assert all(figure in said for figure in ("90%", "-1.0", "60%", "-30.0")) and "L2" not in said
