"""The transformers that change vectors after training."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from paravec import (
    SIF,
    AllButTheTop,
    Centre,
    ClusterDriven,
    Corpus,
    NormalizeVariance,
    Positivize,
    Shift,
    SparseCodes,
    SplitSigns,
    WordVectors,
)

ALL = [
    Positivize(), Shift(), SplitSigns(), Centre(), AllButTheTop(), NormalizeVariance(),
    SparseCodes(), SparseCodes(orthogonal=True),
]  # fmt: skip
WORDS = WordVectors(["the", "cat", "dog"], [[1, 1, 0], [0, 2, 1], [3, 0, 1]])


@pytest.fixture(scope="module")
def cloud():
    """Off centre, with a spread that falls from one hidden axis to the next."""
    random = np.random.default_rng(0)
    rotation = np.linalg.qr(random.standard_normal((12, 12)))[0]
    return random.standard_normal((2000, 12)) / np.arange(1, 13) @ rotation + random.random(12)


def spreads(matrix):
    return np.linalg.svd(matrix - matrix.mean(axis=0), compute_uv=False)


@pytest.mark.parametrize("transformer", ALL, ids=repr)
def test_scikit_learns_checks(transformer):
    check_estimator(transformer, on_skip=None)


@pytest.mark.parametrize("transformer", ALL, ids=repr)
def test_word_vectors_come_back_as_word_vectors(transformer, cloud):
    words = WordVectors(map(str, range(100)), cloud[:100])
    fitted = clone(transformer).fit(words)
    changed = fitted.transform(words)
    assert changed.words == words.words
    np.testing.assert_array_equal(changed.vectors, fitted.transform(words.vectors))
    assert len(fitted.get_feature_names_out()) == changed.vectors.shape[1]


def test_the_controls_lose_nothing(cloud):
    shift, halves = Shift().fit(cloud), SplitSigns().fit_transform(cloud)
    np.testing.assert_allclose(shift.transform(cloud) + cloud.min(axis=0), cloud, atol=1e-12)
    np.testing.assert_array_equal(halves[:, :12] - halves[:, 12:], cloud)
    assert halves.min() == shift.transform(cloud - 1).min() == 0


def test_each_centring_changes_only_the_leading_spreads(cloud):
    before = spreads(cloud)
    for transformer, expected in [
        (Centre(), before),
        (AllButTheTop(n_components=2), [*before[2:], 0, 0]),
        (NormalizeVariance(n_components=2), [before[2], before[2], *before[2:]]),
    ]:
        changed = transformer.fit_transform(cloud)
        np.testing.assert_allclose(changed.mean(axis=0), 0, atol=1e-12)
        np.testing.assert_allclose(spreads(changed), expected, atol=1e-8)


@pytest.mark.parametrize("zeros", [0.2, 0.42, 0.7])
def test_every_column_of_unseen_codes_has_its_share_of_zeros(cloud, zeros):
    codes = SparseCodes(zeros=zeros).fit(cloud[:1000]).transform(cloud[1000:])
    assert codes.shape == (1000, 12) and codes.min() == 0
    np.testing.assert_allclose((codes == 0).mean(axis=0), zeros, atol=0.08)


def test_codes_lose_less_of_unseen_vectors_than_a_rotation_or_clipping(cloud):
    def lost(*steps):
        rebuild = make_pipeline(*steps, LinearRegression()).fit(cloud[:1000], cloud[:1000])
        return np.square(rebuild.predict(cloud[1000:]) - cloud[1000:]).mean()

    codes = lost(SparseCodes(decay=0))
    assert codes < 0.7 * lost(SparseCodes(decay=0, orthogonal=True))
    assert codes < 0.7 * lost(Centre(), Positivize())


def test_decay_protects_the_first_of_ordered_columns():
    white = np.random.default_rng(0).standard_normal((2000, 12))
    codes = SparseCodes(decay=1, ordered=True).fit_transform(white)
    first, last = (LinearRegression().fit(codes, y).score(codes, y) for y in white.T[[0, -1]])
    assert first > 0.97 and last < 0.8


@pytest.mark.parametrize("matrix", [np.zeros((5, 3)), np.ones((1, 4)), np.eye(3, 8)])
def test_degenerate_input_gives_finite_vectors(matrix):
    for transformer in ALL:
        assert np.isfinite(clone(transformer).fit_transform(matrix)).all()


def test_codes_feed_naive_bayes_on_unseen_texts(topics):
    texts, labels = topics
    model = ClusterDriven(vector_size=8, sample=0)
    pipeline = make_pipeline(model, SparseCodes(), MultinomialNB()).fit(texts[::3], labels[::3])
    assert pipeline.score(texts[1::3], labels[1::3]) > 0.9


def test_sif_follows_its_definition_on_seen_and_unseen_texts():
    texts = ["the the cat", "the dog", "the cat dog"]
    weighted = 0.1 / (0.1 + np.array([[4], [2], [2]]) / 8) * WORDS.vectors
    means = np.array([[2 / 3, 1 / 3, 0], [1 / 2, 0, 1 / 2], [1 / 3, 1 / 3, 1 / 3]]) @ weighted
    first = np.linalg.svd(means)[2][0]
    without = np.eye(3) - np.outer(first, first)
    sif = clone(SIF(WORDS, smoothing=0.1))
    for given in (texts, iter(texts), Corpus.from_texts(texts, min_count=1)):
        np.testing.assert_allclose(sif.fit_transform(given), means @ without, atol=1e-6)
    unseen = sif.transform(["dog zebra", "zebra"])
    np.testing.assert_allclose(unseen, [weighted[2] @ without, np.zeros(3)], atol=1e-6)


@pytest.mark.parametrize(
    ("transformer", "X", "error", "message"),
    [
        (AllButTheTop(n_components=3), np.eye(3), ValueError, "less than n_features=3"),
        (NormalizeVariance(n_components=0), np.eye(3), ValueError, "n_components must"),
        (SparseCodes(zeros=40), np.eye(3), ValueError, "zeros must be a number from 0 to 0.95"),
        (SIF(WORDS), ["zebra"], ValueError, "No word of these texts"),
        (SIF(WORDS, smoothing=0), ["cat"], ValueError, "smoothing must be above 0"),
        (SIF(ClusterDriven()), ["cat"], TypeError, "word_vectors_"),
    ],
)
def test_bad_settings_are_named(transformer, X, error, message):
    with pytest.raises(error, match=message):
        transformer.fit(X)


def test_saved_sparse_codes_give_the_same_codes(tmp_path):
    vectors = np.random.default_rng(0).standard_normal((60, 5), np.float32)
    codes = SparseCodes(decay=np.float64(0.5), ordered=True).fit(vectors)
    codes.save(tmp_path / "codes")
    loaded = SparseCodes.load(tmp_path / "codes")
    assert loaded.get_params() == codes.get_params()
    np.testing.assert_array_equal(loaded.transform(vectors), codes.transform(vectors))
    assert len(loaded.get_feature_names_out()) == 5
