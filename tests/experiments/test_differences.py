"""`Runs.difference`, `Experiment.tune`, and the tables that show what they give."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from paravec.experiments import Estimates, Experiment, Runs, claims, plots

RIGHT = {
    ("new", "A"): 180,
    ("old", "A"): 160,
    ("weak", "A"): 150,
    ("new", "B"): 150,
    ("old", "B"): 152,
}
PAPER = pd.DataFrame({"B": {"old": 76.0, "new": 77.5}, "A": {"old": 80.0, "new": 91.4, "gone": 70}})


def runs_of(right):
    """So many of 200 texts are right, and one more with each seed."""
    rows = []
    for (method, dataset), count in right.items():
        for seed, base in enumerate(np.broadcast_to(count, 3)):
            correct = np.arange(200) < base + seed
            scores = {"accuracy": 100 * correct.mean(), "majority": 50.0, "correct": correct}
            rows.append(
                {"method": method, "dataset": dataset, "seed": seed, "test_set": dataset} | scores
            )
    return Runs(pd.DataFrame(rows), ["method", "dataset", "seed"])


def start(folder, role="paper"):
    experiment = Experiment("one", {"output_dir": str(folder), "jobs": 1})
    about = {"source": "s", "fingerprint": "f", "role": role, "texts": 12_000}
    experiment.uses(SimpleNamespace(name="d", title="Reviews", **about))
    return experiment


def test_a_difference_has_a_row_wherever_both_sides_ran():
    runs = runs_of(RIGHT)
    leads = runs.difference("method", "new", minus=["old", "weak"], per="dataset", printed=PAPER)
    frame = leads.frame.set_index(["comparison", "dataset"])
    assert frame["value"].to_dict() == pytest.approx(
        {("new − old", "A"): 10, ("new − old", "B"): -1, ("new − weak", "A"): 15}
    )
    assert frame["printed"].tolist() == pytest.approx([11.4, 1.5, np.nan], nan_ok=True)
    by_hand = runs.where(method="new", dataset="B") - runs.where(method="old", dataset="B")
    assert leads.where(dataset="B").only == by_hand
    assert leads.where(comparison="new − old").listed("on {dataset}") == "+10.0 on A and -1.0 on B"
    assert leads.span() == "-1.0 to +15.0"


def test_a_forgotten_or_misspelt_label_is_refused():
    with pytest.raises(ValueError, match="differ in dataset"):
        runs_of(RIGHT).difference("method", "new", minus="old")
    with pytest.raises(ValueError, match="'weak'"):
        runs_of(RIGHT).difference("method", "new", minus="week", per="dataset")
    with pytest.raises(ValueError, match="differ in dataset"):
        runs_of(RIGHT).table("method")


def test_pooled_rows_are_the_difference_from_their_mean():
    runs = runs_of(RIGHT)
    leads = runs.difference("method", "new", minus=["old", "weak"], per="dataset")
    on_a = runs.where(dataset="A")
    by_hand = on_a.where(method="new") - on_a.where(method=["old", "weak"]).mean("method")
    assert leads.pooled("comparison").where(dataset="A").only.numbers == pytest.approx(
        by_hand.numbers
    )
    with pytest.raises(ValueError, match="different items"):
        leads.pooled("dataset")


def test_a_run_that_collapses_contradicts_no_effect_however_wide_the_interval():
    runs = runs_of(
        {("plain", "A"): 180, ("penalty", "A"): [180, 180, 100], ("noisy", "A"): [180, 180, 165]}
    )
    collapsing = runs.difference("method", "penalty", minus="plain")
    assert collapsing.only.high > 1
    assert claims.no_effect(collapsing).answer == "does not hold"
    assert (
        claims.no_effect(runs.difference("method", "noisy", minus="plain")).answer == "cannot tell"
    )


def test_a_table_of_estimates_is_plain_numbers_in_its_csv(tmp_path):
    leads = runs_of(RIGHT).difference("method", "new", minus="old", per="dataset", printed=PAPER)
    start(tmp_path).table("long", leads, "C")
    start(tmp_path).table("wide", leads.table("dataset"), "C")
    long = pd.read_csv(tmp_path / "long.csv")[["ours", "ours low", "ours high", "printed"]]
    assert np.allclose(long, leads.frame[["value", "low", "high", "printed"]])
    assert pd.read_csv(tmp_path / "wide.csv").loc[0, ["A", "B"]].tolist() == pytest.approx([10, -1])
    start(tmp_path, "user").table("long", leads, "C")
    assert "printed" not in pd.read_csv(tmp_path / "long.csv")


def test_a_plot_of_differences_draws_each_one_and_its_printed_twin():
    leads = runs_of(RIGHT).difference("method", "new", minus="old", per="dataset", printed=PAPER)
    [ax] = plots.differences(leads).axes
    drawn = [line.get_xdata()[0] for line in ax.lines if line.get_marker() in "oD"]
    assert drawn == pytest.approx([10, 11.4, -1, 1.5])
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["A", "B"]
    assert not Estimates.of({})


def test_the_papers_table_keeps_its_layout_and_marks_the_gaps(tmp_path):
    ours = runs_of(RIGHT).table("method", "dataset")
    start(tmp_path).paper_table("t", ours, PAPER, "Table 9 of X", "Accuracy.")
    caption, _, *lines = (tmp_path / "t.md").read_text("utf-8").replace("\xa0", " ").splitlines()
    assert all(part in caption for part in ("Table 9 of X", "Reviews", "12,000"))
    assert lines[:1] + lines[2:] == [
        "| method | B | A |",
        "| old | 76.5 (76.0) | 80.5 (80.0) |",
        "| new | 75.5† (77.5) | 90.5 (91.4) |",
        "| gone | – | – (70.0) |",
        "| weak | – | 75.5 |",
    ]
    numbers = pd.read_csv(tmp_path / "t.csv", index_col=0)
    assert numbers.loc["new"].to_dict() == {
        "B": 75.5,
        "B printed": 77.5,
        "A": 90.5,
        "A printed": 91.4,
    }


@pytest.mark.parametrize("role", ["demo", "user"])
def test_other_data_is_never_set_beside_printed_numbers(tmp_path, role):
    experiment = start(tmp_path, role)
    experiment.paper_table("t", runs_of(RIGHT).table("method", "dataset"), PAPER, "Table 9", "C.")
    for path in tmp_path.glob("t.*"):
        assert not any(text in path.read_text("utf-8") for text in ("91.4", "gone", "†"))
    assert experiment.printed("cluster_driven/table5").isna().all(axis=None)


def trial(dataset, size, seed):
    """The test score always prefers the largest size. Validation prefers the dataset's own."""
    for pooling, best in {"mean": dataset, "max": 30}.items():
        validation = 90 - abs(size - best) / 10 - 5 * seed * (size == dataset)
        yield {"pooling": pooling, "accuracy": float(size), "validation_accuracy": validation}


