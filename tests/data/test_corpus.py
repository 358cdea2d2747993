import pickle
from collections import Counter
from itertools import pairwise
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paravec.data import Corpus, counting, encode_texts, tokenize_reviews, word_ids

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
documents = st.lists(st.lists(st.sampled_from("abcd"), max_size=8), max_size=8)
TEXTS = ["the cat sat", "", "The dog, the cat"]


def decoded(tokens, offsets, words):
    return [[words[token] for token in tokens[start:end]] for start, end in pairwise(offsets)]


def plain_ngrams(document, longest):
    return [
        "␣".join(document[end - n : end])
        for end in range(1, len(document) + 1)
        for n in range(1, min(longest, end) + 1)
    ]


def test_layout():
    corpus = Corpus.from_texts(TEXTS, min_count=1)
    assert corpus.words == ["the", "cat", "dog", "sat"]
    assert corpus.counts.tolist() == [3, 2, 1, 1]
    assert corpus.tokens.tolist() == [0, 1, 3, 0, 2, 0, 1]
    assert corpus.offsets.tolist() == [0, 3, 3, 7]
    assert (corpus.tokens.dtype, corpus.offsets.dtype, len(corpus)) == (np.int32, np.int64, 3)
    counts = corpus.term_document_counts().toarray()
    assert counts.tolist() == [[1, 1, 0, 1], [0, 0, 0, 0], [2, 1, 1, 0]]
    assert corpus.tokens.tolist() == [0, 1, 3, 0, 2, 0, 1]


@seeded
@given(documents, documents, st.integers(1, 4), st.integers(1, 3))
def test_encoding_matches_plain_python(train, unseen, longest, min_count):
    train = [*train, ["a"] * 3]
    counts = Counter(word for text in train for word in plain_ngrams(text, longest))

    def expected(texts):
        return [[w for w in plain_ngrams(t, longest) if counts[w] >= min_count] for t in texts]

    with mock.patch.object(counting, "_BATCH_TOKENS", 5):
        corpus = Corpus.from_texts(train, min_count=min_count, ngrams=longest)
        whole = Corpus.from_texts(train, min_count=1, ngrams=longest)
        assert decoded(corpus.tokens, corpus.offsets, corpus.words) == expected(train)
        assert corpus.counts.tolist() == [counts[word] for word in corpus.words]
        assert corpus.term_document_counts().sum(0).tolist() == [corpus.counts.tolist()]
        assert whole.pruned(min_count).fingerprint == corpus.fingerprint
        for X, texts in [(unseen, unseen), (whole, train)]:
            encoded = encode_texts(X, corpus.words, ngrams=longest)
            assert decoded(*encoded, corpus.words) == expected(texts)


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        np.array,
        pd.DataFrame,
        lambda texts: pd.Series(texts, index=[7, 3, 5]),
        lambda texts: np.array(texts)[:, None],
        lambda texts: [text.lower().replace(",", "").split() for text in texts],
    ],
)
def test_every_container_gives_the_same_corpus(container):
    expected = Corpus.from_texts(TEXTS, min_count=1).fingerprint
    assert Corpus.from_texts(container(TEXTS), min_count=1).fingerprint == expected


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("hello world", {}, r"single str\. Pass \[text\]"),
        (None, {}, "not NoneType"),
        ({"a": "b"}, {}, "not dict"),
        (["a", None], {}, "Text 1 is None.*fillna"),
        (pd.Series(["a", np.nan]), {}, "Text 1 is nan"),
        ([b"a"], {}, "Decode bytes"),
        ([["a", 1]], {}, "Text 0 .* token 1 is not a string"),
        (pd.DataFrame({"x": ["a"], "y": ["b"]}), {}, r"one of \['x', 'y'\]"),
        ([], {}, "no texts"),
        (["", "!"], {}, "no words"),
        (["a a b"], {}, "min_count=5: the highest count is 2"),
        (["a"], {"min_count": 0}, "min_count must be"),
        (["a"], {"ngrams": (1, 2)}, "ngrams must be"),
        (["a"], {"ngrams": 1000}, "from 1 to 10"),
        (["a"], {"tokenizer": "spacy"}, "must be a function"),
        (["a"], {"tokenizer": str.lower}, "tokenizer's result is 'a'"),
        ([["a␣b"]], {"ngrams": 2, "min_count": 1}, "joins n-grams"),
    ],
)
def test_bad_input_is_explained(texts, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Corpus.from_texts(texts, **options)


def test_a_users_tokenizer_sees_whole_texts():
    corpus = Corpus.from_texts(["New York|b"], min_count=1, tokenizer=lambda text: text.split("|"))
    assert corpus.words == ["New York", "b"]


def test_batches_do_not_change_the_corpus(monkeypatch):
    texts = [*TEXTS, ["the", "list"], "", *TEXTS]
    expected = Corpus.from_texts(texts, min_count=1).fingerprint
    monkeypatch.setattr(word_ids, "_FEW_CHARACTERS", 0)
    monkeypatch.setattr(word_ids, "_BATCH_CHARACTERS", 4)
    monkeypatch.setattr(word_ids, "_REMEMBERED_PIECES", 2)
    assert Corpus.from_texts(texts, min_count=1).fingerprint == expected


def test_long_documents_are_not_cut():
    assert Corpus.from_texts(["a " * 20_000 + "late"], min_count=1).words == ["a", "late"]


def test_fingerprint_sees_document_boundaries():
    first, second = (Corpus.from_texts(t, min_count=1) for t in (["a b", "c"], ["a", "b c"]))
    assert first.fingerprint != second.fingerprint


def test_a_corpus_without_the_needed_ngrams_is_refused():
    with pytest.raises(ValueError, match="ngrams=2"):
        encode_texts(Corpus.from_texts(TEXTS, min_count=1), ["the"], ngrams=2)


def test_save_load_and_pickle(tmp_path):
    corpus = Corpus.from_texts(TEXTS, min_count=2, ngrams=2, tokenizer=tokenize_reviews)
    corpus.save(tmp_path / "corpus")
    loaded = pickle.loads(pickle.dumps(Corpus.load(tmp_path / "corpus")))
    for name, value in vars(corpus).items():
        assert np.array_equal(getattr(loaded, name), value)


def test_a_users_tokenizer_is_never_silently_replaced(tmp_path):
    Corpus.from_texts(TEXTS, min_count=1, tokenizer=str.split).save(tmp_path / "corpus")
    loaded = Corpus.load(tmp_path / "corpus")
    with pytest.raises(ValueError, match="your own tokenizer.*str.split"):
        encode_texts(TEXTS, loaded.words, tokenizer=loaded.tokenizer)


def test_counting_refuses_a_token_outside_the_vocabulary():
    corpus = Corpus(np.array([0, 9], np.int32), np.array([0, 2]), ["a"], np.array([1]))
    with pytest.raises(ValueError, match="indexes into 1 words"):
        corpus.term_document_counts()
