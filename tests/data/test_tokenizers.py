import pickle
import unicodedata
from contextlib import nullcontext
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paravec import SPPMI, TextClassifier, load
from paravec.data import Corpus, tokenize, tokenize_reviews, tokenize_wikipedia, word_ids
from paravec.data.tokenizers import _UNSPACED_TOKEN, named_tokenizer, spaced_out
from paravec.models.sif import SIF
from paravec.storage.arrays import read_arrays, write_arrays

EARLIER = named_tokenizer("default")
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
tricky = st.sampled_from(
    [
        *" \n\xa0'’./,:_<>-=\"1aIİΣ中カーก👍·ל",
        "<br />",
        "<BR>",
        "\u0301",
        "\u0307",
        "\u200d",
        "\xad",
    ]
)
texts = st.lists(tricky | st.characters(), max_size=20).map("".join)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, World!", "hello world"),
        ("Don't, don’t 'quote' me", "don't don't quote me"),
        ("10/10. 3.5 stars, 1,000 and/or know.Enjoy", "10/10 3.5 stars 1,000 and or know enjoy"),
        ("one<br /><br />two<BR>three\xa0four", "one two three four"),
        ("Cafe\u0301 CAFÉ", "café café"),
        ("İSTANBUL'DA I\u0307yi ışık", "istanbul'da iyi ışık"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("مُحَمَّد، می\u200cخواهم", "مُحَمَّد می\u200cخواهم"),
        ("ΟΔΟΣ Привет", "οδος привет"),
        ("我爱iPhone手机。", "我 爱 iphone 手 机"),
        ("コーヒーが好き", "コーヒー が 好 き"),
        ("ดีมาก", "ดี ม า ก"),
        ("좋은 영화", "좋은 영화"),
        ("nice👍🏽👍", "nice 👍🏽 👍"),
        ("Silben\xadtrennung", "silbentrennung"),
        ("Pel·lícula, a · b 1·2", "pel·lícula a b 1 2"),
        ('צה״ל צה"ל ג׳ירפה "שלום"', 'צה״ל צה"ל ג׳ירפה שלום'),
        ("Ինչպե՞ս ես", "ինչպե՞ս ես"),
        ("٣٫٥", "٣٫٥"),
        ("... !", ""),
    ],
)
def test_default_rule(text, tokens):
    assert tokenize(text) == unicodedata.normalize("NFC", tokens).split()


def test_review_rule_keeps_punctuation():
    text = 'A "so-so" film,<br />isn\'t it? (10/10)'
    assert " ".join(tokenize_reviews(text)) == 'a " so-so " film , isn\'t it ? ( 10/10 )'


def test_wikipedia_rule_replaces_numbers():
    assert tokenize_wikipedia("In 1990s, 3.5% of 1,000") == ["in", "0s", "0", "of", "0"]


@seeded
@given(texts)
def test_composed_and_decomposed_text_agree(text):
    text = text.replace("<", "")  # a mark after a tag would compose with its bracket
    forms = [tokenize(unicodedata.normalize(form, text)) for form in ("NFC", "NFD")]
    assert forms[0] == forms[1] == tokenize(text)


@seeded
@given(texts)
def test_tokens_are_never_empty_and_hold_no_space(text):
    assert all(token.split() == [token] for token in tokenize(text))


@pytest.mark.parametrize("tokenizer", [tokenize, EARLIER, tokenize_reviews, tokenize_wikipedia])
@seeded
@given(texts)
def test_the_encoders_shortcut_gives_the_tokenizers_own_tokens(tokenizer, text):
    with mock.patch.multiple(word_ids, _FEW_CHARACTERS=0, _REMEMBERED_PIECES=9):
        corpus = Corpus.from_texts([text + " end"], min_count=1, tokenizer=tokenizer)
    assert [corpus.words[token] for token in corpus.tokens] == tokenizer(text + " end")


@pytest.mark.parametrize("tokenizer", [tokenize_reviews, tokenize_wikipedia])
@pytest.mark.parametrize(
    "text", ["我爱iPhone手机", "コーヒーか\u3099好き", "ดีมาก", "ខ្មែរ", "𠮷野家"]
)
def test_every_rule_cuts_scripts_without_spaces_alike(tokenizer, text):
    assert tokenizer(text) == tokenize(text) != [text]


