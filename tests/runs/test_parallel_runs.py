import json
import os
import signal
import subprocess
import sys
import threading

import joblib
import nbclient
import nbformat
import numpy as np
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from paravec.data import Corpus, load_dataset
from paravec.runs import cache
from paravec.runs.corpus_cache import encode
from paravec.runs.parallel_runs import sweep


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def add(a, b=1):
    """The stamp tells a stored result from a new one."""
    return {"sum": a + b, "stamp": os.urandom(8).hex()}


def test_results_keep_their_order_and_are_computed_once():
    runs = [{"a": a} for a in (3, 1, 2, 1)]
    first = sweep(add, runs, jobs=2, b=10)
    assert [result["sum"] for result in first] == [13, 11, 12, 11]
    assert first[1] == first[3]
    assert sweep(add, runs, jobs=1, b=10) == first


def test_equal_calls_share_a_run_however_they_are_spelt():
    assert sweep(add, [{"a": 2}]) == sweep(add, [{"b": 1}], a=2) == sweep(add, [{"b": 1, "a": 2}])


def test_values_survive_storage():
    def run():
        return {
            "by": {0.5: (np.float32(2), None, [True, "é"])},
            "nan": float("nan"),
            "array": np.eye(2, dtype=np.float32),
            "labels": np.array(["a", "b"], dtype=object),
        }

    for _ in range(2):
        [result] = sweep(run, [{}])
        assert result["by"] == {0.5: (2.0, None, [True, "é"])}
        assert np.isnan(result["nan"]) and result["seconds"] >= 0
        np.testing.assert_array_equal(result["array"], run()["array"], strict=True)
        np.testing.assert_array_equal(result["labels"], run()["labels"], strict=True)


def test_no_damage_gives_a_wrong_result(empty_cache):
    [good] = sweep(add, [{"a": 2}])
    [path] = empty_cache.glob("runs/*.npz")
    stored = cache.read_result(path)
    content = path.read_bytes()
    for i in range(len(content)):
        path.write_bytes(content[:i] + bytes([content[i] ^ 4]) + content[i + 1 :])
        assert cache.read_result(path) in (None, stored)
    path.write_bytes(content[:-30])
    [new] = sweep(add, [{"a": 2}])
    assert new["sum"] == 3 and new["stamp"] != good["stamp"]
    assert sweep(add, [{"a": 2}]) == [new]


