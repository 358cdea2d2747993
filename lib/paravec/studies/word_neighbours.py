"""What it takes to judge words' neighbours: which words to try, and their nearest words."""

from collections.abc import Container
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from paravec.data import Corpus, load_dataset, tokenize_reviews
from paravec.models import checks
from paravec.models.word_vectors import WordVectors
from paravec.runs.corpus_cache import encode

LEAST_COVERED = 0.75  # of the tokens. The parts of speech cover 95% of reviews, and 45% of German


def frequent(vectors: WordVectors, corpus: Corpus, least: int) -> WordVectors:
    """The vectors of the words that occur at least `least` times, commonest first."""
    is_frequent = corpus.counts >= checks.whole("listed_count", least)
    words = corpus.words[: is_frequent.sum()]
    if len(words) < 2:
        raise ValueError(f"Too few words occur {least} times. Lower listed_count, or add texts.")
    return WordVectors(words, vectors[words])


def draw_targets(vectors: WordVectors, among: Container[str], size: int) -> list[str]:
    """At most `size` of the words that are in `among`, in their order. The draw never varies."""
    size = checks.whole("targets", size, 2)
    words = [word for word in vectors if word in among]
    shuffled_rows = np.random.default_rng(0).permutation(len(words))
    return [words[row] for row in sorted(shuffled_rows[:size])]


def nearest(
    vectors: WordVectors, targets: list[str], among: Container[str], topn: int
) -> dict[str, list[str]]:
    """Each target's nearest other words by cosine, nearest first, counting only those `among`."""
    words = [word for word in vectors if word in among]
    directions = normalize(vectors[words])
    neighbours = {}
    for target in targets:
        closeness = directions @ vectors[target]
        rows = np.argsort(-closeness, kind="stable")[: topn + 1]  # one may be the target's own
        others = [words[row] for row in rows if words[row] != target]
        neighbours[target] = others[:topn]
    return neighbours


def leanings(corpus: Corpus, labels: np.ndarray | None) -> dict[str, Any]:
    """For each word, the label of whose texts it makes up the largest share. None gives none."""
    if labels is None:
        return {}
    names = np.unique(labels)
    counts = corpus.term_document_counts()
    by_label = [np.asarray(counts[labels == name].sum(axis=0)) for name in names]
    shares = normalize(np.vstack(by_label), norm="l1")  # each label's row adds up to 1
    leaning = names[shares.argmax(axis=0)]
    return dict(zip(corpus.words, leaning.tolist(), strict=True))


def is_english(experiment: Any, datasets: dict[str, Any], lexicon: Any) -> bool:
    """Whether an English lexicon covers enough of a reader's texts. If not, it says so."""
    if not experiment.own:
        return True
    corpus = encode(*map(load_dataset, datasets.values()), tokenizer=tokenize_reviews, min_count=1)
    is_known = np.array([word in lexicon.entries for word in corpus.words])
    share = corpus.counts[is_known].sum() / corpus.counts.sum()
    if share < LEAST_COVERED:
        experiment.say(
            f"> **What needs an English lexicon is left out.** It knows only {share:.0%} of your "
            "texts' tokens, so it cannot judge parts of speech or valence."
        )
    return bool(share >= LEAST_COVERED)