def test_review_rule_keeps_wide_punctuation_as_tokens():
    assert " ".join(tokenize_reviews("买了iPhone，好！！")) == "买 了 iphone ， 好 ！ ！"


def test_no_character_of_those_scripts_slips_past_the_quick_check():
    found = _UNSPACED_TOKEN.findall(" ".join(map(chr, range(0x3100))))
    assert found
    assert [c for c in found if spaced_out(c) == c] == []


@seeded
@given(texts)
def test_review_rule_is_unchanged_for_other_scripts(text):
    text = _UNSPACED_TOKEN.sub("", text) + "Cafe\u0301！좋은"
    assert tokenize_reviews(text) == named_tokenizer("reviews")(text)


def test_stored_names_keep_the_rule_they_were_stored_with(tmp_path):
    released = pickle.loads(b"cparavec.data.tokenizers\ntokenize_reviews\n.")
    assert released("很好看!") == named_tokenizer("reviews")("很好看!") == ["很好看", "!"]
    Corpus.from_texts(["很好看"], min_count=1, tokenizer=tokenize_reviews).save(tmp_path / "c")
    assert Corpus.load(tmp_path / "c").tokenizer is tokenize_reviews
    assert pickle.loads(pickle.dumps(tokenize_reviews)) is tokenize_reviews


def test_a_corpus_stored_with_the_released_review_rule_still_trains():
    texts = ["a b c", "c d e", "e f a"]
    corpus = Corpus.from_texts(texts, min_count=1, tokenizer=named_tokenizer("reviews"))
    model = SPPMI(vector_size=2, shift=1, tokenizer=tokenize_reviews)
    assert model.fit_transform(corpus).shape == (3, 2)


def test_the_papers_rules_still_cut_where_they_did():
    assert tokenize_wikipedia("pel·lícula") == EARLIER("pel·lícula") == ["pel", "lícula"]
    assert tokenize_reviews("pel·lícula") == ["pel·lícula"]


CATALAN = ["una pel·lícula bona", "un col·legi dolent", "una pel·lícula dolenta", "un bon col·legi"]
FITTED = {
    "model": lambda texts: SPPMI(vector_size=2, shift=1, min_count=1).fit(texts),
    "classifier": lambda texts: TextClassifier(features="tfidf").fit(texts * 3, list("ab" * 6)),
    "corpus": lambda texts: Corpus.from_texts(texts, min_count=1),
    "sif": lambda texts: SIF(FITTED["model"](texts).word_vectors_).fit(texts),
}


def answers(stored, texts):
    if isinstance(stored, Corpus):
        stored = SPPMI(vector_size=2, shift=1, min_count=1).fit(stored)
    return stored.predict_proba(texts) if hasattr(stored, "classes_") else stored.transform(texts)


@pytest.mark.parametrize("is_earlier", [False, True])
@pytest.mark.parametrize("kind", FITTED)
def test_what_is_stored_keeps_the_default_that_it_was_trained_with(kind, is_earlier, tmp_path):
    seen = [text.replace("·", " ") for text in CATALAN] if is_earlier else CATALAN
    fitted, path = FITTED[kind](seen), tmp_path / "stored"
    with (
        mock.patch.object(type(fitted), "__getstate__", lambda self: vars(self))
        if is_earlier
        else nullcontext()
    ):
        copies = [pickle.loads(pickle.dumps(fitted))]
    if kind != "sif":
        fitted.save(path)
        form = "corpus" if kind == "corpus" else "model"
        if is_earlier:  # such a file names no tokeniser
            version, header, arrays = read_arrays(path, form, 99, mmap=False)
            write_arrays(path, form, version, header | {"tokenizer": None}, arrays)
        copies.append(Corpus.load(path) if kind == "corpus" else load(path))
    for copy in copies:
        np.testing.assert_array_equal(answers(copy, CATALAN), answers(fitted, seen))
