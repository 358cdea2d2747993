"""`most_similar` and `similar_texts`."""

import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import cosine_similarity

import paravec
from paravec import SPPMI, ClusterDriven, ParagraphVector, Word2Vec, WordVectors

MODELS = [
    ClusterDriven(vector_size=20, epochs=10),
    ClusterDriven(vector_size=20, epochs=10, pooling="concat"),
    ParagraphVector(vector_size=20, epochs=40, sample=0),
    Word2Vec(vector_size=8, epochs=20, sample=0),
    SPPMI(vector_size=3),
]


def assert_nearest(found, vectors, target, without=()):
    cosines = cosine_similarity(vectors, [target])[:, 0]
    rows = [row for row, _ in found]
    best = np.sort(np.delete(cosines, without))[::-1][: len(found)]
    assert len(set(rows) - set(without)) == len(found) > 0
    assert [cosine for _, cosine in found] == pytest.approx(best, abs=1e-5)
    assert cosines[rows] == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_similar_texts_share_the_topic(model, topics):
    texts, labels = topics
    vectors = model.fit(texts).document_vectors_
    by_row = model.similar_texts(np.int64(50))
    assert_nearest(by_row, vectors, vectors[50], without=[50])
    by_text = model.similar_texts(texts[130], topn=5)
    assert_nearest(by_text, vectors, model.transform([texts[130]])[0])
    assert [labels[row] for row, _ in by_row + by_text] == [1] * 10 + [3] * 5
    assert model.similar_texts(texts[130].split(), topn=5) == by_text
    assert len(model.similar_texts(0, topn=1000)) == len(texts) - 1


@pytest.mark.parametrize("count", [2, 3, 4, 101])
@pytest.mark.parametrize("size", [1, 15, 16, 17, 48, 100])
def test_any_shape_and_layout_gives_the_true_cosines(count, size):
    vectors = np.random.default_rng(0).normal(size=(size, count)).T
    found = WordVectors(map(str, range(count)), vectors).most_similar("1", topn=count)
    assert_nearest([(int(word), cosine) for word, cosine in found], vectors, vectors[1], [1])


def test_ties_keep_their_order_and_a_broken_vector_comes_last():
    words = WordVectors("abcdef", [[1, 0], [np.nan, 0], [0, 0], [2, 0], [4, 0], [1, 0]])
    assert words.most_similar("e", topn=2) == [("a", 1), ("d", 1)]
    assert [word for word, _ in words.most_similar("e")] == list("adfcb")


def test_answers_follow_edits_and_further_training(topics):
    texts, _ = topics
    model = ClusterDriven(vector_size=20, epochs=2).fit(texts[:80])
    words = model.word_vectors_
    words.most_similar("t0w0"), model.similar_texts(0)
    words["t1w1"][:] = 50 * words["t0w0"]
    model.document_vectors_[70] = 50 * model.document_vectors_[0]
    assert words.most_similar("t0w0", topn=1) == [("t1w1", pytest.approx(1))]
    assert model.similar_texts(0, topn=1) == [(70, pytest.approx(1))]
    found = model.partial_fit(texts[80:]).similar_texts(150)
    assert_nearest(found, model.document_vectors_, model.document_vectors_[150], [150])


def test_a_stored_model_gives_the_same_answers(topics, tmp_path):
    texts, _ = topics
    model = ParagraphVector(vector_size=20, epochs=2).fit(texts)
    before = pickle.dumps(model)
    expected = model.similar_texts(texts[0])
    assert pickle.dumps(model) == before
    model.save(tmp_path / "model")
    loaded = paravec.load(tmp_path / "model", mmap=True).set_output(transform="pandas")
    assert loaded.similar_texts(texts[0]) == expected


def test_queries_that_have_no_answer(topics):
    with pytest.raises(NotFittedError):
        SPPMI().similar_texts(0)
    model = SPPMI(vector_size=3).fit(topics[0])
    with pytest.warns(UserWarning, match="unknown words"):
        assert model.similar_texts("nothing known") == []
    for row in (-1, 160, True):
        with pytest.raises(ValueError, match="from 0 to 159"):
            model.similar_texts(row)
    with pytest.raises(TypeError, match="string"):
        model.similar_texts(1.5)
    with pytest.raises(ValueError, match="topn"):
        model.similar_texts(0, topn=0)
