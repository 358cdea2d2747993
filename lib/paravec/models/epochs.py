"""The rule behind `epochs="auto"`. docs/api.md states it, and says how well it does."""

import math

import numpy as np

from paravec.data import Corpus
from paravec.engine import Objective
from paravec.engine.sampling import keep_chances

FEWEST = 10
MOST = 640
# Epochs × √tokens. Word vectors lose nothing by long training, so alone they get more.
EFFORT_WITH_WORDS_ALONE = 55_000
EFFORT_WITH_TEXT_VECTORS = 20_000
# With fewer updates a text's own vector is mostly noise, and with more it overfits.
UPDATES_PER_TEXT = (3000, 7000)


def auto_epochs(corpus: Corpus, objective: Objective) -> int:
    """More epochs for a smaller corpus, and for shorter texts if each has a vector to learn.

    After `partial_fit`, the counts are of all the texts so far. So a small batch gets the epochs
    that suit the whole, and does not overwrite what was learned before.
    """
    kept = (corpus.counts * keep_chances(corpus.counts, objective.sample)).sum()
    if any(term.uses_document for term in objective.terms):
        kept_share = kept / corpus.counts.sum()
        kept_per_text = max(kept_share * len(corpus.tokens) / len(corpus), 1)
        updates = kept_per_text * EFFORT_WITH_TEXT_VECTORS / math.sqrt(kept)
        epochs = np.clip(updates, *UPDATES_PER_TEXT) / kept_per_text
    else:
        epochs = EFFORT_WITH_WORDS_ALONE / math.sqrt(kept)
    return min(max(round(epochs), FEWEST), MOST)