def test_an_unhashable_run_is_computed_every_time():
    with pytest.warns(UserWarning, match="not cached: a lock"):
        first, second = sweep(lambda lock: add(1), [{}, {}], lock=threading.Lock())
    assert first["stamp"] != second["stamp"]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: sweep(add, [{"a": 1, "c": 1}]), "unexpected keyword argument 'c'"),
        (lambda: sweep(add, [{"a": 1}], a=2), "both for all runs and for one"),
        (lambda: sweep(add, {"a": [1, 2]}), "list of dicts"),
        (lambda: sweep(add, [{"a": 1}], jobs=0), "jobs must be"),
        (lambda: sweep(lambda: 1, [{}]), "must return a dict"),
        (lambda: sweep(lambda: {"a": object()}, [{}]), "cannot be stored"),
        (lambda: encode(["a text"]), "Corpus.from_texts"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_an_unusable_cache_names_the_cure(empty_cache):
    empty_cache.write_text("a file in the folder's place")
    with pytest.raises(OSError, match="PARAVEC_CACHE"):
        sweep(add, [{"a": 1}])


def test_another_backend_fills_the_same_cache():
    def run(a):
        return {"process": os.getpid(), "a": a}

    runs = [{"a": 1}, {"a": 2}]
    with joblib.parallel_config(backend="loky"):
        remote = sweep(run, runs, jobs=2)
    assert os.getpid() not in [result["process"] for result in remote]
    assert sweep(run, runs) == remote


KILLED = """
import json, os
from paravec.runs.parallel_runs import sweep

def run(a):
    if str(a) == os.path.expandvars("$DIE_AT"):
        os.kill(os.getpid(), 9)
    return {"new": "$" in os.path.expandvars("$DIE_AT"), "known": "x" in {"x", "y", "z"}}

print(json.dumps([r["new"] for r in sweep(run, [{"a": a} for a in range(4)], jobs=1)]))
"""


def test_a_killed_sweep_resumes_in_another_process_and_folder(tmp_path):
    def start(folder, **env):
        command = [sys.executable, "-c", KILLED]
        return subprocess.run(command, env=os.environ | env, cwd=folder, capture_output=True)

    assert start(tmp_path, DIE_AT="2", PYTHONHASHSEED="1").returncode != 0
    resumed = start(tmp_path.parent, PYTHONHASHSEED="2")
    assert json.loads(resumed.stdout) == [False, False, True, True]


def test_edited_cells_in_a_real_kernel(tmp_path):
    define = "def run(x):\n    return {'y': helper(x) + k, 'stamp': os.urandom(8).hex()}"
    ask = "seen.append(sweep(run, [{'x': 1}])[0])"
    cells = [
        "import os\nfrom paravec.runs.parallel_runs import sweep\nseen, k = [], 0",
        *("def helper(x): return x", define, ask),
        *(define, ask),
        *("k = 10", ask),
        *("def helper(x): return 2 * x", ask),
        *(define.replace("+", "-"), ask),
        "print([r['y'] for r in seen], seen[0] == seen[1])",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    # With no kernel folders, the only kernel is this interpreter's.
    kernel = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    nbclient.NotebookClient(notebook, km=kernel).execute(cleanup_kc=True)
    assert notebook.cells[-1].outputs[0].text == "[1, 1, 11, 12, -8] True\n"


@pytest.mark.filterwarnings("ignore:These runs are not cached")
def test_ctrl_c_stops_the_training_threads():
    from paravec import ParagraphVector

    corpus = Corpus.from_texts(["a b c d e f g h"] * 200)
    both_started, stopped = threading.Barrier(2), threading.Semaphore(0)

    def run():
        if both_started.wait() == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            ParagraphVector(epochs=10**6, sample=0).fit(corpus)
        except KeyboardInterrupt:
            stopped.release()
            raise

    with pytest.raises(KeyboardInterrupt):
        sweep(run, [{}] * 6, jobs=2)
    assert stopped.acquire(timeout=120) and stopped.acquire(timeout=120)


def test_encode_joins_datasets_and_follows_every_setting(tmp_path, empty_cache, monkeypatch):
    def dataset(name, text):
        (tmp_path / name).write_text(text)
        return load_dataset(tmp_path / name)

    one, two = dataset("one.txt", "red fish\nblue fish\n"), dataset("two.txt", "old boat\n")
    joined = encode(one, two, min_count=1)
    assert [joined.words[t] for t in joined.tokens] == [
        "red",
        "fish",
        "blue",
        "fish",
        "old",
        "boat",
    ]

    [path] = empty_cache.glob("corpora/private/*.corpus")
    path.write_bytes(path.read_bytes()[:-40])
    assert encode(one, two, min_count=1).fingerprint == joined.fingerprint
    with monkeypatch.context() as patch:
        patch.delattr(Corpus, "from_texts")
        assert encode(one, two, min_count=1).fingerprint == joined.fingerprint

    assert encode(one, min_count=2).words == ["fish"]
    assert len(encode(one, min_count=1, ngrams=2).words) == 5
    assert encode(one, min_count=2, tokenizer=lambda text: [text[-1]]).words == ["h"]
    assert encode(one, min_count=2, tokenizer=lambda text: [text[-2]]).words == ["s"]
    assert encode(dataset("one.txt", "red cod\nblue cod\n"), min_count=2).words == ["cod"]
    one.texts[0] = "blue whale"
    assert encode(one, min_count=2).words == ["blue"]
