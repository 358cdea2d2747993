"""The default number of epochs trains a model on few and short texts, and is quick on many."""

import numpy as np
import pytest
from sklearn.base import clone

from paravec import ClusterDriven, Corpus, ParagraphVector, Word2Vec, load
from paravec.data import load_dataset
from paravec.engine import Trainer
from paravec.evaluation import classify

MODELS = [
    ParagraphVector(),
    ParagraphVector(architecture="dm"),
    Word2Vec(),
    ClusterDriven(),
    ClusterDriven(cluster="pairwise"),
]


@pytest.fixture(scope="module")
def questions():
    """800 texts of eight words, of which about three tell which of twenty classes they are in."""
    random = np.random.default_rng(0)
    labels = np.arange(800) % 20
    texts = [
        [f"c{label}w{random.integers(6)}" for _ in range(3)]
        + [f"w{word}" for word in random.integers(60, size=5)]
        for label in labels
    ]
    return [random.permutation(text).tolist() for text in texts], labels


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_few_short_texts_are_learned_in_training_and_in_inference(model, questions):
    texts, labels = questions
    model = clone(model).fit(texts)
    halves = [(np.arange(400), np.arange(400, 800))]
    for vectors in model.document_vectors_, model.transform(texts):
        assert classify(vectors, labels, halves)["accuracy"] > 90


def test_real_sentences_get_trained_paragraph_vectors():
    sentences = load_dataset("demo_rt", limit=3000)
    vectors = ParagraphVector().fit(sentences).document_vectors_
    assert classify(vectors, sentences, n_folds=2)["accuracy"] > 60


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_corpus_of_the_size_of_imdb_gets_at_most_twenty(model, monkeypatch):
    counts = 1_200_000 // np.arange(1, 40_001)
    tokens = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    offsets = np.linspace(0, len(tokens), 50_001).astype(np.int64)
    corpus = Corpus(tokens, offsets, [f"w{k}" for k in range(len(counts))], counts)
    monkeypatch.setattr(Trainer, "run", lambda *_: 0.0)
    assert 10 <= clone(model).set_params(vector_size=1).fit(corpus).epochs_ <= 20


def test_the_number_is_told_kept_in_a_file_and_used_in_inference(questions, tmp_path):
    texts = questions[0][:200]
    model = ParagraphVector(vector_size=8).fit(texts)
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert model.epochs == loaded.epochs == "auto"
    assert model.epochs_ == loaded.epochs_ == len(model.loss_history_)
    numbered = ParagraphVector(vector_size=8, epochs=model.epochs_).fit(texts)
    np.testing.assert_array_equal(numbered.document_vectors_, model.document_vectors_)
    np.testing.assert_array_equal(numbered.transform(texts), loaded.transform(texts))


def test_a_small_batch_gets_the_epochs_that_suit_all_the_texts(questions):
    texts = questions[0] * 8
    model = Word2Vec(vector_size=8).fit(texts)
    for_all = model.epochs_
    assert model.partial_fit(texts[:5]).epochs_ <= for_all


def test_another_word_for_epochs_is_refused():
    with pytest.raises(ValueError, match="epochs"):
        Word2Vec(epochs="many").fit(["a b"])


def test_a_local_model_keeps_its_long_training_beside_ccd():
    """Long texts give CCD few epochs, and words that learn from their neighbours need more."""
    random = np.random.default_rng(0)
    texts = [[f"w{word}" for word in random.integers(2000, size=500)] for _ in range(40)]

    def epochs(model):
        return model.set_params(vector_size=1, negative=1).fit(texts).epochs_

    both = epochs(ClusterDriven(local="cbow", global_weight=0.5))
    assert both == epochs(Word2Vec()) > epochs(ClusterDriven())
