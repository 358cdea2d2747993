"""The convolutional network for documents (Denil et al., 2014; arXiv:1406.3830)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paravec.data import Corpus
from paravec.data.argument_checks import whole
from paravec.rivals.networks.text_network import (
    Tensor,
    TextNetwork,
    Texts,
    convolve,
    dropout,
    glorot,
    look_up,
)

WIDTH = 5
SENTENCE_K, DOCUMENT_K = 4, 2  # how many of each filter's highest values are kept
DROPOUT = 0.2  # ours, on the word vectors
STOPS = ".!?。"


@dataclass(eq=False, repr=False, kw_only=True)
class DCNN(TextNetwork):
    """One convolution turns words into a sentence's vector, and another those into a document's.

    Each is followed by k-max pooling and tanh. A sentence ends at a full stop, `!` or `?`, so the
    tokeniser must keep those.
    """

    vector_size: int = 10
    min_count: int = 5
    learning_rate: float = 0.05
    sentence_filters: int = 6
    document_filters: int = 15

    def _first_weights(
        self, corpus: Corpus, labels: np.ndarray, rng: Generator
    ) -> dict[str, np.ndarray]:
        lower = whole("sentence_filters", self.sentence_filters)
        upper = whole("document_filters", self.document_filters)
        return {
            "words": self._first_words(0.05, rng),
            "sentence": glorot(rng, lower, self.vector_size, WIDTH),
            "sentence bias": np.zeros((lower, 1)),
            "document": glorot(rng, upper, lower * SENTENCE_K, WIDTH),
            "document bias": np.zeros((upper, 1)),
            "output": glorot(rng, len(self.classes_), upper * DOCUMENT_K),
            "output bias": np.zeros(len(self.classes_)),
        }

    def _scores(self, texts: Texts, rng: Generator | None) -> Tensor:
        weights = self.weights_
        stops = [self.vocabulary_[stop] for stop in STOPS if stop in self.vocabulary_]
        sentences = [_sentence_lengths(text, stops) for text in texts]
        levels = {
            "sentence": (np.concatenate(sentences), SENTENCE_K),
            "document": (np.array([len(each) for each in sentences]), DOCUMENT_K),
        }
        rows = dropout(look_up(weights["words"], np.concatenate(texts)), DROPOUT, rng)
        for level, (lengths, k) in levels.items():
            highest = convolve(rows, lengths, weights[level], k)
            rows = (highest + weights[f"{level} bias"]).tanh().flatten(1)
        return rows @ weights["output"].T + weights["output bias"]


def _sentence_lengths(text: np.ndarray, stops: list[int]) -> np.ndarray:
    is_stop = np.isin(text, stops)
    starts = 1 + np.flatnonzero(is_stop[:-1] & ~is_stop[1:])  # so "..." ends one sentence
    return np.diff([0, *starts, len(text)])
