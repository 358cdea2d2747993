"""The your_data notebook, with its parameters as people type them in Jupyter."""

from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

from paravec.batch.planning import named_after_input, plan
from paravec.batch.workspace import Workspace
from paravec.data import load_dataset

SCRIPT = Path(__file__).resolve().parents[2] / "notebooks/your_data.py"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the notebook's cells, and returns its variables and what each cell printed."""
    monkeypatch.chdir(tmp_path)
    data = load_dataset("demo_rt", limit=30)
    texts = [f"the café film: {text}" for text in data.texts]
    frame = pd.DataFrame({"shop": ["a", "b"] * 15, "text": texts, "verdict": data.labels})
    frame.to_csv("a.csv", index=False, encoding="mac_roman", errors="replace")

    def run(until="experiment.finish()", **settings):
        source = SCRIPT.read_text("utf-8").partition('tags=["parameters"]')[2]
        parameters, *cells = source.split("# %%")
        names, printed = {}, []
        exec(parameters, names)
        names |= {"path": "a.csv", "encoding": "mac_roman", "epochs": 2, "jobs": 1} | settings
        with matplotlib.rc_context():
            for cell in cells:
                exec("#" + cell, names)
                printed.append(capsys.readouterr().out)
                if until in cell:
                    break
        return names, printed

    return run


def test_no_labels_groups_a_query_and_the_printed_lines(run, monkeypatch, tmp_path_factory):
    asked = {"words": ["Café", "zzz"], "query": ["café film", "zzz"], "groups": 3}
    names, printed = run(label=False, nonnegative=True, **asked)
    folder = names["experiment"].folder
    neighbours = pd.read_csv(folder / "neighbours.csv", index_col=0).iloc[:, 0]
    assert neighbours.index.tolist() == ["Café", "zzz"]
    assert neighbours.str.count(",").gt(0).tolist() == [True, False]
    assert pd.read_csv(folder / "private/documents.csv")["group"].nunique() == 3
    hits = pd.read_csv(folder / "nearest_texts.csv")
    assert set(hits["query"]) == {"café film"} and set(hits["found by"]) == {"TF-IDF", "vectors"}
    assert not (folder / "private/classifier.paravec").exists()

    saved = np.load(folder / "private/vectors.npy")
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    lines = printed[-1][printed[-1].index("import paravec") :]
    exec(lines.replace('"a new text"', repr(names["documents"]["text"][0])), later := {})
    np.testing.assert_allclose(later["vectors"][0], saved[0], atol=1e-5)
    assert later["vectors"].min() == 0


def test_a_recommendation_no_better_than_the_largest_class_has_a_warning(run):
    names, _ = run(until="report.advice(", text="text", label="shop", folds=2)
    assert "largest class" in names["advice"][-1]


def test_columns_by_position(run):
    names, _ = run(until="train = ", text=2, label=3)
    assert set(names["train"]["label"]) == {"neg", "pos"}
    assert names["documents"]["text"][0].startswith("the café film")


def test_each_input_of_a_batch_has_a_folder_of_its_own():
    def folder(*given):
        [task] = plan(Workspace(SCRIPT.parents[1]), "demo", ["your_data"], given)
        return named_after_input(task).name

    inputs = [["path=a/r.csv"], ["path=b/r.csv"], ["path=a/r.csv", "label=stars"], []]
    assert len({folder(*given) for given in inputs}) == 4 and folder() == "your_data"
    assert folder("path=a/r.csv") == folder("path=./a/r.csv", "epochs=2")


@pytest.mark.parametrize(
    "setting",
    [{"metric": "f1"}, {"folds": 1}, {"epochs": -1}, {"ngrams": 0}, {"nonnegative": 2}],
    ids=str,
)
def test_a_wrong_parameter_is_named_before_any_training(run, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        run(until="Experiment(", **setting)


@pytest.mark.parametrize(("missing", "classes"), [("NA", {"0", "1"}), (False, {"0", "1", "NA"})])
def test_a_readers_question_can_be_answered_here(run, missing, classes):
    rows = [f"a text of some words {n};{['0', '1', 'NA'][n % 3]}" for n in range(30)]
    Path("b.csv").write_text("\n".join(["said;marked", *rows]))
    answers = {"missing": missing, "header": True, "separator": ";"}
    names, _ = run("read_own_data", path="b.csv", **answers)
    assert set(names["own"].main.labels) == classes
