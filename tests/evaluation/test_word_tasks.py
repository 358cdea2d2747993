from types import SimpleNamespace

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from paravec.data import load_analogies, load_word_pairs, tokenize, tokenize_reviews
from paravec.evaluation import analogies, similarity, word_lookup


def table(**rows):
    return SimpleNamespace(words=list(rows), vectors=np.array(list(rows.values()), np.float32))


def keyed(word_vectors):
    oracle = KeyedVectors(word_vectors.vectors.shape[1])
    oracle.add_vectors(word_vectors.words, word_vectors.vectors)
    return oracle


def with_clutter(words, vectors, rng):
    """Shuffle in upper-case near-twins, unrelated words and zero rows; lose a few words."""
    twins = rng.choice(len(words), len(words) // 4, replace=False)
    words = words + [words[i].upper() for i in twins] + [f"other{i}" for i in range(600)]
    others = rng.normal(size=(600, vectors.shape[1]))
    others[:20] = 0
    near = vectors[twins] + 0.3 * rng.normal(size=vectors[twins].shape)
    vectors = np.vstack([vectors, near, others]) * rng.uniform(0.2, 5, size=(len(words), 1))
    kept = rng.permutation(len(words))[25:]
    return SimpleNamespace(words=[words[i] for i in kept], vectors=vectors[kept].astype(np.float32))


@pytest.fixture(scope="module")
def questions():
    return {name: asked[::12] for name, asked in load_analogies().items()}


@pytest.fixture(scope="module")
def planted(questions):
    """Vectors in which each section has a noisy offset, so that some answers are right."""
    rng = np.random.default_rng(0)
    rows = {}
    for asked in questions.values():
        offset = rng.normal(size=16)
        for a, b in (pair for words in asked for pair in (words[:2], words[2:])):
            base = rows.setdefault(a.lower(), rng.normal(size=16))
            rows.setdefault(b.lower(), base + offset + 0.5 * rng.normal(size=16))
    return with_clutter(list(rows), np.array(list(rows.values())), rng)


@pytest.mark.filterwarnings("ignore:invalid value")  # gensim divides by a zero row's length
@pytest.mark.parametrize("most_words", [300_000, 1200])
def test_analogies_equal_gensim_on_every_question(
    planted, questions, most_words, tmp_path, monkeypatch
):
    monkeypatch.setattr(word_lookup, "MOST_WORDS", most_words)
    path = tmp_path / "questions.txt"
    with path.open("w") as file:
        for name, asked in questions.items():
            print(f": {name}", *map(" ".join, asked), sep="\n", file=file)
    accuracy, sections = keyed(planted).evaluate_word_analogies(path, restrict_vocab=most_words)

    scores = analogies(planted, questions)

    flat = [tuple(w.upper() for w in words) for asked in questions.values() for words in asked]
    wrong = scores.covered & ~scores.correct
    assert [flat[i] for i in np.flatnonzero(scores.correct)] == sections[-1]["correct"]
    assert [flat[i] for i in np.flatnonzero(wrong)] == sections[-1]["incorrect"]
    assert 0.1 < scores.accuracy == accuracy < 0.9
    assert 0.1 < scores.coverage < 1
    counts = np.array([[len(s["correct"]), len(s["incorrect"])] for s in sections[:-1]])
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(list(scores.sections.values()), counts[:, 0] / counts.sum(1))
    assert scores.semantic == counts[:5, 0].sum() / counts[:5].sum()
    assert scores.syntactic == counts[5:, 0].sum() / counts[5:].sum()


def test_default_questions_are_googles(planted):
    scores = analogies(planted)
    assert (len(scores.correct), scores.is_semantic.sum()) == (19_544, 8_869)


def test_no_spelling_of_an_input_is_the_answer():
    vectors = table(man=[1, 0], woman=[1, 0.1], king=[0, 1], King=[0, 1], Queen=[0.5, 1])
    asked = [("Man", "woman", "KING", "queen"), ("man", "woman", "duke", "duchess")]
    scores = analogies(vectors, {"family": asked})
    assert scores.answers == ["Queen", None]
    assert (scores.accuracy, scores.coverage) == (1, 0.5)


def test_a_zero_vector_adds_nothing_to_a_question():
    vectors = table(a=[0, 0], b=[1, 0], c=[0, 1], far=[1, -1], zero=[0, 0], d=[1, 1])
    assert analogies(vectors, {"s": [("a", "b", "c", "d")]}).answers == ["d"]


def test_a_question_with_no_candidate_left_is_wrong():
    scores = analogies(table(a=[1, 0], b=[0, 1]), {"s": [("a", "b", "a", "b")]})
    assert (scores.answers, scores.accuracy) == ([None], 0)


def test_nothing_covered_gives_nan_and_zero_coverage():
    vectors = table(bir=[1, 0], iki=[0, 1])
    assert repr(analogies(vectors)).endswith("syntactic=nan, coverage=0.0000)")
    assert repr(similarity(vectors)).endswith("spearman=nan, pearson=nan, coverage=0.0000)")


@pytest.mark.parametrize(
    "name, file", [("wordsim353", "wordsim353.tsv"), ("simlex999", "simlex999.txt")]
)
def test_similarity_equals_gensim(name, file):
    rng = np.random.default_rng(1)
    words = sorted({word.lower() for pair in load_word_pairs(name) for word in pair[:2]})
    vectors = rng.normal(size=(len(words), 16))
    vectors[::30] = 0
    word_vectors = with_clutter(words, vectors, rng)
    pearson, spearman, unknown = keyed(word_vectors).evaluate_word_pairs(datapath(file))

    scores = similarity(word_vectors, name)

    assert scores.pearson == pytest.approx(pearson[0], abs=1e-6)
    assert scores.spearman == pytest.approx(spearman[0], abs=1e-6)
    assert scores.coverage == pytest.approx(1 - unknown / 100)
    assert unknown > 0 and (scores.cosines == 0).any()


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda v: analogies(object()), TypeError, "word_vectors_"),
        (lambda v: analogies(v, [("a", "b", "c", "d")]), TypeError, "section names"),
        (lambda v: analogies(v, {"s": []}), ValueError, "no questions"),
        (lambda v: analogies(v, {"s": [("a", "b", "c")]}), ValueError, "four words"),
        (lambda v: analogies(v, {"s": ["abcd"]}), ValueError, "four words"),
        (lambda v: analogies(table(a=[np.nan, 1])), ValueError, "NaN"),
        (lambda v: similarity(SimpleNamespace(words=[], vectors=v.vectors)), ValueError, "one row"),
        (lambda v: similarity(v, [("a", "b")]), ValueError, "rated pairs"),
        (lambda v: similarity(v, [("a", "b", np.nan)]), ValueError, "NaN"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(table(a=[1, 0], b=[0, 1]))


@pytest.mark.parametrize("tokenizer", [tokenize, tokenize_reviews, str.split])
@pytest.mark.parametrize("word", ["İzmir", "Cafe\u0301", "Don’t", "ΟΔΟΣ", "Straße"])
def test_a_word_is_found_as_the_tokenizer_spelt_it(tokenizer, word):
    vectors = table(**{tokenizer(word)[0]: [3, 4], "other": [1, 0]})
    assert similarity(vectors, [(word, "other", 1)]).cosines == pytest.approx([0.6])


@pytest.mark.parametrize("a, b", [("maße", "masse"), ("Polish", "polish"), ("i\u0307z", "iz")])
def test_words_that_the_vocabulary_keeps_apart_stay_apart(a, b):
    vectors = table(**{a: [1, 0], b: [0, 1], "x": [1, 0.1], "y": [0.1, 1]})
    assert similarity(vectors, [(a, b, 1)]).cosines == [0]
    assert analogies(vectors, {"s": [("x", "y", a, b)]}).accuracy == 1


def test_a_section_of_ones_own_is_neither_semantic_nor_syntactic():
    vectors = table(a=[1, 0], b=[1, 1], c=[0, 1], d=[-1, 2], e=[1, -1])
    right, wrong = [("a", "b", "c", "d")], [("a", "b", "c", "e")]
    scores = analogies(vectors, {"family": right, "gram8-plural": right, "plurals": 2 * wrong})
    assert (scores.semantic, scores.syntactic, scores.accuracy) == (1, 1, 0.5)
