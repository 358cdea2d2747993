"""The rule behind `epochs="auto"`. docs/api.md states it, and says how well it does."""

import math

import numpy as np

from paravec.data import Corpus
from paravec.engine import Objective, Source
from paravec.engine.sampling import keep_chances

FEWEST = 10
MOST = 640
# Epochs × √tokens. Word vectors lose nothing by long training, so alone they get more.
EFFORT_WITH_WORDS_ALONE = 55_000
EFFORT_WITH_TEXT_VECTORS = 20_000
# With fewer updates a text's own vector is mostly noise, and with more it overfits.
UPDATES_PER_TEXT = (3000, 7000)
# PV-DM's vector is only one row of a window's mean, so it learns more slowly.
UPDATES_PER_TEXT_IN_A_WINDOW = (3500, 7000)


def auto_epochs(corpus: Corpus, objective: Objective, for_words: bool = True) -> int:
    """More epochs for a smaller corpus, and for shorter texts if each has a vector to learn.

    `for_words` says that the word vectors are the model's product, and a text's own only a means.
    After `partial_fit`, the counts are of all the texts so far. So a small batch gets the epochs
    that suit the whole, and does not overwrite what was learned before.
    """
    kept = (corpus.counts * keep_chances(corpus.counts, objective.sample)).sum()
    epochs = 0.0
    if for_words:
        weight = sum(term.weight for term in objective.terms if not term.uses_document)
        epochs = min(2 * weight, 1) * EFFORT_WITH_WORDS_ALONE / math.sqrt(kept)
    if any(term.uses_document for term in objective.terms):
        epochs = max(epochs, _for_text_vectors(corpus, objective, kept))
    return min(max(round(epochs), FEWEST), MOST)


def _for_text_vectors(corpus: Corpus, objective: Objective, kept: float) -> float:
    kept_share = kept / corpus.counts.sum()
    kept_per_text = max(kept_share * len(corpus.tokens) / len(corpus), 1)
    updates = kept_per_text * EFFORT_WITH_TEXT_VECTORS / math.sqrt(kept)
    in_a_window = any(term.source == Source.WINDOW_AND_DOCUMENT for term in objective.terms)
    bounds = UPDATES_PER_TEXT_IN_A_WINDOW if in_a_window else UPDATES_PER_TEXT
    return np.clip(updates, *bounds) / kept_per_text
