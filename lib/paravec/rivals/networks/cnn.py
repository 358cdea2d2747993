"""The convolutional network for sentences (Kim, EMNLP 2014), in its "non-static" form."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paravec.data import Corpus
from paravec.data.argument_checks import whole
from paravec.rivals.networks.pytorch import require
from paravec.rivals.networks.text_network import (
    Tensor,
    TextNetwork,
    Texts,
    convolve,
    dropout,
    glorot,
    look_up,
)

WIDTHS = (3, 4, 5)
DROPOUT = 0.5
LONGEST = 3.0  # the limit on the length of each class's weights


@dataclass(eq=False, repr=False, kw_only=True)
class CNN(TextNetwork):
    """`filters` of each width slide along the words, and their highest values are classified.

    The word vectors are trained too. Kim uses Adadelta, and we AdaGrad, like the other networks.
    """

    filters: int = 100
    learning_rate: float = 0.02

    def _first_weights(
        self, corpus: Corpus, labels: np.ndarray, rng: Generator
    ) -> dict[str, np.ndarray]:
        features, classes = whole("filters", self.filters) * len(WIDTHS), len(self.classes_)
        return {
            "words": self._first_words(0.25, rng),
            **{f"width {n}": glorot(rng, self.filters, self.vector_size, n) for n in WIDTHS},
            "filter bias": np.zeros(features),
            "output": np.zeros((classes, features)),
            "output bias": np.zeros(classes),
        }

    def _scores(self, texts: Texts, rng: Generator | None) -> Tensor:
        torch, weights = require(), self.weights_
        if rng is not None:
            weights["output"].data.renorm_(2, 0, LONGEST)
        rows = look_up(weights["words"], np.concatenate(texts))
        lengths = np.array([len(text) for text in texts])
        highest = [convolve(rows, lengths, weights[f"width {n}"], k=1) for n in WIDTHS]
        features = (torch.cat(highest, dim=1).flatten(1) + weights["filter bias"]).relu()
        return dropout(features, DROPOUT, rng) @ weights["output"].T + weights["output bias"]
