"""Calls that users of gensim, scikit-learn and pandas try first."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn import config_context
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from paravec import SIF, SPPMI, Centre, Corpus, SparseCodes, SplitSigns, WordVectors
from paravec.data import Dataset
from paravec.evaluation import analogies, similarity
from paravec.runs.corpus_cache import encode
from paravec.runs.parallel_runs import sweep
from paravec.storage.run_inputs import noting

WORDS = WordVectors("abcdefgh", np.random.default_rng(0).normal(size=(8, 4)))


@pytest.mark.parametrize(
    "positive, negative",
    [
        ("a", None),
        (["a", "b"], None),
        (["a", "b"], ["c"]),
        (None, "c"),
        (WORDS["a"], None),
        ([WORDS["a"] - WORDS["b"], "c"], None),
        ([("a", 2.0), "b"], [("c", -0.5)]),
    ],
)
def test_most_similar_answers_as_gensim_does(positive, negative):
    oracle = KeyedVectors(4)
    oracle.add_vectors(WORDS.words, WORDS.vectors)
    expected = dict(oracle.most_similar(positive, negative, topn=4))
    for found in (
        WORDS.most_similar(positive, 4, negative=negative),
        WORDS.most_similar(positive=positive, negative=negative, topn=4),
    ):
        assert list(dict(found)) == list(expected)
        assert dict(found) == pytest.approx(expected, abs=1e-6)


def test_similarity_and_queries_that_make_no_sense():
    words = WordVectors(["a", "b", "zero"], [[3, 4], [2, 0], [0, 0]])
    assert words.similarity("a", "b") == words.similarity("a", [5, 0]) == pytest.approx(0.6)
    assert words.similarity("a", "zero") == 0
    assert words[["b", "a"]].tolist() == [[2, 0], [3, 4]]
    assert words.most_similar(word="zero") == [("a", 0), ("b", 0)]
    for query, complaint in [([], "Give a word"), (np.ones(3), "2 numbers"), ([1, np.nan], "nan")]:
        with pytest.raises(ValueError, match=complaint):
            words.most_similar(query)


@pytest.mark.parametrize(
    "rows",
    [
        [("good film", "pos"), ("bad film", "neg")] * 5,
        [(1, "a good film"), (0, "a bad film")],
        (["a good film", "a bad film", "a dull film"], ["pos", "neg", "neg"]),
        [("很好看", "pos"), ("不好看", "neg")],
        [(["good", "film"], [0]), (["bad", "film"], [1])],  # gensim's TaggedDocument
        np.array([["7", "a good film", "pos"], ["8", "a bad film", "neg"]]),
    ],
)
def test_rows_of_texts_and_labels_are_refused(rows):
    fitted = SPPMI(min_count=1).fit(["good film pos", "bad film neg"])
    for call in (SPPMI(min_count=1).fit, fitted.transform, SIF(WORDS).fit):
        with pytest.raises(ValueError, match="the texts alone"):
            call(iter(rows))


@pytest.mark.parametrize(
    "tokens",
    [
        [("a", "b"), ("c", "d")],
        [["new york", "big"], ["los angeles", "far"]],
        [("a b", "c")] * 3,
        [["中华人民共和国", "成立"], ["北京大学", "学生"]] * 5,
    ],
)
def test_short_token_lists_are_not_taken_for_rows(tokens):
    corpus = Corpus.from_texts(tokens, min_count=1)
    assert [corpus.words[token] for token in corpus.tokens] == np.ravel(tokens).tolist()


def test_a_corpus_is_cross_validated_as_its_texts_are(topics):
    texts, labels = topics
    pipeline = make_pipeline(SPPMI(vector_size=2, min_count=5), LogisticRegression())
    corpus = Corpus.from_texts(texts, min_count=1)
    scores = [
        cross_val_score(pipeline, X, labels, cv=2, scoring="neg_log_loss") for X in (corpus, texts)
    ]
    np.testing.assert_array_equal(*scores)
    with pytest.raises(TypeError, match="Pass the texts"):
        CountVectorizer().fit(corpus)


@pytest.mark.parametrize("rows", [slice(1, None), [2, 0], np.array([True, False, True])])
def test_part_of_a_corpus_is_the_corpus_of_those_texts(rows):
    texts, options = np.array(["a b a", "", "c c b"]), {"min_count": 1, "ngrams": 2}
    part = Corpus.from_texts(texts, **options)[rows]
    assert part.fingerprint == Corpus.from_texts(texts[rows], **options).fingerprint


@pytest.mark.parametrize("loaded", [False, True])
def test_a_corpus_outlives_its_file(loaded, tmp_path):
    corpus = Corpus.from_texts(["a b a"], min_count=1, save_to=tmp_path / "corpus")
    if loaded:
        corpus = Corpus.load(tmp_path / "corpus")
    with (tmp_path / "corpus").open("r+b") as file:
        file.write(b"\xff" * 4096)
    assert corpus.tokens.tolist() == [0, 1, 0]


def test_a_corpus_too_large_for_memory_is_refused_with_the_cure(tmp_path, monkeypatch):
    Corpus.from_texts(["a b a"], min_count=1).save(tmp_path / "corpus")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    with pytest.raises(MemoryError, match="mmap=True"):
        Corpus.load(tmp_path / "corpus")
    assert Corpus.load(tmp_path / "corpus", mmap=True).tokens.tolist() == [0, 1, 0]


def test_word_vectors_under_pandas_output_become_a_frame_indexed_by_word():
    frame = (
        make_pipeline(Centre(), SplitSigns()).set_output(transform="pandas").fit_transform(WORDS)
    )
    plain = make_pipeline(Centre(), SplitSigns()).fit_transform(WORDS)
    assert (list(frame.index), frame.columns[0]) == (WORDS.words, "x0_positive")
    np.testing.assert_allclose(frame, plain.vectors)
    with config_context(transform_output="pandas"):
        assert isinstance(Centre().fit_transform(WORDS).loc["a"], pd.Series)


@pytest.mark.parametrize("state", [None, np.random.RandomState(0)])
def test_sparse_codes_take_any_random_state(state, tmp_path):
    codes = SparseCodes(random_state=state).fit(WORDS.vectors)
    codes.save(tmp_path / "codes")
    expected = codes.transform(WORDS.vectors)
    assert expected.any()
    loaded = SparseCodes.load(tmp_path / "codes")
    np.testing.assert_array_equal(loaded.transform(WORDS.vectors), expected)


def test_a_dataset_stands_for_its_texts(topics):
    data = Dataset("topics", "Topics", "planted", "user", "", topics[0])
    model = SPPMI(vector_size=4).fit(data)
    np.testing.assert_array_equal(
        model.transform(data), SPPMI(vector_size=4).fit_transform(data.texts)
    )


def test_a_datasets_tokenizer_serves_a_model_that_has_none():
    data = Dataset("mine", "Mine", "planted", "user", "", ["aab", "cd", "eb"], tokenizer=list)
    assert SPPMI(min_count=1, tokenizer=str.split).fit(data).vocabulary_.keys() == {*data.texts}
    for model in (SPPMI(min_count=1), SIF(WORDS)):
        expected = model.fit_transform([list(text) for text in data.texts])
        np.testing.assert_allclose(model.fit(data).transform(data.texts), expected, atol=1e-6)


def read_vectors(path):
    return {"size": len(WordVectors.load_word2vec_format(path))}


def read_questions(path):
    return {"size": len(analogies(WORDS, path).covered)}


def read_pairs(path):
    return {"size": len(similarity(WORDS, path).covered)}


def read_corpus(path):
    return {"size": len(Corpus.load(path))}


@pytest.mark.parametrize(
    "run, line",
    [
        (read_vectors, "w{} 1 2\n"),
        (read_questions, "a b c w{}\n"),
        (read_pairs, "a b {}\n"),
        (read_corpus, "a text {}"),
    ],
)
def test_a_cached_run_notices_that_its_file_has_changed(run, line, tmp_path):
    path = tmp_path / "file"
    for size in (2, 3):
        lines = [line.format(n) for n in range(size)]
        if run is read_corpus:
            Corpus.from_texts(lines, min_count=1).save(path)
        else:
            path.write_text("".join(lines))
        assert sweep(run, [{"path": str(path)}], jobs=1)[0]["size"] == size


def test_a_corpus_in_the_cache_is_no_input_of_a_run(topics):
    data = Dataset("topics", "Topics", "planted", "user", "0" * 64, topics[0])
    inputs = []
    with noting(inputs.append):
        assert encode(data).fingerprint == encode(data).fingerprint
    assert inputs == []


def test_importing_the_models_loads_no_catalogue():
    code = "import sys; from paravec import SIF, SPPMI; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = ("gensim", "paravec.data.datasets")
    assert [name for name in loaded if name.startswith(heavy)] == []
