"""The your_data notebook, with its parameters as people type them in Jupyter."""

from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from paravec import TextClassifier
from paravec.batch.planning import named_after_input, plan
from paravec.batch.workspace import Workspace
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, stratified_folds
from paravec.experiments.ledger.entries import claims_of
from paravec.models.base import TextVectorizer
from paravec.storage.locations import cache_dir

SCRIPT = Path(__file__).resolve().parents[2] / "notebooks/your_data.py"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the notebook's cells, and returns its variables and what each cell printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("paravec.experiments.Experiment.figure", lambda *given: plt.close(given[2]))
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
    names, _ = run(until="summary.lead_with(", text="text", label="shop", folds=2)
    assert "Beware" in names["advice"][0].details


def test_no_model_is_trained_twice_and_the_saved_one_is_the_one_that_was_scored(run, monkeypatch):
    fits = []

    def counted(fit):
        return lambda model, *data, **more: fits.append(repr(model)) or fit(model, *data, **more)

    for kind in (TextClassifier, TextVectorizer):
        monkeypatch.setattr(kind, "fit", counted(kind.fit))
    names, _ = run(text="text", label="verdict", folds=2, vector_size=7)
    ours = [fit for fit in fits if "vector_size=7" in fit or fit.startswith("TextClassifier")]
    assert len(ours) == len(set(ours)) > 10

    private = names["experiment"].private
    vectors, labels = np.load(private / "vectors.npy"), names["train_labels"]
    again = classify(vectors[names["train_rows"]], labels, stratified_folds(labels, 2))
    scores = pd.read_csv(private.parent / "models.csv", index_col=0)["accuracy"]
    assert again["accuracy"] == pytest.approx(scores[names["vector_choice"]])


def test_a_rerun_finds_its_models_again_or_else_trains_them(run):
    def saved():
        names, _ = run(text="text", label="verdict", folds=2)
        return np.load(names["experiment"].private / "vectors.npy")

    first = saved()
    assert len(kept := list(cache_dir().glob("models/private/*.paravec"))) == 2
    for path in kept:
        path.unlink()
    np.testing.assert_array_equal(saved(), first)


def test_of_very_many_texts_one_fold_is_tested_and_only_it_gets_predictions(run, monkeypatch):
    monkeypatch.setattr("paravec.studies.your_data.reading.MOST_TESTED", 20)
    monkeypatch.setattr("paravec.experiments.users_datasets.folds_for", lambda texts: 5)
    monkeypatch.setattr("paravec.classifier.validation.ENOUGH_TEXTS", 4)
    names, _ = run(text="text", label="verdict")
    documents = pd.read_csv(names["experiment"].private / "documents.csv")
    assert documents["predicted"].notna().sum() == 6
    assert set(names["runs"].frame["correct"].map(len)) == {6}


def test_seeds_word_pairs_and_unlabelled_texts_go_together(run):
    pd.DataFrame({"text": ["the café film was new"] * 6}).to_csv("b.csv", encoding="mac_roman")
    more = {"repeats": 2, "ngrams": 2, "metric": "macro_f1", "unlabelled_path": "b.csv"}
    names, _ = run(text="text", label="verdict", folds=2, nonnegative=True, **more)
    assert names["runs"].where(method="PCD").estimate().seeds == 2
    assert "café␣film" in names["model"].vocabulary_
    assert len(np.load(names["experiment"].private / "vectors.npy")) == 36


def test_the_fewest_texts_get_no_answer_and_no_error(run):
    texts = [f"word{n} word{n + 1} word{n + 2}" for n in range(10)]
    pd.DataFrame({"text": texts, "label": ["a", "b"] * 5}).to_csv("b.csv", index=False)
    names, _ = run(path="b.csv")
    assert {each["answer"] for each in claims_of(names["experiment"].folder)} == {"cannot tell"}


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


def plant(name, length, spread):
    """Texts of two classes. One word in eight is of the text's class, and the rest are filler.

    If those words are many and `spread` out, only the whole text shows that they belong together.
    Otherwise they are few and stand in a row, so that a window shows all that there is to learn.
    """
    rng = np.random.default_rng(0)
    count, rows = length // 8, []
    for number in range(400):
        label = "ab"[number % 2]
        words = [f"filler{n}" for n in rng.integers(300, size=length)]
        places = np.linspace(0, length - 1, count, dtype=int) if spread else range(count)
        for place in places:
            words[place] = f"{label}{rng.integers(8 * count if spread else 3)}"
        rows.append({"text": " ".join(words), "label": label})
    pd.DataFrame(rows).to_csv(name, index=False)


@pytest.mark.parametrize("length", [24, 64], ids=["short", "long"])
@pytest.mark.parametrize(("spread", "answer"), [(True, "holds"), (False, "does not hold")])
def test_a_planted_effect_holds_and_an_absent_one_does_not(run, length, spread, answer):
    plant("planted.csv", length, spread)
    settings = {"path": "planted.csv", "epochs": 0, "vector_size": 16, "folds": 2}
    names, _ = run(until="summary.lead_with(", **settings)
    names["experiment"].finish()
    answers = {each["claim"]: each["answer"] for each in claims_of(names["experiment"].folder)}
    assert len(answers) == 6
    assert [found for claim, found in answers.items() if "global" in claim] == [answer]
    assert sum("short texts" in claim for claim in answers) == (length < 50)
