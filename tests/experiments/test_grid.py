import numpy as np
import pytest

from paravec.experiments import Experiment, intervals


@pytest.fixture
def experiment(tmp_path):
    return Experiment("one", {"output_dir": str(tmp_path), "jobs": 1})


def run(size, seed):
    """A larger size gets more of the same 200 items right, but validates best at 20."""
    for pooling, bonus in {"mean": 0, "max": 10}.items():
        correct = np.arange(200) < 100 + size + bonus + seed
        scores = {"accuracy": 100 * correct.mean(), "validation_accuracy": -abs(size - 20)}
        yield {"pooling": pooling, "correct": correct, "loss": float(size + seed**2), **scores}


@pytest.fixture
def runs(experiment):
    return experiment.grid(run, size=[0, 20, 40], seed=[2, 0, 1])


def test_every_combination_is_a_labelled_row(runs, experiment):
    assert len(runs) == 18 and runs.labels == ["size", "seed", "pooling"]
    assert runs.where(size=20, seed=2, pooling="max").frame["accuracy"].item() == 66
    assert set(runs.where(size=[0, 40]).frame["size"]) == {0, 40}
    assert len((experiment.folder / "runs.csv").read_text().splitlines()) == 19


def test_subtraction_is_paired_by_seed_and_item(runs):
    a, b = (runs.where(size=size, pooling="mean") for size in (40, 0))
    assert a - b == intervals.difference(a.frame["correct"], b.frame["correct"])
    assert (a - b).value == 20 and 0 < (a - b).low < 20 < (a - b).high
    # Seeds 1 and 2 meet their namesakes, wherever they stand in the table.
    change = a.where(seed=[0, 1, 2]).on("loss") - b.where(seed=[1, 2])
    assert (change.low, change.high, change.seeds) == (40, 40, 2)
    curves = runs.mean("size").by("pooling")
    assert (curves["max"] - curves["mean"]).value == pytest.approx(5)


def test_a_table_pools_nothing_but_seeds(runs, experiment):
    with pytest.raises(ValueError, match="no 'sizes'"):
        experiment.scores("table", runs, "sizes", "")
    with pytest.raises(ValueError, match="differ in pooling"):
        experiment.scores("table", runs, "size", "")


def test_slips_are_named(runs, experiment):
    with pytest.raises(TypeError, match="sizes"):
        experiment.grid(run, sizes=[1], seed=[0])
    with pytest.raises(TypeError, match="claims.gain"):
        experiment.claim("It helps", "Ours", runs.where(size=0, pooling="max").estimate())
    with pytest.warns(UserWarning, match="tie with 40"):
        assert runs.where(size=[0, 40]).best("size") == 0


def test_a_choice_is_made_on_validation_scores_only(runs):
    assert runs.best("size", by="validation_accuracy") == 20
    with pytest.raises(ValueError, match="validation"):
        runs.best("size", by="accuracy")


def test_a_wrong_label_names_those_that_exist(runs):
    with pytest.raises(ValueError, match="'mean', 'max'"):
        runs.where(pooling="average")
    with pytest.raises(ValueError, match="'size', 'seed', 'pooling'"):
        runs.where(width=20)
    with pytest.raises(ValueError, match="'mean', 'max'"):
        runs.where(size=20) - runs.where(size=0)


def test_cells_that_were_tested_on_other_texts_are_not_paired(experiment):
    def tested(texts):
        return {"correct": np.arange(9) > 3, "accuracy": 55.6, "test_set": texts}

    cells = experiment.grid(tested, texts=[1, 2]).by("texts")
    with pytest.raises(ValueError, match="different texts"):
        cells[1] - cells[2]


def test_an_axis_may_label_its_values_and_depend_on_earlier_ones(experiment):
    def total(numbers, seed):
        return {"total": sum(numbers) + seed}

    runs = experiment.grid(
        total,
        numbers={"few": [1], "many": [1, 2, 3]},
        seed=lambda numbers: [0, 1] if numbers == "many" else [0],
    )
    assert runs.frame[["numbers", "total"]].to_numpy().tolist() == [
        ["few", 1],
        ["many", 6],
        ["many", 7],
    ]
    with pytest.raises(TypeError, match="label"):
        experiment.grid(total, numbers=[[1], [2]], seed=0)


def test_the_interval_of_a_percentage_stays_within_its_range(experiment):
    def scored(seed):
        return {"macro_f1": 3.0 + 27 * seed}

    estimate = experiment.grid(scored, seed=[0, 1]).on("macro_f1").estimate()
    assert (estimate.value, estimate.low, estimate.high) == (16.5, 0, 100)
