import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.special import softmax
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

from paravec import SPPMI, ClusterDriven, TextClassifier, load
from paravec.classifier import feature_models, svm
from paravec.classifier.blending import fit_blend
from paravec.classifier.ngram_index import NgramIndex
from paravec.data import load_dataset, tokenize
from paravec.data.counting import count_matrix
from paravec.data.word_ids import encode_all
from paravec.storage.arrays import FileFormatError, read_arrays, write_arrays

TOPICS = [["cat", "dog", "fur", "paw"], ["tea", "jam", "bun", "pie"], ["bus", "car", "van", "cab"]]
NEW = ["a cat and a dog", "some tea and jam"]


def texts_about(topics, seed=0):
    random = np.random.default_rng(seed)
    noise = [f"w{k}" for k in range(30)]
    return [" ".join([*random.choice(TOPICS[t], 3), *random.choice(noise, 4)]) for t in topics]


TEXTS, Y = texts_about([0, 1] * 15), [0, 1] * 15


@pytest.fixture(scope="module")
def reviews():
    data = load_dataset("demo_rt", limit=3000)
    texts, labels = np.array(data.texts, object), data.labels
    return TextClassifier().fit(texts[::2], labels[::2]), texts[1::2], labels[1::2]


@pytest.mark.parametrize("name", ["demo_rt", "demo_imdb"])
def test_sixty_texts_give_no_more_confidence_than_they_earn(name):
    data = load_dataset(name, limit=1000)
    texts = np.array(data.texts, object)
    confidence, right = [], []
    for seed in range(12):
        train, test = np.split(np.random.default_rng(seed).permutation(1000), [60])
        classifier = TextClassifier().fit(texts[train], data.labels[train])
        chances = classifier.predict_proba(texts[test])
        confidence.extend(chances.max(axis=1))
        right.extend(classifier.classes_[chances.argmax(axis=1)] == data.labels[test])
    confidence, right = np.array(confidence), np.array(right)
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.1)
    sure = confidence > 0.9
    assert np.count_nonzero(sure & ~right) <= 0.1 * sure.sum() + 3


def test_it_learns_and_its_probabilities_and_held_out_score_are_honest(reviews):
    classifier, texts, labels = reviews
    accuracy, held = classifier.score(texts, labels), classifier.held_out()
    assert accuracy > 0.66
    assert classifier.predict_proba(texts).max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)
    # The held-out texts were scored by models that had a fifth fewer to learn from.
    assert -0.06 < (held["label"] == held["predicted"]).mean() - accuracy < 0.02


def test_a_text_gets_the_same_answer_alone_and_in_a_batch(reviews):
    classifier, texts, _ = reviews
    batch = [texts[0], "", "zzzz qqqq", texts[1]]
    alone = np.vstack([classifier.predict_proba([text]) for text in batch])
    np.testing.assert_array_equal(classifier.predict_proba(batch), alone)
    assert classifier.predict([]).shape == (0,)


def test_an_explanation_adds_up_to_the_decision(reviews):
    classifier, text = reviews[0], "a dull , boring film and the worst of the year"
    pushes = classifier.explain(text, topn=None)
    odds, before = -np.diff(np.log(classifier.predict_proba([text, ""]))).ravel()
    assert pushes.name == "neg against pos"
    assert pushes.sum() == pytest.approx(odds - before, abs=1e-4)
    assert {"dull", "boring", "worst"} & set(pushes.index[:3]) and "of the" in pushes
    assert classifier.explain("жжжж").empty


@pytest.mark.parametrize("pair", [(3, -7), (False, True), ("NA", "007"), (0.5, 2.0)], ids=str)
def test_labels_come_back_as_given_also_after_saving(pair, tmp_path):
    classifier = TextClassifier(features="tfidf").fit(TEXTS, pd.Series(pair * 15))
    classifier.save(tmp_path / "m")
    for model in (classifier, load(tmp_path / "m")):
        assert repr(tuple(model.predict(NEW).tolist())) == repr(pair)


