import functools
import importlib
import re
import sys
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from paravec import Word2Vec
from paravec.data import Corpus, Dataset
from paravec.runs.hashing import Unhashable, content_hash


def cell(source, filename="cell"):
    namespace = {"__name__": "__main__"}
    exec(compile(source, filename, "exec"), namespace)
    return namespace["run"]


# Each is a notebook in which @ stands for the place that the reader edits.
EDITS = {
    "body": "def run(x): return x + @",
    "default": "def run(x=@): return x",
    "keyword default": "def run(*, x=@): return x",
    "keyword in a call": "def run(): return dict(k@=0)",
    "global": "k = @\ndef run(): return k",
    "global in a nested function": "k = @\ndef run(): return lambda: [k for _ in 'a']",
    "array": "import numpy as np\na = np.zeros(5000)\na[2500] = @\ndef run(): return a",
    "helper": "def a(): return @\ndef b(): return a()\ndef run(): return b()",
    "mutual recursion": "def a(n): return run(n - @)\ndef run(n): return a(n)",
    "closure": "def make(k): return lambda: k\nrun = make(@)",
    "attribute": "def run(): return run.k\nrun.k = @",
    "partial": "import functools\nrun = functools.partial(lambda k: k, k=@)",
    "memoised helper": "import functools\nh = functools.cache(lambda: @)\ndef run(): return h()",
    "wrapper named like a library function": (
        "import functools, json\nrun = functools.wraps(json.dumps)(lambda: @)"
    ),
    "method": "class A:\n def f(self): return @\nrun = A().f",
    "base class": "class A:\n k = @\nclass B(A): pass\nrun = B()",
    "property": "class A:\n k = property(lambda self: @)\nrun = A()",
    "static method": "class A:\n f = staticmethod(lambda: @)\nrun = A",
    "dataclass": "import dataclasses as d\nclass A:\n k: int = @\nrun = d.dataclass(A)()",
    "named tuple": "import typing\nclass A(typing.NamedTuple):\n k: int\nrun = A(@)",
    "tokeniser's pattern": "import re\np = re.compile('a{@}')\ndef run(t): return p.findall(t)",
    "own estimator": (
        "from sklearn.base import BaseEstimator, TransformerMixin\n"
        "class A(TransformerMixin, BaseEstimator):\n def transform(self, X): return X * @\n"
        "run = A()"
    ),
}


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_an_edit_changes_the_hash_and_a_rerun_does_not(source):
    one, again, two = (content_hash(cell(source.replace("@", k))) for k in "112")
    assert one == again != two


def test_comments_docstrings_places_and_unused_globals_do_not_count():
    plain = cell('def run(x):\n "Old."\n return x + 1')
    moved = cell('k = 3\n\ndef run(x: int):\n "New."\n # why\n return x + 1', "elsewhere")
    assert content_hash(plain) == content_hash(moved)


def test_the_readers_own_module_counts_by_content(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    hashes = set()
    for body in ("1", "20"):
        (tmp_path / "my_helpers.py").write_text(f"def f(): return {body}")
        importlib.invalidate_caches()
        hashes.add(content_hash(cell("import my_helpers\ndef run(): return my_helpers.f()")))
        del sys.modules["my_helpers"]
    assert len(hashes) == 2


def different_values():
    X, y = [[0.0], [1.0]], [0, 1]
    return [
        *(None, True, 1, 1.0, "1", b"1", [1], (1,), {1}, {1: 1}, [[1], 2], [1, [2]], [], ()),
        *(np.arange(4), np.arange(4).reshape(2, 2), np.arange(4).reshape(2, 2).T, np.arange(4.0)),
        *(np.array(["a"], object), np.array(["b"], object), np.float32(1), np.zeros((0, 2))),
        *(pd.Series(["a"]), pd.Series(["a"], [1]), pd.DataFrame({"a": y}), pd.DataFrame({"b": y})),
        *(scipy.sparse.csr_array(X), scipy.sparse.csr_array(X) * 2),
        *(str.split, str.lower, np.abs, np.sqrt, re.compile("a").findall, re.compile("b").findall),
        *(LogisticRegression(), LogisticRegression(C=2), LogisticRegression().fit(X, y)),
        *(make_pipeline(FunctionTransformer(f)) for f in (lambda x: x, lambda x: -x)),
        *(Corpus.from_texts([text], min_count=1) for text in ("a b", "b a", "a c")),
        Corpus.from_texts(["a b"], min_count=1, tokenizer=str.split),
        functools.partial(max, 0),
    ]


def test_different_values_differ_and_equal_values_agree():
    hashes = [content_hash(value) for value in different_values()]
    assert len(set(hashes)) == len(hashes)
    assert hashes == [content_hash(value) for value in different_values()]


@pytest.mark.parametrize("container", [list, tuple, pd.Series, np.array])
def test_a_dataset_counts_by_the_texts_that_the_reader_put_in(container):
    dataset = Dataset("name", "title", "source", "user", "fingerprint", ["A b"])
    one, two = (replace(dataset, texts=container([text])) for text in ("a b", "b"))
    assert content_hash(one) != content_hash(two)


def test_what_cannot_change_a_result_does_not_count():
    assert content_hash(LogisticRegression(verbose=1)) == content_hash(LogisticRegression())
    assert content_hash(np.float64(0.1)) == content_hash(0.1)
    assert content_hash(np.arange(6)[::2]) == content_hash(np.array([0, 2, 4]))


@pytest.mark.parametrize(
    "value",
    [
        threading.Lock(),
        (x for x in "a"),
        cell("def run(): return globals()['k']"),
        cell("import subprocess\ndef run(): return subprocess.run('ls')"),
        cell("def run():\n import my_helpers"),
    ],
)
def test_what_could_change_unseen_is_refused(value):
    with pytest.raises(Unhashable):
        content_hash(value)


def test_a_model_with_no_seed_is_never_cached():
    with pytest.raises(Unhashable, match="set a seed"):
        content_hash(Word2Vec(random_state=None))
