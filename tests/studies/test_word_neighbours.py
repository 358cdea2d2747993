"""Neighbours among chosen words, and the label that a word leans to."""

import numpy as np
import pytest

from paravec import Corpus
from paravec.models.word_vectors import WordVectors
from paravec.studies.word_neighbours import draw_targets, frequent, leanings, nearest

WORDS = [f"w{number}" for number in range(40)]
VECTORS = WordVectors(WORDS, np.random.default_rng(0).normal(size=(40, 5)))


def test_nearest_is_most_similar_without_the_words_left_out():
    among = set(WORDS[::2])
    for target, found in nearest(VECTORS, ["w0", "w1"], among, 4).items():
        ranked = [word for word, _ in VECTORS.most_similar(target, topn=40)]
        assert found == [word for word in ranked if word in among][:4]


def test_targets_are_the_same_for_every_model_and_keep_their_order():
    drawn = draw_targets(VECTORS, set(WORDS[:20]), 8)
    assert drawn == draw_targets(WordVectors(WORDS, -VECTORS.vectors), set(WORDS[:20]), 8)
    assert len(drawn) == 8 and drawn == [word for word in WORDS[:20] if word in drawn]
    with pytest.raises(ValueError, match="targets"):
        draw_targets(VECTORS, VECTORS, 0)


def test_frequent_keeps_each_common_words_own_vector():
    corpus = Corpus.from_texts(["w3 w3 w3 w1 w1 w2"], min_count=1)
    kept = frequent(VECTORS, corpus, 2)
    assert kept.words == ["w3", "w1"]
    np.testing.assert_array_equal(kept.vectors, VECTORS.vectors[[3, 1]])
    with pytest.raises(ValueError, match="listed_count"):
        frequent(VECTORS, corpus, 3)


def test_a_word_leans_by_its_share_and_not_by_its_count():
    corpus = Corpus.from_texts(["film film good good good good", "film bad"], min_count=1)
    assert leanings(corpus, np.array(["+", "-"])) == {"good": "+", "film": "-", "bad": "-"}
    assert leanings(corpus, None) == {}
