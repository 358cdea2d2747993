"""Every model finds planted structure, and penalties and pooling do what they say."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from paravec import ClusterDriven, Corpus, ParagraphVector, Positivize, Word2Vec, WordVectors
from paravec.rivals.pdc_hdc import HDC, PDC

MODELS = [
    ParagraphVector(),
    ParagraphVector(train_words=True),
    ParagraphVector(architecture="dm"),
    Word2Vec(),
    Word2Vec(architecture="skipgram"),
    ClusterDriven(),
    ClusterDriven(measure="squared", pooling="paragraph", epochs=40),
    ClusterDriven(measure="cosine", pooling="paragraph"),
    ClusterDriven(cluster="pairwise"),
    ClusterDriven(cluster="pairwise", measure="logistic", local="cbow"),
    ClusterDriven(local="skipgram", pooling="concat"),
    ClusterDriven(ngrams=2),
    PDC(),
    HDC(),
]


def small(model, **settings):
    quick = {"epochs": 10} if model.epochs == "auto" else {}
    return clone(model).set_params(**quick | {"vector_size": 12, "sample": 0} | settings)


def neighbour_accuracy(vectors, labels):
    return cross_val_score(KNeighborsClassifier(1, metric="cosine"), vectors, labels, cv=2).mean()


def negative_mass(matrix):
    return np.maximum(-matrix, 0).sum() / np.abs(matrix).sum()


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_planted_topics_are_recovered(model, n_jobs, topics):
    texts, labels = topics
    model = small(model, n_jobs=n_jobs).fit(texts[::2])
    assert model.loss_history_[-1] < model.loss_history_[0]
    assert neighbour_accuracy(model.document_vectors_, labels[::2]) > 0.9
    assert neighbour_accuracy(model.transform(texts[1::2]), labels[1::2]) > 0.9
    if hasattr(model, "word_vectors_"):
        assert all("t2w" in word for word, _ in model.word_vectors_.most_similar("t2w0", 5))


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(
    ("name", "matrix"),
    [
        ("words", lambda model: model.word_vectors_.vectors),
        ("contexts", lambda model: model.context_vectors_),
        ("documents", lambda model: model.document_vectors_),
    ],
)
def test_a_penalty_empties_its_matrix_of_negative_mass(name, matrix, penalty, topics):
    model = small(ParagraphVector(train_words=True))
    plain = negative_mass(matrix(model.fit(topics[0])))
    model.set_params(penalty=penalty, penalty_strength=1, penalize=(name,)).fit(topics[0])
    assert negative_mass(matrix(model)) < plain / 4


def test_a_penalty_on_nothing_that_is_trained_warns(topics):
    with pytest.warns(UserWarning, match="trains contexts and documents"):
        small(ParagraphVector(penalty="l1", penalize=["words"])).fit(topics[0])


def test_the_ends_of_lambda_are_the_two_models_alone(topics):
    def words(model):
        return small(model).fit(topics[0]).word_vectors_.vectors

    local, both = ClusterDriven(local="cbow", global_weight=0), ClusterDriven(local="cbow")
    np.testing.assert_array_equal(words(local), words(Word2Vec()))
    np.testing.assert_array_equal(words(both), words(clone(both).set_params(global_weight=0.6)))
    np.testing.assert_array_equal(words(both.set_params(global_weight=1)), words(ClusterDriven()))


def test_changing_the_pooling_needs_no_new_fit(topics):
    texts = topics[0]
    model = small(ClusterDriven()).fit(texts)
    words, average = model.word_vectors_, model.document_vectors_
    by_hand = np.mean([words[word] for word in texts[0].split()], axis=0)
    np.testing.assert_allclose(average[0], by_hand, atol=1e-6)
    paragraph = model.set_params(pooling="paragraph").document_vectors_
    concat = model.set_params(pooling="concat").document_vectors_
    np.testing.assert_array_equal(concat, np.hstack([average, paragraph]))
    np.testing.assert_array_equal(concat, model.transform(texts))
    assert model.word_vectors_.vectors is words.vectors
    assert not np.array_equal(model.centroids_, paragraph)


def test_a_corpus_gives_the_same_bits_as_its_texts(topics):
    model = small(ParagraphVector(min_count=90))
    from_texts = model.fit(topics[0]).document_vectors_
    from_corpus = model.fit(Corpus.from_texts(topics[0], min_count=1)).document_vectors_
    np.testing.assert_array_equal(from_texts, from_corpus)


def test_positivize_takes_matrices_and_word_vectors():
    assert Positivize().fit_transform([[-1.0, 2.0]]).tolist() == [[0, 2]]
    assert Positivize().transform(WordVectors(["a"], [[-1, 2]]))["a"].tolist() == [0, 2]


def test_projection_leaves_no_negative_entry_and_its_pull_adds_zeros(topics):
    zeros = []
    for strength in (0, 0.05):
        model = ParagraphVector(penalty="project", penalty_strength=strength, penalize="documents")
        model = small(model).fit(topics[0])
        assert model.document_vectors_.min() == model.transform(topics[0][:9]).min() == 0
        assert model.context_vectors_.min() < 0
        zeros.append(np.mean(model.document_vectors_ == 0))
    assert zeros[0] < zeros[1] < 1


def test_projection_covers_rows_that_subsampling_never_reached(topics):
    model = small(ParagraphVector(penalty="project", penalty_strength=0, penalize="documents"))
    assert model.set_params(sample=1e-9, epochs=1).fit(topics[0]).document_vectors_.min() == 0


def test_projecting_both_sides_of_a_dot_product_warns(topics):
    with pytest.warns(UserWarning, match="both sides"):
        small(ParagraphVector(penalty="project")).fit(topics[0])


def test_the_mean_penalty_centres_and_spares_empty_and_inferred_texts(topics):
    texts = [*topics[0], ""]
    with pytest.warns(UserWarning, match="empty"):
        plain, centred = (
            small(ParagraphVector(penalty=penalty, penalty_strength=100)).fit(texts)
            for penalty in (None, "mean")
        )
    means = [np.linalg.norm(model.document_vectors_.mean(axis=0)) for model in (plain, centred)]
    assert means[1] < means[0] / 10
    assert not centred.document_vectors_[-1].any()
    np.testing.assert_array_equal(centred.transform(texts[:1]), centred.transform(texts[:9])[:1])


def test_pdc_divides_its_gradient_as_its_authors_do(topics):
    usual, divided, whole = (
        PDC(epochs=2, **given).fit(topics[0]).context_vectors_
        for given in ({}, {"divide_gradient": True}, {"divide_gradient": False})
    )
    np.testing.assert_array_equal(usual, divided)
    assert not np.array_equal(usual, whole)
