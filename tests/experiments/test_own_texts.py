"""The paper notebooks on small planted data: as the paper's own, and as a reader's."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from paravec import ClusterDriven, Positivize, WordVectors
from paravec.data import load_dataset
from paravec.data.datasets.catalogue import DATASETS, Entry, Source
from paravec.data.datasets.downloads import File
from paravec.data.datasets.layouts import Row
from paravec.experiments import Experiment, claims, ledger, score_method
from paravec.runs.replay_or_train import BY_PROFILE, PROFILE

FIGURE4 = {"sentences": [], "limit": 0, "global_weights": [0.0, 1.0], "vector_size": 8}
TABLE6 = {"epochs": 9, "vector_size": 8, "n_folds": 3}  # set, so that they stay small


def reviews(size=400, word="{}{}".format, space=" ", seed=0):
    """Each class has words of its own."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(["good", "bad"], size)
    texts = [space.join(word(label, n) for n in rng.integers(60, size=20)) for label in labels]
    return pd.DataFrame({"text": texts, "label": labels})


def apart():
    """The telling words lie so far apart that no window holds two: only the whole text helps."""
    rng = np.random.default_rng(1)

    def spaced(text):
        return " ".join(f"{w} x{' x'.join(map(str, rng.integers(900, size=7)))}" for w in text)

    frame = reviews()
    return frame.assign(text=[spaced(text.split()[:8]) for text in frame["text"]])