def test_tuning_chooses_for_each_dataset_on_the_first_seeds_validation_score(tmp_path):
    axes = {"dataset": {"A": 10, "B": 20}, "seed": [0, 1, 2], "where": {"pooling": "mean"}}
    runs = start(tmp_path).tune(trial, over={"size": [10, 20, 30]}, **axes)
    assert runs.frame.groupby("dataset")["size"].agg(set).to_dict() == {"A": {10}, "B": {20}}
    assert len(runs) == 2 * 3 * 2
    assert runs.trials.query("chosen")["size"].tolist() == [10, 20]
    assert len(runs.trials) == 6 and "accuracy" not in runs.trials
    tried = pd.read_csv(tmp_path / "runs.csv").query("size == 30")
    assert set(tried["seed"]) == {0}
    chosen = pd.read_csv(tmp_path / "runs.csv").query("chosen")
    assert len(chosen) == len(runs) and set(chosen["size"]) == {10, 20}

    lenient = start(tmp_path).tune(trial, over={"size": [10, 20, 30]}, within=1, **axes)
    assert set(lenient.frame["size"]) == {10}
    with pytest.raises(ValueError, match="test score"):
        start(tmp_path).tune(trial, over={"size": [10, 20]}, by="accuracy", **axes)


def test_the_choices_may_depend_on_the_dataset(tmp_path):
    over = {"size": lambda dataset: [10, 20] if dataset == "A" else [30]}
    runs = start(tmp_path).tune(trial, over=over, dataset={"A": 20, "B": 20}, seed=[0])
    assert runs.frame.groupby("dataset")["size"].max().to_dict() == {"A": 20, "B": 30}
