import numpy as np

from paravec import Corpus
from paravec.studies.dimension_coherence import read_dimensions


def test_a_dimension_is_read_by_its_topic_and_an_unused_one_scores_one():
    random = np.random.default_rng(0)
    topics = np.arange(400) % 4
    texts = [[f"{'abcd'[topic]}{k}" for k in random.integers(10, size=4)] for topic in topics]
    vectors = np.eye(5)[topics] * random.uniform(1, 2, (400, 1))  # no text uses the fifth
    ratios, words = read_dimensions(vectors, Corpus.from_texts(texts, min_count=1))
    assert [{word[0] for word in top} for top in words[:4]] == [{"a"}, {"b"}, {"c"}, {"d"}]
    assert (ratios[:4] > 5).all() and ratios[4] == 1 and words[4] == []