def test_a_saved_classifier_is_the_same_and_can_be_fitted_again(tmp_path):
    classifier = TextClassifier(vectors=SPPMI(vector_size=4, shift=1)).fit(TEXTS, Y)
    classifier.save(tmp_path / "m")
    loaded = load(tmp_path / "m", mmap=True)
    for other in (loaded, clone(loaded).fit(TEXTS, Y), pickle.loads(pickle.dumps(classifier))):
        np.testing.assert_array_equal(other.predict_proba(NEW), classifier.predict_proba(NEW))

    version, header, arrays = read_arrays(tmp_path / "m", "model", 1)
    write_arrays(tmp_path / "cut", "model", version, header, arrays | {"keys": arrays["keys"][1:]})
    with pytest.raises(FileFormatError, match="damaged"):
        load(tmp_path / "cut")


def test_a_file_of_version_1_gives_the_answers_that_it_gave():
    classifier = load(Path(__file__).with_name("classifier_version1.paravec"))
    texts = ["a cat and a dog", "tea jam bun", "an unknown van"]
    assert classifier.predict(texts).tolist() == ["NA", "007", "é"]
    then = [0.88068, 0.99787, 0.93563]
    assert classifier.predict_proba(texts).max(axis=1) == pytest.approx(then, abs=1e-5)


def test_threads_change_nothing_and_scikit_learn_can_tune_it():
    one, two = (TextClassifier(n_jobs=n).fit(iter(TEXTS), Y).predict_proba(NEW) for n in (1, 2))
    np.testing.assert_array_equal(one, two)
    search = GridSearchCV(TextClassifier(features="nb"), {"ngrams": [1, 2]}, cv=2).fit(TEXTS, Y)
    assert search.predict(NEW).tolist() == [0, 1]
    with pytest.raises(NotFittedError):
        TextClassifier().predict(NEW)


def test_unlabelled_texts_teach_words_that_no_labelled_text_has():
    labelled = [f"{TOPICS[t][k % 2]} w{k}" for k in range(15) for t in (0, 1)]
    vectors = ClusterDriven(vector_size=8, epochs=20, sample=0)
    classifier = TextClassifier(features="vectors", vectors=vectors)
    classifier.fit(labelled, Y, unlabelled=texts_about([0, 1] * 200))
    assert classifier.predict(["fur", "paw", "bun", "pie"]).tolist() == [0, 0, 1, 1]


def test_vectors_alone_train_long_enough_for_600_sentences():
    random, topics = np.random.default_rng(0), np.arange(1200) % 6
    texts = []
    for topic in topics:
        telling = [f"t{topic}w{k}" for k in random.integers(40, size=3)]
        common = [f"w{k}" for k in random.integers(200, size=6)]
        texts.append(" ".join(telling + common))
    classifier = TextClassifier(features="vectors", folds=2).fit(texts[:600], topics[:600])
    assert classifier.score(texts[600:], topics[600:]) > 0.97  # 20 epochs give 0.85


def test_repeated_texts_do_not_flatter_the_held_out_score():
    noise = [f"only{k} here{k}" for k in range(100)]
    labels = np.random.default_rng(0).integers(2, size=100).tolist()
    held = TextClassifier().fit(noise + [t.upper() for t in noise], labels * 2).held_out()
    assert len(held) == 200 and (held["label"] == held["predicted"]).mean() < 0.7


def test_a_class_with_one_text_and_the_smallest_training_set():
    classifier = TextClassifier().fit([*TEXTS, "bus car van"], [*Y, 2])
    assert classifier.predict([*NEW, "bus car van"]).tolist() == [0, 1, 2]
    assert TextClassifier().fit(NEW, ["a", "b"]).predict(["dog", "jam"]).tolist() == ["a", "b"]


def test_balancing_finds_more_of_a_small_class(reviews):
    _, texts, labels = reviews
    kept = (labels == "neg") | (np.arange(len(labels)) % 8 == 0)
    unseen = texts[~kept]
    plain, balanced = (
        TextClassifier(features="nb", class_weight=weight).fit(texts[kept], labels[kept])
        for weight in (None, "balanced")
    )
    assert (
        np.mean(balanced.predict(unseen) == "pos") > np.mean(plain.predict(unseen) == "pos") + 0.2
    )