def save(frame, name="mine.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    frame.to_csv(name, index=False)
    return name


def claim(run, words):
    [found] = [claim for claim in run.claims if words in claim["claim"]]
    return found


def test_on_the_papers_data_a_planted_gain_holds(notebook, tmp_path, monkeypatch):
    def read(path):
        return [Row(text, label) for text, label in pd.read_csv(path).to_numpy()]

    source = Source("planted", File(save(apart())), read)
    monkeypatch.setenv("PARAVEC_DATA", str(tmp_path))
    monkeypatch.setitem(DATASETS, "planted", Entry("Planted", "paper", (source,)))
    run = notebook("figure4_global_weight", dataset="planted", epochs=30, **FIGURE4)
    [part] = claim(run, "accuracy on documents")["parts"]
    assert part["printed"] == "+5.0" and part["numbers"][0] > 10
    assert part["answer"] == "holds"
    assert all(each["answer"] for each in run.claims)


@pytest.mark.parametrize(("data", "answer"), [(apart, "holds"), (reviews, "does not hold")])
def test_an_effect_holds_here_only_if_it_is_there(notebook, data, answer):
    run = notebook("figure4_global_weight", dataset=save(data()), epochs=60, n_folds=3, **FIGURE4)
    gain = claim(run, "raises accuracy")
    assert not any("sentiment" in each["claim"] for each in run.claims)
    assert (gain["answer"], gain["data"]) == (answer, ["mine.csv"])
    assert not any(each["parts"][0].get("printed") for each in run.claims)
    assert "mine" not in ledger.markdown(ledger.read_claims(run.folder.parent, published=True))


def parameters(folder):
    return json.loads((folder / "provenance.json").read_text("utf-8"))["parameters"]


def test_naming_a_file_is_enough_to_train_the_models(notebook):
    run = notebook("table6_count_based", dataset=save(reviews(100)))
    taken = parameters(run.folder)
    assert (taken["limit"], taken["small_dataset"], taken["vector_size"]) == (0, "", 20)
    assert "epochs = 'auto'" in run.said
    assert (run.table("runs", None)["epochs"].dropna() > 100).all()
    assert run.table("scores", 1)["accuracy"]["PV-DBOW"] > 90
    assert all(each["data"] == ["mine.csv"] for each in run.claims)


def test_an_untrained_baseline_decides_nothing(notebook):
    options = {"epochs": 1, "more_epochs": 1, "higher_rate": 0.001, "vector_size": 8}
    noise = reviews(seed=1)["text"].str.replace("good|bad", "x", regex=True)
    frame = reviews().assign(text=lambda planted: planted["label"] + " " + noise)
    run = notebook("table6_count_based", dataset=save(frame), **options)
    counting = claim(run, "as well as a paragraph vector")
    assert counting["parts"][0]["numbers"][1] > 0  # the interval alone would say "holds"
    assert counting["answer"] == "cannot tell" and "majority class" in counting["reason"]
    assert "majority class" not in claim(run, "LSA")["reason"]


@pytest.mark.parametrize(
    ("later_cell", "by_profile", "epochs"),
    [
        ("", "", "auto"),
        ("epochs = 10", "", 10),
        ("# Parameters\nepochs = 10", "", 10),
        ("# Parameters\nepochs = 20", "epochs limit", "auto"),
        ("# Parameters\nepochs = 20", "limit", 20),
    ],
)
def test_only_what_the_reader_has_set_stays(tmp_path, monkeypatch, later_cell, by_profile, epochs):
    monkeypatch.chdir(tmp_path)
    if by_profile:
        monkeypatch.setenv(PROFILE, "standard")
        monkeypatch.setenv(BY_PROFILE, by_profile)
    cell = f"dataset = {save(reviews(50))!r}\nlimit = 800\nvector_size = 7\nepochs = 10\n"
    cells = [f"{cell}output_dir = 'out'", later_cell]
    kernel = {"__name__": "__main__", "In": [*cells, "the running cell"]}
    exec("\n".join(cells), kernel)
    Experiment("figure4_global_weight", kernel)
    assert (kernel["epochs"], kernel["limit"], kernel["vector_size"]) == (epochs, 0, 7)


def scored(accuracy):
    correct = np.arange(200) < 2 * accuracy
    return {"accuracy": accuracy, "majority": 50.0, "correct": correct}


@pytest.mark.parametrize(
    ("penalised", "baseline", "answer"), [(50, 90, "holds"), (30, 52, "cannot tell")]
)
def test_a_claim_of_yours_needs_a_trained_baseline_and_names_its_own_data(
    tmp_path, monkeypatch, penalised, baseline, answer
):
    monkeypatch.chdir(tmp_path)
    experiment = Experiment(
        "table6_count_based", {"output_dir": "out/table6_count_based", "jobs": 1}
    )
    datasets = experiment.datasets(save(reviews(20)), save(reviews(30), "other.csv"))
    methods = {"penalised": penalised, "baseline": baseline}
    runs = experiment.grid(lambda dataset, method: scored(method), dataset=datasets, method=methods)
    mine = runs.where(dataset="mine.csv")
    change = mine.where(method="penalised") - mine.where(method="baseline")
    experiment.claim("It hurts", "Ours", claims.loss(change))
    experiment.finish()
    [entry] = ledger.read_claims("out")
    assert (entry["answer"], entry["data"]) == (answer, ["mine.csv"])
    page = ledger.markdown([entry])
    assert "In the paper" not in page and "Zhao" not in page


def test_an_english_lexicon_does_not_judge_another_language(notebook):
    english = (
        "the a of and in house dog cat tree run walk eat see go big small red old new good bad"
    )
    borrowed = f"{english} very slowly never water fire bread milk stone day night man".split()
    frame = reviews()
    frame["text"] += [" " + " ".join(np.roll(borrowed, row)[:8]) for row in range(len(frame))]
    run = notebook("table4_neighbours", dataset=save(frame), epochs=2, vector_size=8)
    assert "lexicon" in run.said and "left out" in run.said
    assert [each["data"] for each in run.claims] == [["mine.csv"]]
    assert "syntactic" not in run.claims[0]["claim"]


def test_table2_speaks_of_your_file_and_learns_from_it(notebook):
    frame = reviews().replace({"good": 5, "bad": 1}).rename(columns={"label": "stars"})
    standard = {"schemes": ["L1 001"], "epochs": 9, "vector_size": 8}
    run = notebook("table2_newsgroups", dataset=save(frame), **standard)
    assert "Newsgroups" not in run.said and "sample=0.001" in run.said
    assert all("mine.csv" in each["claim"] for each in run.claims)
    assert claim(run, "Penalties")["answer"] == "holds"
    table = run.table("scores")
    majority = 100 * frame["stars"].value_counts(normalize=True).max()
    assert table.loc["majority class", "accuracy"] == pytest.approx(majority, abs=0.5)
    assert (table.loc["Baseline", ["accuracy", "macro F1"]] > 90).all()
    assert "no better than the majority" not in run.said

    starved = notebook("table2_newsgroups", dataset="mine.csv", sample=1e-9, **standard)
    assert "no better than the majority" in starved.said
    assert claim(starved, "Penalties")["answer"] == "cannot tell"
    assert all("majority class" in each["reason"] for each in starved.claims)


def test_table6_on_one_file_of_chinese_without_spaces(notebook):
    def character(label, number):
        return chr(0x4E00 + 100 * (label == "good") + number)

    frame = reviews(word=character, space="")
    run = notebook("table6_count_based", dataset=save(frame), **TABLE6)
    scores = run.table("scores", [0, 1]).loc["mine.csv"]
    assert (scores.loc[["SPPMI", "LSA", "CCD"], ["accuracy", "macro F1"]] > 90).all(axis=None)
    majority = 100 * frame["label"].value_counts(normalize=True).max()
    assert scores.loc["majority class", "accuracy"] == pytest.approx(majority, abs=0.5)


def test_a_mapping_chooses_between_two_label_columns(notebook):
    frame = reviews().rename(columns={"label": "sentiment"})
    name = save(frame.assign(stars=np.random.default_rng(0).integers(1, 6, len(frame))))
    with pytest.raises(ValueError, match='"label": "COLUMN"'):
        notebook("table6_count_based", dataset=name, **TABLE6)
    run = notebook("table6_count_based", dataset={"path": name, "label": "sentiment"}, **TABLE6)
    assert run.table("scores", 1).loc["SPPMI", "accuracy"] > 90


def test_two_files_of_one_name_stay_apart(notebook):
    noise = reviews().assign(label=reviews(seed=1)["label"])
    first, second = save(reviews(), "a/reviews.csv"), save(noise, "b/reviews.csv")
    run = notebook("table6_count_based", dataset=first, more_datasets=[second], **TABLE6)
    scores = run.table("scores", [1, 0]).loc["SPPMI", "accuracy"]
    assert scores["a/reviews.csv"] > 90 and scores["b/reviews.csv"] < 60


def test_a_pipeline_a_transformer_and_a_file_of_vectors_each_add_a_row(notebook):
    words = [f"{label}{number}" for label in ("good", "bad") for number in range(60)]
    telling = np.repeat([[1.0, 0.5], [-1.0, 0.5]], 60, axis=0)
    WordVectors(words, telling).save_word2vec_format("vectors.txt")
    page = (Path(__file__).parents[2] / "docs/own-texts.md").read_text("utf-8")
    *_, row, comparison = re.findall(r"```python(.*?)```", page, re.DOTALL)
    rows = f"""{row}
methods["TF-IDF"] = TfidfVectorizer()
methods["Mine"] = "vectors.txt"
AUTHORS = """
    edits = [("\nAUTHORS = ", rows), ("\nvaried = ", f"{comparison}varied = ")]
    options = {"edits": edits, "dataset": save(reviews()), **TABLE6}
    run = notebook("table6_count_based", **options)
    assert claim(run, "beats CCD")["answer"] == "does not hold"  # both are always right
    scores = run.table("scores", 1)["accuracy"]
    assert (scores[["Naive Bayes", "TF-IDF", "Mine"]] > 95).all()

    WordVectors(words, np.ones_like(telling)).save_word2vec_format("vectors.txt")
    assert notebook("table6_count_based", **options).table("scores", 1)["accuracy"]["Mine"] < 60


def test_runs_with_other_parameters_keep_their_results_apart(notebook):
    options = {"dataset": save(reviews(100)), "vector_size": 8, "higher_rate": 0.01}
    first = notebook("table6_count_based", epochs=1, **options)
    table = (first.folder / "table6.csv").read_bytes()
    second = notebook("table6_count_based", epochs=5, **options)
    assert (first.folder / "table6.csv").read_bytes() == table
    assert (second.folder / "table6.csv").read_bytes() != table
    assert notebook("table6_count_based", epochs=1, **options).folder == first.folder


def test_a_mapping_names_a_test_file_the_columns_and_a_tokeniser(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, test = (reviews(n).set_axis(["body", "kind"], axis=1).assign(x="y") for n in (30, 10))
    asked = {"path": save(train), "test_path": save(test, "test.csv"), "text": "body"}
    data = load_dataset(asked | {"label": "kind", "tokenizer": "shlex:split"})
    assert data.texts == [*train["body"], *test["body"]]
    assert data.labels.tolist() == [*train["kind"], *test["kind"]]
    assert data.is_test.tolist() == [False] * 30 + [True] * 10
    assert data.tokenizer("a 'b c'") == ["a", "b c"]
    with pytest.raises(ValueError, match="test_path"):
        load_dataset({"path": "mine.csv", "test": "test.csv"})
    with pytest.raises(ValueError, match="module:function"):
        load_dataset(asked | {"label": "kind", "tokenizer": "shlex:absent"})


def test_a_tokeniser_in_the_current_folder_reaches_a_pipelines_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    Path("my_cutter.py").write_text("def cut(text):\n    return text.split('q')\n")
    data = load_dataset({"path": save(reviews(space="q")), "text": 1, "tokenizer": "my_cutter:cut"})
    method = make_pipeline(ClusterDriven(vector_size=8, sample=0), Positivize())
    assert score_method(method, data, n_folds=2)["accuracy"] > 90


def test_a_classifier_may_weigh_the_labels_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = load_dataset(save(reviews(60)))
    method = make_pipeline(CountVectorizer(), SVC(class_weight={"good": 1, "bad": 1e-6}))
    right = score_method(method, data, n_folds=2)["correct"]
    assert right.tolist() == (data.labels == "good").tolist()


@pytest.mark.parametrize(("unit", "answer"), [(0.01, "cannot tell"), (10, "holds")])
def test_a_training_must_last_to_answer_a_claim_about_speed(notebook, unit, answer):
    edits = [("cpu_seconds() - started", f"{unit} * (2 - weight)")]
    options = FIGURE4 | {"global_weights": [0.0, 0.5, 1.0], "epochs": 2}
    run = notebook("figure4_global_weight", edits, dataset=save(reviews(100)), **options)
    assert claim(run, "trains faster")["answer"] == answer


def test_figure4_with_one_weight_compares_it_with_nothing(notebook):
    options = FIGURE4 | {"global_weights": [0.5], "epochs": 2}
    run = notebook("figure4_global_weight", dataset=save(reviews(100)), **options)
    assert run.claims and not any("Global information" in each["claim"] for each in run.claims)


@pytest.mark.parametrize("replay", [False, True])
@pytest.mark.parametrize("named", ["rt2k", {"path": "rt2k", "title": "Mine"}], ids=str)
def test_a_name_that_is_also_a_folder_of_yours_is_refused(tmp_path, monkeypatch, replay, named):
    monkeypatch.chdir(tmp_path)
    save(reviews(20), "rt2k/reviews.csv")
    experiment = Experiment("one", {"output_dir": "out", "replay": replay})
    with pytest.raises(ValueError, match=f"RT-2k .* {re.escape(str(tmp_path / 'rt2k'))}"):
        experiment.datasets(named)
    experiment.datasets("./rt2k")
    assert experiment.own


def test_global_information_is_not_weighed_against_an_untrained_model(notebook):
    noise = reviews(seed=1)["text"].str.replace("good|bad", "x", regex=True)
    options = {"epochs": 1, "pairwise_epochs": 1, "vector_size": 2, "n_folds": 2}
    run = notebook("table5_claims", dataset=save(reviews().assign(text=noise)), **options)
    assert "majority class" in claim(run, "worth more than word order")["reason"]


def test_english_analogies_do_not_judge_another_language(notebook):
    with pytest.raises(ValueError, match="analogy_file"):
        notebook("table2_analogy_gain", dataset=save(reviews()))
    assert not list(Path().rglob("runs.csv"))  # nothing was trained first


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("table2_analogy_gain", "vector_sizes", []),
        ("figure4_global_weight", "global_weights", []),
        ("figure4_global_weight", "epochs", 0),
        ("table5_sentiment", "pairwise_epochs", -1),
        ("table6_count_based", "other_epochs", [5, 0]),
        ("table6_count_based", "n_folds", 1),
    ],
)
def test_a_value_that_cannot_work_is_refused_at_once(notebook, name, parameter, value):
    with pytest.raises(ValueError, match=f"In {name}, {parameter} "):
        notebook(name, **{parameter: value})
    assert not Path("runs").exists()
