"""The check of epochs on a reader's texts, with planted learning curves in place of training."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from paravec import ClusterDriven, ParagraphVector, Positivize
from paravec.data import load_dataset
from paravec.experiments import Experiment, claims

AUTO = 640  # what "auto" gives to so few texts
ITEMS = 20_000
epochs = "auto"  # a notebook's parameter


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [f"one two three w{row}" for row in range(20)]
    pd.DataFrame({"text": texts, "label": ["a", "b"] * 10}).to_csv("mine.csv", index=False)
    return Experiment("mine", {"dataset": "mine.csv", "output_dir": "out", "jobs": 1})


def scored(dataset, trained, enough, items=ITEMS):
    """Validation gains 4 points with each doubling up to `enough`, and then loses as many."""
    load_dataset(dataset)
    score = 90 - 4 * abs(np.log2(trained / enough))
    correct = np.arange(items) < score * items / 100
    scores = {"accuracy": score, "validation_accuracy": score, "majority": 50.0}
    return scores | {"correct": correct, "trained": trained}


def of_model(dataset, model, enough, seed):
    return scored(dataset, model.epochs, enough)


def of_pipeline(dataset, model, enough, seed):
    return scored(dataset, model[0].epochs, enough)


def of_settings(dataset, model, enough, seed):
    yield {"pooling": "only"} | scored(dataset, model["epochs"], enough)


def of_parameter(dataset, model, enough, seed):
    return scored(dataset, epochs, enough)


def grid(experiment, run, model, enough):
    datasets = experiment.datasets("mine.csv")
    return experiment.grid(run, dataset=datasets, model={"it": model}, enough=enough, seed=[0, 1])


def answer(experiment, change):
    experiment.claim("It helps", "Ours", claims.gain(change))
    experiment.finish()
    [entry] = json.loads((experiment.folder / "claims.json").read_text("utf-8"))
    return entry


@pytest.mark.parametrize(
    ("run", "model"),
    [
        (of_model, ParagraphVector()),
        (of_pipeline, make_pipeline(ClusterDriven(), Positivize())),
        (of_settings, {"epochs": "auto"}),
        (of_parameter, None),
    ],
)
def test_each_model_trains_on_until_it_stops_rising(experiment, run, model):
    frame = grid(experiment, run, model, [AUTO // 4, AUTO, 4 * AUTO]).frame
    assert frame["trained"].tolist() == [AUTO] * 4 + [4 * AUTO] * 2
    assert frame["epochs"].equals(frame["trained"]) and not frame["still_rising"].any()
    assert epochs == "auto"


@pytest.mark.parametrize("sides", [(AUTO, 64 * AUTO), (64 * AUTO, AUTO)])
def test_a_model_that_never_stops_rising_decides_nothing(experiment, sides):
    runs = grid(experiment, of_model, ParagraphVector(), sides)
    assert runs.frame["trained"].max() == 8 * AUTO
    changes = runs.mean("model").difference("enough", sides[0], minus=sides[1], per="dataset")
    entry = answer(experiment, changes.pooled("dataset"))
    assert entry["answer"] == "cannot tell" and "more epochs" in entry["reason"]


@pytest.mark.parametrize(("enough", "expected"), [(40, "cannot tell"), (5, "holds")])
def test_a_readers_own_number_is_checked_and_kept(experiment, enough, expected):
    runs = grid(experiment, of_model, ParagraphVector(epochs=10), [10, enough])
    assert set(runs.frame["trained"]) == {10}
    change = runs.where(enough=10) - runs.where(enough=enough)
    assert answer(experiment, change)["answer"] == expected


def test_a_rise_within_the_noise_of_few_texts_withholds_no_answer(experiment):
    def run(dataset, model, enough, seed):
        return scored(dataset, model.epochs, enough, items=100)

    assert not grid(experiment, run, ParagraphVector(epochs=10), [40]).frame["still_rising"].any()


def test_a_treatment_may_get_the_epochs_of_its_baseline(experiment):
    experiment.train_equally_long("enough")
    runs = grid(experiment, of_model, ParagraphVector(), [2 * AUTO, AUTO])
    assert set(runs.frame["trained"]) == {2 * AUTO}


def test_analogies_withhold_an_answer_but_choose_no_epochs(experiment):
    def run(dataset, model, enough, seed):
        scores = scored(dataset, model.epochs, enough)
        return {"total": scores["accuracy"], "coverage": 50.0, "trained": model.epochs}

    frame = grid(experiment, run, ParagraphVector(), [AUTO, 4 * AUTO]).frame
    assert set(frame["trained"]) == {AUTO}
    assert frame["still_rising"].tolist() == [False, False, True, True]


def test_the_papers_data_beside_a_readers_is_left_as_it_is(experiment):
    datasets = experiment.datasets("demo_rt", limit=20)
    model = {"it": ParagraphVector(epochs=10)}
    runs = experiment.grid(of_model, dataset=datasets, model=model, enough=[40], seed=[0])
    assert "still_rising" not in runs.frame
