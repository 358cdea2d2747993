"""runs.csv says what each run trained with, and holds no user's text or path."""

import pandas as pd
import pytest
from sklearn.base import clone

from paravec import ParagraphVector
from paravec.data.datasets.downloads import File
from paravec.experiments import Experiment

epochs, n_folds, unread, analogy_file, words = 20, 10, 3, "/secret/questions.txt", ["secret"]


def rows(folder, run, **axes):
    names = ["epochs", "n_folds", "unread", "analogy_file", "words"]
    parameters = {name: globals()[name] for name in names}
    Experiment("one", parameters | {"output_dir": str(folder), "jobs": 1}).grid(run, **axes)
    return pd.read_csv(folder / "runs.csv")


def test_a_dict_of_settings_beats_the_notebooks_parameters(tmp_path):
    def run(settings):
        model = ParagraphVector(epochs=epochs).set_params(**settings)
        for part in ("a", "b"):
            yield {"part": part, "used": model.epochs, "accuracy": n_folds}

    table = rows(tmp_path, run, settings={"usual": {}, "longer": {"epochs": 40}})
    assert table["epochs"].tolist() == table["used"].tolist() == [20, 20, 40, 40]
    assert set(table["n_folds"]) == {10} and "unread" not in table


def test_what_run_sets_beats_the_estimators_own(tmp_path):
    def run(model, size):
        model = clone(model).set_params(vector_size=size, window=size + 1)
        return {"used": model.vector_size}

    model = ParagraphVector(architecture="dm", epochs=40)
    [row] = rows(tmp_path, run, model={"PV": model}, size=[7]).to_dict("records")
    assert (row["estimator"], row["architecture"], row["epochs"]) == ("ParagraphVector", "dm", 40)
    assert row["vector_size"] == row["used"] == 7
    assert "window" not in row, "the estimator's 5 would be untrue"


def test_no_text_or_path_is_listed(tmp_path):
    def run(model, settings):
        return {"accuracy": len(analogy_file) + len(words) + len(settings["query"])}

    model = ParagraphVector(init="secret")
    settings = {"query": "secret", "secret": 1, "data": {"path": "/secret/a.csv"}, "window": 2}
    table = rows(tmp_path, run, model={"PV": model}, settings={"mine": settings})
    assert "secret" not in table.to_csv() and table["window"].item() == 2


def test_a_replay_downloads_nothing_to_size_its_settings(tmp_path, monkeypatch):
    monkeypatch.setattr(File, "find", lambda self: None)
    monkeypatch.setattr(File, "download", lambda self, title: pytest.fail("it downloaded"))
    experiment = Experiment("one", {"output_dir": str(tmp_path), "replay": True})
    [dataset] = experiment.datasets("imdb", limit=100).values()
    with pytest.raises(FileNotFoundError, match="paravec data imdb"):
        experiment.settings(dataset, {}, shift=None)
