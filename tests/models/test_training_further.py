"""Going on from trained vectors: `init` and `partial_fit`."""

import copy
import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from paravec import ClusterDriven, Corpus, ParagraphVector, Word2Vec, WordVectors, load
from paravec.data import load_dataset
from paravec.rivals.pdc_hdc import PDC
from paravec.storage.run_inputs import noting

SMALL = {"vector_size": 12, "epochs": 4, "sample": 0}
MORE = ["t0w1 t0w2 fresh t0w3 fresh"] * 30 + ["t1w1 rare t1w2"]


@pytest.mark.parametrize("kind", [Word2Vec, ClusterDriven])
def test_init_starts_the_words_that_it_has_and_no_others(kind, topics, tmp_path):
    given = WordVectors(["absent", "t0w1", "t2w2"], np.arange(36).reshape(3, 12) / 36)
    given.save_word2vec_format(tmp_path / "words.txt")
    still = SMALL | {"learning_rate": 1e-12}
    expected = kind(**still).fit(topics[0]).word_vectors_
    expected["t0w1"][:], expected["t2w2"][:] = given.vectors[1:]
    for init in given, tmp_path / "words.txt":
        kind(init=init, **still).fit(topics[0]).save(tmp_path / "model")
        model = load(tmp_path / "model")
        assert model.n_init_words_ == 2
        np.testing.assert_allclose(model.word_vectors_.vectors, expected.vectors, atol=1e-7)
    read = []
    with noting(read.append):
        load(tmp_path / "model").fit(topics[0])
    assert {"file": str(tmp_path / "model")} in read


@pytest.mark.parametrize(
    ("model", "cure"),
    [
        (Word2Vec(init=WordVectors(["t0w1"], np.ones((1, 5)))), "vector_size=5"),
        (Word2Vec(init=WordVectors(["T0W1"], np.ones((1, 100)))), "none of"),
        (Word2Vec(init=WordVectors(["t0w1"], np.full((1, 100), np.nan))), "finite"),
        (Word2Vec(init=np.ones((5, 100))), "WordVectors"),
        (ParagraphVector(init=WordVectors(["t0w1"], np.ones((1, 100)))), "train_words=True"),
    ],
)
def test_an_init_that_cannot_serve_is_refused(model, cure, topics):
    with pytest.raises((ValueError, TypeError), match=cure):
        model.fit(topics[0])


@pytest.mark.parametrize(
    "model",
    [
        Word2Vec(),
        PDC(),
        ParagraphVector(architecture="dm"),
        ClusterDriven(pooling="concat"),
        ClusterDriven(cluster="pairwise", ngrams=2),
    ],
)
def test_partial_fit_adds_rows_after_the_old_ones(model, topics, tmp_path):
    model = clone(model).set_params(**SMALL).partial_fit(topics[0])
    before = pickle.loads(pickle.dumps(model))
    before.save(tmp_path / "model")
    loaded = load(tmp_path / "model", mmap=True).partial_fit(iter(MORE))
    model.partial_fit(MORE).save(tmp_path / "grown")

    assert list(model.vocabulary_)[: len(before.vocabulary_)] == list(before.vocabulary_)
    assert "fresh" in model.vocabulary_ and "rare" not in model.vocabulary_
    assert len(model.loss_history_) == 8 and len(model.document_vectors_) == 160 + len(MORE)
    np.testing.assert_array_equal(model.document_vectors_, model.transform(topics[0] + MORE))
    assert model.word_vectors_.most_similar("fresh")[0][0].startswith(("t0", "fresh"))
    grown = load(tmp_path / "grown")
    np.testing.assert_array_equal(grown.document_vectors_, model.document_vectors_)
    for other in loaded, grown:
        np.testing.assert_array_equal(other.transform(MORE[-2:]), model.transform(MORE[-2:]))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (ParagraphVector(epochs=20), "document_vectors_"),
        (Word2Vec(epochs=20), "document_vectors_"),
        (ClusterDriven(epochs=20), "document_vectors_"),
        (ClusterDriven(epochs=20), "centroids_"),
    ],
)
def test_a_classifier_of_the_old_rows_works_on_the_new(model, name):
    reviews = load_dataset("demo_imdb", limit=1500)
    order = np.random.default_rng(0).permutation(1500)
    texts, labels = np.array(reviews.texts, object)[order], reviews.labels[order]
    rows = getattr(clone(model).fit(texts[:750]).partial_fit(texts[750:]), name)
    classifier = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    assert classifier.fit(rows[:750], labels[:750]).score(rows[750:], labels[750:]) > 0.72


