from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.naive_bayes import MultinomialNB

from paravec.evaluation.classification import classify, stratified_folds
from paravec.models.baselines import NBSVM, BinarySVM, TfidfSVM

BASELINES = [TfidfSVM(), BinarySVM(), NBSVM(), NBSVM(logistic=True, beta=1.0)]


def counts(n_classes, lift=1.0, n_texts=200):
    """Class k uses words 10k to 10k + 9 more often than the others do."""
    y = np.arange(n_texts) % n_classes
    rates = 0.1 + lift * (np.arange(300) // 10 == y[:, None])
    return sp.csr_matrix(np.random.default_rng(0).poisson(rates)), y


@pytest.mark.parametrize("baseline", BASELINES)
@pytest.mark.parametrize("n_classes", [2, 5])
def test_planted_classes_are_found(baseline, n_classes):
    X, y = counts(n_classes)
    assert classify(X, y, stratified_folds(y, 3), classifier=baseline)["accuracy"] > 90


@pytest.mark.parametrize("baseline", BASELINES)
def test_no_label_reaches_a_test_fold(baseline):
    X, y = counts(2, lift=0.0)
    assert 38 < classify(X, y, stratified_folds(y, 3), classifier=baseline)["accuracy"] < 62


def test_nbsvm_with_beta_zero_is_naive_bayes():
    X, y = counts(2, lift=0.1)
    y[:40] = 1
    bayes = MultinomialNB().fit(X > 0, y)
    assert np.array_equal(NBSVM(beta=0.0).fit(X, y).predict(X), bayes.predict(X > 0))


def test_nbsvm_ignores_repeats_and_words_absent_from_training():
    X, y = counts(2)
    padded = sp.hstack([3 * X, sp.csr_matrix((200, 1000))], format="csr")
    assert np.allclose(NBSVM().fit(X, y).coef_, NBSVM().fit(padded, y).coef_)


def test_nbsvm_refuses_zero_smoothing():
    with pytest.raises(ValueError, match="alpha > 0"):
        NBSVM(alpha=0).fit(*counts(2))


def test_fits_on_parallel_threads_repeat():
    X, y = counts(2, lift=0.1, n_texts=1000)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: NBSVM().fit(X, y).coef_, range(8))
    assert all(np.array_equal(first, other) for other in others)
