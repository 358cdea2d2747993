"""The faults that users of embedding tools report, one test for each.

Repeatability across processes and 64-bit offsets are in tests/engine, case folding in
tests/evaluation, and files in test_storage.py.
"""

import _thread
import threading
from dataclasses import replace

import numpy as np
import pytest
from joblib import cpu_count
from sklearn.base import clone

from paravec import SPPMI, ClusterDriven, Corpus, ParagraphVector, Word2Vec, WordVectors
from paravec.engine import stop_when, training_visits
from paravec.engine.step_plans import SEGMENT

NEURAL = [
    ParagraphVector(),
    ParagraphVector(architecture="dm"),
    Word2Vec(),
    Word2Vec(architecture="skipgram"),
    ClusterDriven(pooling="concat"),
    ClusterDriven(cluster="pairwise"),
]


@pytest.fixture(params=[*NEURAL, SPPMI()], ids=repr)
def model(request):
    return clone(request.param).set_params(vector_size=8)


@pytest.fixture(params=NEURAL, ids=repr)
def neural(request):
    return clone(request.param).set_params(vector_size=8)


def test_a_text_gets_the_same_vector_alone_or_in_any_batch(model, topics):
    texts = topics[0]
    batch = model.fit(texts).transform(texts[:9])
    np.testing.assert_array_equal(model.transform([texts[4]])[0], batch[4])
    np.testing.assert_array_equal(model.transform(texts[8::-1]), batch[::-1])


def test_inference_repeats_on_any_number_of_threads(neural, topics):
    texts = [*topics[0][:9], " ".join(topics[0]) * 11]  # the last spans three segments
    one = neural.set_params(epochs=2).fit(topics[0]).transform(texts)
    np.testing.assert_array_equal(neural.set_params(n_jobs=3).transform(texts), one)


def test_chunk_sizes_change_no_bit(neural, topics, monkeypatch):
    usual = neural.fit(topics[0]).document_vectors_
    monkeypatch.setattr("paravec.machine.threads.CHUNK_SECONDS", 0)
    np.testing.assert_array_equal(neural.fit(topics[0]).document_vectors_, usual)


def test_the_size_of_inference_batches_changes_no_bit(neural, topics, monkeypatch):
    texts = [*topics[0][:4], " ".join(topics[0]) * 4, *topics[0][4:9]]
    usual = neural.set_params(epochs=2).fit(topics[0]).transform(texts)
    monkeypatch.setattr("paravec.engine.training_order.INFERENCE_BATCH", 6)
    np.testing.assert_array_equal(neural.transform(texts), usual)


def test_a_word_late_in_a_long_document_is_trained():
    tokens = [f"w{k % 50}" for k in range(2 * SEGMENT + 10)] + ["late", "word"] * 20
    model = Word2Vec(vector_size=8, epochs=1, sample=0).fit([tokens])
    assert np.abs(model.word_vectors_["late"]).max() > 1 / 8  # beyond where it can start


def test_strings_are_tokenised_and_a_bare_one_is_refused(neural):
    assert set(neural.set_params(min_count=1).fit(["hello world"]).vocabulary_) == {
        "hello",
        "world",
    }
    for method in (neural.fit, neural.transform):
        with pytest.raises(TypeError, match="not a single str"):
            method("hello world")


def test_empty_texts_get_zero_rows_and_one_warning(model, topics):
    with pytest.warns(UserWarning, match="2 of 162") as caught:
        model.fit(["", *topics[0], "unheard of"])
    assert len(caught) == 1
    assert model.document_vectors_.any(axis=1).tolist() == [False, *[True] * 160, False]
    with pytest.warns(UserWarning, match="1 of 2"):
        assert model.transform(["", topics[0][0]]).any(axis=1).tolist() == [False, True]


def test_no_word_reaching_min_count_names_both_numbers(model):
    with pytest.raises(ValueError, match="min_count=7: the highest count is 2"):
        model.set_params(min_count=7).fit(["a b a"])


def test_loss_is_reported_for_each_epoch(neural, topics, capsys):
    losses = neural.set_params(epochs=3, verbose=True).fit(topics[0]).loss_history_
    assert len(losses) == 3
    assert f"epoch 3/3, loss {losses[-1]:.4f}" in capsys.readouterr().err


@pytest.mark.parametrize("rate", [100, 1e30])
def test_a_huge_learning_rate_is_named(neural, rate, topics):
    with pytest.raises(ValueError, match="diverged at learning_rate=1"):
        neural.set_params(learning_rate=rate).fit(topics[0])