@pytest.mark.parametrize("kind", [Word2Vec, ParagraphVector, ClusterDriven])
@pytest.mark.parametrize("storing", ["file", "pickle"])
def test_a_stored_model_that_trains_further_gives_no_stale_rows(kind, storing, topics, tmp_path):
    model = kind(**SMALL).fit(topics[0])
    model.save(tmp_path / "model")
    stored = load(tmp_path / "model") if storing == "file" else pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(stored.document_vectors_, model.document_vectors_)
    stored.partial_fit(MORE).save(tmp_path / "grown")
    for grown in stored, load(tmp_path / "grown"):
        assert grown.transform(MORE).shape[1] == len(grown.get_feature_names_out())
        with pytest.raises(AttributeError, match="transform"):
            _ = grown.document_vectors_


@pytest.mark.parametrize("kind", [Word2Vec, ParagraphVector, ClusterDriven])
def test_a_copy_keeps_the_texts_and_a_pickle_does_not(kind, topics):
    corpus = Corpus.from_texts(topics[0])
    model = kind(**SMALL).fit(corpus)
    assert corpus.tokens[:40].tobytes() not in pickle.dumps(model)
    assert len(copy.deepcopy(model).partial_fit(MORE).document_vectors_) == 160 + len(MORE)
    assert len(model.document_vectors_) == 160


@pytest.mark.parametrize("kind", [Word2Vec, ClusterDriven, PDC])
def test_a_word_that_comes_later_starts_from_init(kind, topics, tmp_path):
    given = WordVectors(["t0w1", "fresh"], np.arange(24).reshape(2, 12) / 24)
    model = kind(init=given, **SMALL).fit(topics[0])
    trained = model.word_vectors_["t0w1"]
    model.set_params(learning_rate=1e-12).save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    with pytest.raises(ValueError, match="set_params"):
        loaded.partial_fit(MORE)
    for grown in model, loaded.set_params(init=given):
        grown.partial_fit(MORE)
        np.testing.assert_allclose(grown.word_vectors_["fresh"], given["fresh"], atol=1e-7)
        np.testing.assert_allclose(grown.word_vectors_["t0w1"], trained, atol=1e-7)
        assert grown.n_init_words_ == 2


def test_partial_fit_goes_on_from_the_old_vectors_and_adds_up_counts(topics):
    model = Word2Vec(**SMALL).fit(topics[0])
    words, contexts = model.word_vectors_.vectors, model.context_vectors_
    model.set_params(learning_rate=1e-12).partial_fit(Corpus.from_texts(MORE, min_count=1))
    np.testing.assert_allclose(model.word_vectors_.vectors[:-2], words, atol=1e-7)
    np.testing.assert_allclose(model.context_vectors_[:-2], contexts, atol=1e-7)
    whole = Corpus.from_texts(topics[0] + MORE, min_count=1)
    counts = dict(zip(model.vocabulary_, model.arrays_["counts"], strict=True))
    assert counts == dict(zip(whole.words, whole.counts, strict=True))


@pytest.mark.parametrize("change", [{"vector_size": 13}, {"learning_rate": 1000}])
def test_a_partial_fit_that_fails_leaves_the_model_as_it_was(change, topics):
    model = ClusterDriven(**SMALL).fit(topics[0])
    expected, settings = clone(model).fit(topics[0]), model.get_params()
    with pytest.raises(ValueError, match=[*change][0]):
        model.set_params(**change).partial_fit(MORE)
    model.set_params(**settings)
    assert model.vocabulary_ == expected.vocabulary_
    np.testing.assert_array_equal(model.document_vectors_, expected.document_vectors_)


def test_partial_fit_refuses_another_tokenisation_and_a_wrong_min_count():
    texts = ["Good film. Bad film."] * 5
    model = Word2Vec(tokenizer=str.split, min_count=1).fit(texts)
    with pytest.raises(ValueError, match="another tokenizer"):
        model.partial_fit(Corpus.from_texts(texts, min_count=1))
    with pytest.raises(ValueError, match="min_count"):
        model.set_params(min_count=2.5).partial_fit(texts)
