"""A run on a user's file leaves their texts and rare words in `private/`, and nowhere else."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paravec.experiments import Experiment
from paravec.experiments.privacy import CommonWords
from paravec.runs.cache import read_result
from paravec.studies.your_data.reading import read_own_data

SMALL = {"vector_size": 8, "epochs": 2, "jobs": 1}
WORDS = {"dataset": "tickets.csv", "limit": 0, **SMALL}
NOTEBOOKS = {
    "your_data": {"path": "tickets.csv", "label": False, "query": "good1 mail", **SMALL},
    "start_here": {"words": ["good1", "mail"], **WORDS},
    "table4_neighbours": {"words": ["good1", "mail"], "min_count": 1, **WORDS},
    "figure3_relatedness": {"weights": [0.0, 1.0], "min_count": 1, **WORDS},
}


@pytest.fixture
def tickets(tmp_path, monkeypatch):
    """Each holds a name that a few others share, and an address. Both have "secret" in them."""
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    rng = np.random.default_rng(0)
    labels = ["good", "bad"] * 60
    names = [f"secret{'abcde'[row % 5]}{'abcd'[row % 4]}" for row in range(120)]
    texts = [
        f"{name} mail desk@secretcorp.com boring {label}1 "
        + " ".join(label + "".join(rng.choice([*"abcdefg"], 2)) for _ in range(20))
        for name, label in zip(names, labels, strict=True)
    ]
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "tickets.csv", index=False)


def holding_a_secret(folder):
    def content(path):
        return repr(read_result(path)).encode() if path.suffix == ".npz" else path.read_bytes()

    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "tickets.csv"]
    return [path for path in files if b"secret" in content(path)]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_keeps_texts_and_rare_words_private(notebook, tickets, tmp_path, capsys, name):
    run = notebook(name, **NOTEBOOKS[name])
    shown = run.said + "".join(capsys.readouterr())
    assert "secret" not in shown
    found = holding_a_secret(tmp_path)
    assert [path for path in found if "private" not in path.parts] == []
    assert holding_a_secret(run.folder / "private")


@pytest.mark.parametrize("share", [1, 20], ids=["all", "a few"])
def test_rare_labels_are_not_quoted(tickets, tmp_path, share):
    frame = pd.read_csv(path := tmp_path / "tickets.csv")
    frame.loc[::share, "label"] = [f"secret{row}@example.org" for row in frame.index[::share]]
    frame.to_csv(path, index=False)
    own = read_own_data(str(path), text="text", label="label")
    said = " ".join([*own.notes, own.problem])
    assert "secret" not in said and (own.problem or "row 0, 20" in said)


def test_a_word_in_a_runs_result_stays_out_of_its_csv(tickets, tmp_path):
    experiment = Experiment("one", {"output_dir": str(tmp_path / "out")})
    datasets = experiment.datasets(tmp_path / "tickets.csv")
    experiment.grid(lambda dataset: {"answer": "secret", "accuracy": 1.0}, dataset=datasets)
    assert set(pd.read_csv(tmp_path / "out/runs.csv")) == {"dataset", "accuracy", "seconds"}


def test_only_words_of_many_texts_are_common():
    texts = [f"Good tea {n}, from bo@ex.org on 0123. 好 评" for n in range(10)]
    common = CommonWords([*texts, *["Ann likes good tea, 评 好"] * 50])
    assert all(word in common for word in ["good", "Tea", "good␣tea", "好评"])
    assert not any(word in common for word in ["ann", "bo", "bo@ex.org", "0123", "评好"])
    assert common.mask("tea, ann") == "tea, …" and common.mask("(too rare)") == "(too rare)"


def test_a_published_notebook_writes_nothing_under_figures(tmp_path, monkeypatch):
    (tmp_path / "figures/your_data").mkdir(parents=True)
    (tmp_path / "figures/claims.md").touch()
    monkeypatch.chdir(tmp_path / "figures/your_data")
    experiment = Experiment("your_data", {"path": "tickets.csv"})
    experiment.finish()
    assert list(Path().iterdir()) == []
    assert (tmp_path / "runs/notebook/your_data/provenance.json").exists()


def test_git_ignores_the_private_folder_in_any_repository(tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    (Experiment("one", {"output_dir": str(tmp_path / "out")}).private / "texts.csv").touch()
    status = subprocess.run(["git", "status", "--short"], cwd=tmp_path, capture_output=True)
    assert status.stdout == b""