def test_a_zero_vector_has_cosine_zero():
    words = WordVectors(["a", "b", "zero"], [[1, 0], [1, 0], [0, 0]])
    assert words.most_similar("a") == [("b", 1.0), ("zero", 0.0)]
    assert words.most_similar("zero") == [("a", 0.0), ("b", 0.0)]


def test_untrained_word_vectors_name_the_option(topics):
    with pytest.raises(AttributeError, match="train_words=True"):
        _ = ParagraphVector(epochs=1).fit(topics[0]).word_vectors_


@pytest.mark.parametrize(
    "setting",
    [
        {"negative": 0},
        {"epochs": 0},
        {"epochs": 2.5},
        {"window": 0},
        {"vector_size": -1},
        {"n_jobs": 0},
        {"learning_rate": 0},
        {"learning_rate": "1e-3"},
        {"sample": float("nan")},
        {"penalty": "L3"},
        {"penalize": ["word"]},
        {"random_state": -1},
        {"cluster": "ccd"},
        {"global_weight": 0.5},
        {"pooling": "max"},
    ],
    ids=str,
)
def test_a_bad_setting_is_named_before_the_texts_are_read(setting):
    texts = iter(["a b"])
    with pytest.raises(ValueError, match=next(iter(setting))):
        ClusterDriven(**setting).fit(texts)
    assert list(texts) == ["a b"]


def test_minus_one_jobs_means_all_cores():
    assert Word2Vec(n_jobs=-1)._schedule(seed=0, epochs=1).threads == cpu_count()


def test_sorted_input_is_shuffled_anew_each_epoch():
    orders = [training_visits(np.arange(51), 1, e, 2, seed=0)["document"] for e in (0, 1)]
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(50))
    assert list(range(50)) != list(orders[0]) != list(orders[1])


def test_a_model_too_large_for_memory_is_refused(topics):
    with pytest.raises(MemoryError, match="Lower vector_size"):
        ClusterDriven(vector_size=10**12).fit(topics[0])


def test_a_corpus_that_contradicts_the_model_is_refused(topics):
    corpus = Corpus.from_texts(topics[0])
    with pytest.raises(ValueError, match="ngrams=2"):
        Word2Vec(ngrams=2).fit(corpus)
    with pytest.raises(ValueError, match="tokenizer"):
        Word2Vec(tokenizer=str.split).fit(corpus)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_ends_an_endless_run_and_its_threads(n_jobs, topics):
    model = Word2Vec(n_jobs=n_jobs, epochs=1).fit(topics[0])
    threads, timer = set(threading.enumerate()), threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        model.set_params(epochs=10**9).fit(topics[0])
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
        assert not thread.is_alive()
    assert len(model.loss_history_) == 1  # the earlier fit is intact


def test_a_stop_event_ends_training(topics):
    event = threading.Event()
    event.set()
    with stop_when(event), pytest.raises(KeyboardInterrupt):
        Word2Vec().fit(topics[0])


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("tokens", lambda tokens: tokens + 1),
        ("tokens", lambda tokens: tokens - 1),
        ("tokens", lambda tokens: tokens / 2),
        ("offsets", lambda offsets: offsets[::-1]),
        ("offsets", lambda offsets: offsets + 1),
        ("offsets", lambda offsets: offsets - 1),
        ("counts", lambda counts: np.tile(counts, 2)),
        ("counts", lambda counts: counts * 0),
        ("words", lambda words: words[:1] * len(words)),
        ("ngrams", lambda ngrams: 0),
    ],
)
def test_a_corpus_changed_by_hand_never_reaches_a_kernel(field, change, topics):
    corpus = Corpus.from_texts(topics[0])
    changed = replace(corpus, **{field: change(getattr(corpus, field))})
    fitted = ParagraphVector(epochs=1).fit(corpus)
    for use in (Word2Vec().fit, SPPMI().fit, fitted.transform):
        with pytest.raises(ValueError, match=f"Corpus.*{field.removesuffix('s')}"):
            use(changed)


def test_a_word_added_to_a_fitted_vocabulary_is_refused(model, topics):
    vocabulary = model.fit(topics[0]).vocabulary_
    vocabulary["new"] = len(vocabulary)
    with pytest.raises(ValueError, match="no vector"):
        model.transform(["new"])


def test_no_texts_give_no_rows(model, topics):
    assert model.fit(topics[0]).transform([]).shape == (0, model.document_vectors_.shape[1])
