"""However a run reads a file, it is trained again once that file changes, and only then."""

import functools
import os
import socket
import sqlite3
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from pandas import read_csv
from sklearn.datasets import load_svmlight_file

from paravec import Corpus
from paravec.data import load_dataset
from paravec.experiments import Experiment, encode, sweep


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    (tmp_path / "work/parts").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")


def store(number):
    np.save("n.npy", number)
    joblib.dump(number, "n.joblib")
    Path("n.csv").write_text(f"n\n{number}\n")
    Path("n.svm").write_text(f"{number} 1:1\n")
    Path(f"parts/{number}").touch()
    pd.DataFrame({"n": [number]}).to_parquet("n.parquet")
    with closing(sqlite3.connect("n.db")) as database:
        database.execute(f"pragma user_version = {number}")


def file(suffix):
    """A name that stands nowhere whole, so that only watching can find it."""
    return ".".join(["n", suffix])


def on_a_thread():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(np.load, file("npy")).result()


def after_a_scratch_file():
    tempfile.TemporaryFile(dir=Path.cwd()).close()
    return np.load(file("npy"))


@functools.cache
def remembered():
    return np.load(file("npy"))


def from_a_database():
    with closing(sqlite3.connect(file("db"))) as database:
        return database.execute("pragma user_version").fetchone()[0]


WATCHED = {
    "numpy": lambda: np.load(file("npy")),
    "mapped": lambda: np.load(file("npy"), mmap_mode="r"),
    "joblib": lambda: joblib.load(file("joblib")),
    "pandas": lambda: read_csv(file("csv"))["n"][0],
    "path": lambda: Path(file("csv")).read_text().split()[1],
    "scikit-learn": lambda: load_svmlight_file(file("svm"))[1][0],
    "listing": lambda: len(list(Path("parts").glob("*"))),
    "thread": on_a_thread,
    "scratch": after_a_scratch_file,
    "remembered": remembered,
    "from C, by name": lambda read=pq.read_table: read("n.parquet")["n"][0].as_py(),
}
UNWATCHED = {
    "pyarrow": lambda: pq.read_table(file("parquet"))["n"][0].as_py(),
    "sqlite": from_a_database,
    "process": lambda: os.system(f"exit $(tail -1 {file('csv')})") >> 8,
    "existence": lambda: 1 + Path("parts", str(2)).exists(),
    "environment": lambda: os.environ["NUMBER"],
}


def numbers(read):
    """Two runs' numbers, and marks that tell stored results from new ones."""

    def run(seed):
        return {"number": int(read()), "mark": os.urandom(8).hex()}

    results = sweep(run, [{"seed": 0}, {"seed": 1}], jobs=1)
    return [result["number"] for result in results], [result["mark"] for result in results]


@pytest.mark.parametrize("read", WATCHED.values(), ids=WATCHED)
def test_a_run_is_cached_until_its_file_changes(read):
    store(1)
    first = numbers(read)
    assert first[0] == [1, 1] and numbers(read) == first
    store(2)
    assert numbers(read)[0] == [2, 2]


@pytest.mark.parametrize("read", UNWATCHED.values(), ids=UNWATCHED)
def test_a_run_that_cannot_be_watched_is_not_cached(read, monkeypatch):
    for number in (1, 2):
        monkeypatch.setenv("NUMBER", str(number))
        store(number)
        with pytest.warns(UserWarning, match="not cached"):
            assert numbers(read)[0] == [number] * 2


def if_it_opens():
    try:
        return np.load(file("npy"))
    except FileNotFoundError:
        return 0


def test_a_file_that_appears_later_counts():
    assert numbers(if_it_opens) == (absent := numbers(if_it_opens)) and absent[0] == [0, 0]
    store(1)
    assert numbers(if_it_opens)[0] == [1, 1]


def test_a_run_that_asks_a_server_is_never_reused():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()

        def ask():
            socket.create_connection(address).close()
            return 1

        assert numbers(ask) != numbers(ask)


def test_only_the_run_whose_file_changed_is_repeated():
    def run(path):
        return {"text": path.read_text(), "mark": os.urandom(8).hex()}

    runs = [{"path": Path("a.txt")}, {"path": Path("b.txt")}]
    Path("b.txt").write_text("b")
    Path("a.txt").write_text("old")
    _, before = sweep(run, runs, jobs=1)
    Path("a.txt").write_text("new")
    changed, after = sweep(run, runs, jobs=1)
    assert changed["text"] == "new" and after == before


def test_what_a_run_writes_itself_leaves_it_cached_and_recorded(tmp_path, monkeypatch):
    def run(seed):
        corpus = encode(load_dataset("demo_rt", limit=20), min_count=1)
        with tempfile.TemporaryDirectory() as folder:
            pd.DataFrame({"n": [seed]}).to_csv(Path(folder, "scratch"))
            read_csv(next(Path(folder).iterdir()))
        corpus.save("kept.corpus")
        with Path("log.txt").open("a") as log:
            log.write("trained\n")
        return {"texts": len(Corpus.load("kept.corpus"))}

    monkeypatch.setenv("PARAVEC_RECORD", str(tmp_path / "figures"))
    for _ in range(2):
        Experiment("one", {"output_dir": "out", "jobs": 1}).grid(run, seed=[0, 1])
    assert Path("log.txt").read_text().count("trained") == 2
    assert len(list(tmp_path.glob("figures/one/record/*"))) == 2


TOKENISERS = {
    "on each call": "def stop():\n    with open(NAME + '.txt') as f:\n        return f.read()",
    "on import": "with open(NAME + '.txt') as f:\n    STOP = f.read()\ndef stop(): return STOP",
    "once": "import functools\n@functools.cache\ndef stop(): return open(NAME + '.txt').read()",
    "under a lock": (
        "import pathlib, threading\nLOCK = threading.Lock()\n"
        "def stop():\n    with LOCK:\n        return pathlib.Path(NAME + '.txt').read_text()"
    ),
}


@pytest.mark.filterwarnings("ignore:unclosed file")
@pytest.mark.parametrize("how", TOKENISERS)
def test_a_tokeniser_follows_its_stop_words(how, monkeypatch):
    def run(dataset, seed):
        words = encode(load_dataset(dataset), min_count=1).words
        return {"words": " ".join(sorted(words)), "mark": os.urandom(8).hex()}

    def grid():
        monkeypatch.delitem(sys.modules, "mine", raising=False)  # as in a new kernel
        experiment = Experiment("one", {"output_dir": "out", "jobs": 1})
        datasets = experiment.datasets({"path": "texts.txt", "tokenizer": "mine:cut"})
        return experiment.grid(run, dataset=datasets, seed=[0, 1]).frame

    cut = "def cut(text): return [word for word in text.split() if word != stop()]"
    Path("mine.py").write_text(f"NAME = 'stop'\n{TOKENISERS[how]}\n{cut}\n")
    monkeypatch.syspath_prepend(Path.cwd())
    Path("texts.txt").write_text("red fish\nblue fish\n")
    Path("stop.txt").write_text("fish")
    first = grid()
    assert set(first["words"]) == {"blue red"}
    assert grid()["mark"].equals(first["mark"]) == (how != "under a lock")
    Path("stop.txt").write_text("red")
    assert set(grid()["words"]) == {"blue fish"}
