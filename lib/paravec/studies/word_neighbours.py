"""What it takes to judge words' neighbours: which words to try, and their nearest words."""

from collections.abc import Container
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from paravec.data import Corpus
from paravec.models import checks
from paravec.models.word_vectors import WordVectors


def frequent(vectors: WordVectors, corpus: Corpus, least: int) -> WordVectors:
    """The vectors of the words that occur at least `least` times, commonest first."""
    words = corpus.words[: (corpus.counts >= checks.whole("listed_count", least)).sum()]
    if len(words) < 2:
        raise ValueError(f"Too few words occur {least} times. Lower listed_count, or add texts.")
    return WordVectors(words, vectors[words])


def draw_targets(vectors: WordVectors, among: Container[str], size: int) -> list[str]:
    """At most `size` of the words that are in `among`, in their order. The draw never varies."""
    words = [word for word in vectors if word in among]
    drawn = np.random.default_rng(0).permutation(len(words))[: checks.whole("targets", size, 2)]
    return [words[row] for row in sorted(drawn)]


def nearest(
    vectors: WordVectors, targets: list[str], among: Container[str], topn: int
) -> dict[str, list[str]]:
    """Each target's nearest other words by cosine, nearest first, counting only those `among`."""
    words = [word for word in vectors if word in among]
    unit, found = normalize(vectors[words]), {}
    for target in targets:
        order = np.argsort(-(unit @ vectors[target]), kind="stable")[: topn + 1]
        found[target] = [words[row] for row in order if words[row] != target][:topn]
    return found


def leanings(corpus: Corpus, labels: np.ndarray | None) -> dict[str, Any]:
    """For each word, the label of whose texts it makes up the largest share. None gives none."""
    if labels is None:
        return {}
    names, counts = np.unique(labels), corpus.term_document_counts()
    totals = np.vstack([np.asarray(counts[labels == name].sum(axis=0)) for name in names])
    leaning = names[normalize(totals, norm="l1").argmax(axis=0)]
    return dict(zip(corpus.words, leaning.tolist(), strict=True))