@pytest.mark.parametrize(
    ("texts", "labels", "settings", "message"),
    [
        (TEXTS, ["a"] * 30, {}, "another class"),
        (TEXTS, [None, np.nan, *Y[2:]], {}, "2 labels are missing"),
        (TEXTS, [1, "1"] * 15, {}, "numbers and strings"),
        (TEXTS, range(30), {}, "ids"),
        (TEXTS, Y[1:], {}, "30 texts but 29 labels"),
        ([np.nan, *TEXTS[1:]], Y, {}, "fillna"),
        (["the same"] * 30, Y, {}, "are the same"),
        (["?"] * 30, Y, {}, "No word"),
        (TEXTS, Y, {"features": ["bert"]}, "features"),
        (TEXTS, Y, {"vectors": "ccd"}, "ClusterDriven"),
    ],
)
def test_what_cannot_be_learned_is_explained(texts, labels, settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        TextClassifier(**settings).fit(texts, labels)


def test_the_ngrams_are_those_of_scikit_learn():
    counter = CountVectorizer(ngram_range=(1, 3)).fit(TEXTS)
    index = NgramIndex.learn(encode_all(TEXTS, None), 3, 1, 10_000)
    new = ["", f"{TEXTS[0]} unknown {TEXTS[1]}", "", *texts_about([0, 1], seed=1), ""]
    ours = count_matrix(*index.encode(encode_all(new, None)), len(index))
    order = [counter.vocabulary_[index.name(column)] for column in range(len(index))]
    assert len(order) == len(counter.vocabulary_)
    np.testing.assert_array_equal(ours.toarray(), counter.transform(new).toarray()[:, order])


@pytest.mark.parametrize("revisits", [0, 3])
def test_the_svm_is_liblinears(revisits, monkeypatch):
    monkeypatch.setattr(svm, "TOLERANCE", 1e-5)
    monkeypatch.setattr(svm, "TOLERANCE_WITH_REVISITS", 1e-5)
    monkeypatch.setattr(svm, "MOST_PASSES", 1000)
    random = np.random.default_rng(0)
    X = sp.random(60, 20, 0.3, "csr", np.float32, random_state=0)
    rows, inside, scale = np.arange(10, 60), random.random(50) < 0.4, random.normal(size=20)
    scale /= np.sqrt(np.mean(np.sum((X[rows].toarray() * scale) ** 2, axis=1)))
    theirs = LinearSVC(C=2, intercept_scaling=svm.BIAS**0.5, tol=1e-8)
    theirs.fit(X[rows].toarray() * scale, inside)
    *_, ours = svm.svm_path(X, rows, inside, scale, [0.5, 2], revisits)
    np.testing.assert_allclose(ours, [*(theirs.coef_[0] * scale), *theirs.intercept_], atol=1e-3)


def test_the_blend_drops_noise_and_lets_a_class_borrow_from_another():
    random = np.random.default_rng(0)
    y = random.integers(3, size=900)
    useful = np.eye(3)[y] * [3, 0, 3] + random.normal(size=(900, 3))  # nothing speaks for class 1
    blend = fit_blend(np.dstack([useful, random.normal(size=(900, 3))]), y, balanced=False)
    assert blend.weights[1] < blend.weights[0] / 10
    assert (blend.weights[0] * blend.mixing[1]).std() < (
        blend.weights[0] * blend.mixing[0]
    ).std() / 2


def test_tiny_scores_of_few_texts_still_give_sure_probabilities():
    y = np.arange(40) % 4
    scores = 0.1 * np.eye(4)[y][:, :, None]
    chances = softmax(fit_blend(scores, y, balanced=False).apply(scores), axis=1)
    assert chances[np.arange(40), y].min() > 0.75


def test_its_naive_bayes_is_scikit_learns():
    y = np.arange(30) % 3
    data = TextClassifier()._training(encode_all(texts_about(y), tokenize), [], y, 0)
    *_, ours = feature_models.tfidf(data, np.arange(24))
    X = data.X[:, : len(data.index.words)].multiply(data.idf[: len(data.index.words)]).toarray()
    X = X[:, X[:24].any(axis=0)]
    theirs = ComplementNB(alpha=feature_models.SMOOTHING).fit(X[:24], y[:24]).predict_proba(X)
    np.testing.assert_allclose(
        softmax(feature_models.scores(data.X, ours), axis=1), theirs, atol=1e-5
    )


def test_a_classifier_that_ignores_the_text_says_so():
    # Each word is in one text of each class, so a held-out text always looks like the other class.
    texts = [f"w{k // 2} only{k}" for k in range(400)]
    with pytest.warns(UserWarning, match="same answer"):
        classifier = TextClassifier(features="tfidf").fit(texts, [0, 1] * 200)
    assert np.ptp(classifier.predict_proba(texts), axis=0).max() == 0
