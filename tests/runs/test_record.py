"""The published record: what joins it, and what a replay takes from it."""

import os
import shutil

import numpy as np
import pytest

from paravec import ClusterDriven, ParagraphVector
from paravec.data import load_dataset, read_texts
from paravec.data.datasets.downloads import File
from paravec.experiments import Experiment, ledger, score_method
from paravec.rivals.pdc_hdc import PDC
from paravec.runs import record
from paravec.runs.hashing import content_hash


@pytest.fixture
def grid(tmp_path, monkeypatch):
    """One notebook's grid, each time on an empty cache."""

    def call(run, *, publish=False, replay=False, dataset="demo_rt", name="one", **axes):
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PARAVEC_FIGURES", str(tmp_path / "figures"))
        monkeypatch.setenv("PARAVEC_RECORD", str(tmp_path / "figures") if publish else "")
        experiment = Experiment(name, {"output_dir": str(tmp_path), "replay": replay, "jobs": 1})
        runs = experiment.grid(run, dataset=experiment.datasets(dataset, limit=60), **axes)
        experiment.scores("table", runs, ["seed"], "Scores.")
        return runs.frame

    return call


def recorded(folder):
    return {path.name: path.read_bytes() for path in folder.glob("figures/one/record/*")}


def run(dataset, seed):
    if os.path.expandvars("$FAIL_AT") == str(seed):
        raise RuntimeError("the machine is lost")
    model = ClusterDriven(vector_size=4, epochs=1, min_count=1)
    return score_method(model, load_dataset(dataset), seed=seed, n_folds=2)


def test_a_replay_needs_no_data_and_no_cache_and_says_what_it_is(grid, tmp_path, monkeypatch):
    trained = grid(run, publish=True, seed=[0, 1])
    assert "Replayed" not in (tmp_path / "table.md").read_text("utf-8")
    monkeypatch.setattr(File, "find", lambda self: pytest.fail("it looked for the data"))
    replayed = grid(run, replay=True, seed=[0, 1])
    assert replayed["accuracy"].tolist() == trained["accuracy"].tolist()
    np.testing.assert_array_equal(*(np.stack(runs["correct"]) for runs in (replayed, trained)))
    for suffix in ("md", "tex"):
        assert "Replayed" in (tmp_path / f"table.{suffix}").read_text("utf-8")


def test_a_replay_is_announced_once_and_counted_at_the_end(grid, tmp_path, monkeypatch):
    grid(run, publish=True, seed=[0, 1, 2])
    said = []
    monkeypatch.setattr(Experiment, "say", lambda self, text: said.append(text))
    experiment = Experiment("one", {"output_dir": str(tmp_path), "replay": True, "jobs": 1})
    for seeds in [0], [1, 2], [0, 2]:
        experiment.grid(run, dataset=experiment.datasets("demo_rt", limit=60), seed=seeds)
    assert sum("Replayed" in text for text in said) == 1
    experiment.finish()
    assert "record: 3 " in said[-1]


def test_a_notebook_copies_runs_from_anothers_record(grid, tmp_path, monkeypatch):
    grid(run, publish=True, seed=[0], name="other")
    monkeypatch.setenv("FAIL_AT", "0")
    grid(run, publish=True, replay=True, seed=[0])
    [theirs] = tmp_path.glob("figures/other/record/*")
    assert recorded(tmp_path) == {theirs.name: theirs.read_bytes()}


def test_the_record_is_used_only_when_asked_for(grid, monkeypatch):
    grid(run, publish=True, seed=[0])
    monkeypatch.setenv("FAIL_AT", "0")
    with pytest.raises(RuntimeError):
        grid(run, seed=[0])


def test_a_rebuild_that_is_cut_short_resumes_from_the_record(grid, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIL_AT", "1")
    with pytest.raises(RuntimeError):
        grid(run, publish=True, seed=[0, 1])
    assert len(recorded(tmp_path)) == 1
    monkeypatch.setenv("FAIL_AT", "0")
    assert len(grid(run, publish=True, replay=True, seed=[0, 1])) == len(recorded(tmp_path)) == 2


def test_training_the_same_runs_again_changes_no_byte(grid, tmp_path):
    grid(run, publish=True, seed=[0])
    before = recorded(tmp_path)
    grid(run, publish=True, seed=[0])
    assert recorded(tmp_path) == before != {}


def test_an_edited_run_is_not_replayed(grid):
    def edited(dataset, seed):
        return run(dataset, seed) | {"accuracy": -1.0}

    grid(run, publish=True, seed=[0])
    assert grid(edited, replay=True, seed=[0])["accuracy"].item() == -1


def test_nothing_of_a_users_file_is_recorded(grid, tmp_path):
    mine = tmp_path / "mine.csv"
    mine.write_text("text,label\n" + "".join(f"tea number {n},{n % 2}\n" for n in range(40)))
    grid(run, publish=True, dataset=mine, seed=[0])
    path = str(mine)  # a run may also load a file that its notebook never named
    grid(lambda dataset, seed: run(path, seed), publish=True, seed=[0])
    assert not recorded(tmp_path)


def test_a_file_that_a_run_opens_by_itself_bars_recording_and_publishing(tmp_path, monkeypatch):
    (mine := tmp_path / "mine.txt").write_text("a private text")
    monkeypatch.setenv("PARAVEC_RECORD", str(tmp_path / "figures"))
    experiment = Experiment("one", {"output_dir": str(tmp_path)})
    experiment.grid(lambda seed: {"text": mine.read_text()}, seed=[0])
    experiment.finish()
    assert not recorded(tmp_path) and ledger.ran_on_own_data(ledger.provenance(tmp_path))


def test_nor_is_a_run_that_sees_texts_which_a_cell_has_read(grid, tmp_path):
    grid(run, publish=True, seed=[0])
    before = recorded(tmp_path)
    (tmp_path / "mine.txt").write_text("a private text\n")
    texts = read_texts(tmp_path / "mine.txt").texts
    grid(lambda dataset, seed: run(dataset, seed) | {"nearest": texts[0]}, publish=True, seed=[0])
    assert recorded(tmp_path) == before


def test_a_result_that_a_later_release_adds_is_no_disagreement_but_is_recorded(tmp_path):
    old = {"result": {"accuracy": 80.0}, "inputs": [], "origin": {}}
    new = old | {"result": {"accuracy": 80.0, "macro_f1": 79.0}}
    assert not record.differences(old, new, exact=True)
    assert record.differences(new, old, exact=True)
    for each in (old, new):
        record.keep_run(tmp_path / "run.json", each, {})
    assert record.read_run(tmp_path / "run.json")["result"] == new["result"]


def test_a_parameter_that_a_later_release_adds_keeps_the_key():
    # The published record holds keys like this one, so it must be the same everywhere.
    assert content_hash(ClusterDriven(epochs=3), portable=True)[:12] == "c211c1f97fd2"


@pytest.mark.parametrize(
    ("model", "key"),
    [
        (ParagraphVector(epochs=10), "1d2f7fc5f66b"),
        (ParagraphVector(epochs="auto"), "0e66e1c19bf5"),
        (PDC(epochs=10, divide_gradient=False), "21911f9cd0d6"),
        (PDC(epochs=10, divide_gradient=True), "c1731ce46d0b"),
    ],
)
def test_a_default_that_changes_does_not_change_what_a_recorded_key_means(model, key):
    assert content_hash(model, portable=True)[:12] == key
