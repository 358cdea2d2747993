"""`shared_negatives=True`, as a user meets it. tests/engine holds its steps to the reference."""

import numpy as np
import pytest
from sklearn.base import clone

from paravec import ClusterDriven, Corpus, ParagraphVector
from paravec.machine import threads

MODELS = {
    "dbow": ParagraphVector(),
    "dbow with words": ParagraphVector(train_words=True),
    "dm": ParagraphVector(architecture="dm"),
    "cbow and ccd": ClusterDriven(local="cbow"),
    "pcd": ClusterDriven(cluster="pairwise"),
}


def arrays_of(model, texts, **settings):
    model = clone(model).set_params(shared_negatives=True, epochs=2, vector_size=20, **settings)
    return model.fit(texts).arrays_


@pytest.mark.parametrize("name", ["dbow with words", "dm", "cbow and ccd", "pcd"])
def test_the_result_does_not_depend_on_the_machines_speed(name, topics, monkeypatch):
    """A slower machine cuts an epoch into more calls of the kernel."""
    usual = arrays_of(MODELS[name], topics[0])
    monkeypatch.setattr(threads, "FIRST_CHUNK", 1)
    monkeypatch.setattr(threads, "CHUNK_SECONDS", 0)
    slow = arrays_of(MODELS[name], topics[0])
    for matrix in usual.keys() - {"losses"}:
        np.testing.assert_array_equal(slow[matrix], usual[matrix])


@pytest.mark.parametrize(
    "settings",
    [{"window": 1000}, {"negative": 100}, {"learning_rate": 0.2}, {"n_jobs": 2}],
    ids=lambda settings: next(iter(settings)),
)
@pytest.mark.parametrize("name", ["dbow", "dm", "cbow and ccd", "pcd"])
def test_unusual_settings_reach_the_loss_of_the_default(name, settings, topics):
    if "window" in settings:
        settings = settings | {"learning_rate": 0.01}
    texts = [*topics[0], " ".join(topics[0]), ""]
    usual = clone(MODELS[name]).set_params(epochs=10, vector_size=20, **settings)
    shared = clone(usual).set_params(shared_negatives=True)
    with pytest.warns(UserWarning, match="empty"):
        losses = [model.fit(texts).loss_history_[-1] for model in (usual, shared)]
    assert losses[1] < 1.08 * losses[0]


@pytest.mark.parametrize("name", ["dbow", "dm"])
def test_a_new_text_gets_one_vector_alone_or_among_others(name, topics):
    model = clone(MODELS[name]).set_params(shared_negatives=True, epochs=3).fit(topics[0])
    np.testing.assert_array_equal(model.transform(topics[0])[7], model.transform(topics[0][7:8])[0])


@pytest.mark.parametrize("cluster", ["centric", "pairwise"])
def test_the_cosine_measure_says_that_it_shares_nothing(cluster, topics):
    usual = ClusterDriven(cluster=cluster, measure="cosine", epochs=2).fit(topics[0])
    with pytest.warns(UserWarning, match="shared_negatives"):
        shared = clone(usual).set_params(shared_negatives=True).fit(topics[0])
    np.testing.assert_array_equal(shared.document_vectors_, usual.document_vectors_)


def test_a_cosine_term_with_no_weight_does_not_stop_the_sharing(topics):
    shared = ClusterDriven(local="cbow", global_weight=0, epochs=2, shared_negatives=True)
    with_cosine = clone(shared).set_params(measure="cosine").fit(topics[0])
    np.testing.assert_array_equal(
        with_cosine.document_vectors_, shared.fit(topics[0]).document_vectors_
    )


@pytest.mark.parametrize(
    ("name", "texts", "length", "n_jobs"),
    [("dm", 40, 3000, 4), ("cbow and ccd", 60, 2000, 4), ("cbow and ccd", 1, 400_000, 1)],
)
def test_a_few_long_texts_reach_the_loss_of_the_default(name, texts, length, n_jobs):
    words = np.random.default_rng(0).zipf(1.2, (texts, length)) % 5000
    corpus = Corpus.from_texts(words.astype(str).tolist())
    usual = clone(MODELS[name]).set_params(epochs=3, vector_size=16, n_jobs=n_jobs)
    shared = clone(usual).set_params(shared_negatives=True)
    losses = [model.fit(corpus).loss_history_[-1] for model in (usual, shared)]
    assert losses[1] < 1.08 * losses[0]
