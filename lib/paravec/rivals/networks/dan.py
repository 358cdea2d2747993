"""The deep averaging network (Iyyer, Manjunatha, Boyd-Graber and Daumé III, ACL 2015)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paravec.data import Corpus
from paravec.data.argument_checks import number, whole
from paravec.rivals.networks.pytorch import require
from paravec.rivals.networks.text_network import Tensor, TextNetwork, Texts, glorot, look_up


@dataclass(eq=False, repr=False, kw_only=True)
class DAN(TextNetwork):
    """The mean of a text's word vectors, passed through `depth` layers of the same width.

    In training, each word is left out of the mean with probability `word_dropout`. With no `init`,
    this is the paper's DAN-RAND. The defaults are those of the authors' code, which also has a
    slight weight decay.
    """

    depth: int = 3
    word_dropout: float = 0.3
    learning_rate: float = 0.005
    batch_size: int = 15

    def _first_weights(
        self, corpus: Corpus, labels: np.ndarray, rng: Generator
    ) -> dict[str, np.ndarray]:
        number("word_dropout", self.word_dropout, 0, 1)
        weights, size = {"words": self._first_words(0.08, rng)}, self.vector_size
        for layer, width in enumerate([size] * whole("depth", self.depth) + [len(self.classes_)]):
            weights |= {
                f"layer {layer}": glorot(rng, width, size),
                f"bias {layer}": np.zeros(width),
            }
        return weights

    def _scores(self, texts: Texts, rng: Generator | None) -> Tensor:
        torch, weights = require(), self.weights_
        if rng is not None:
            texts = [text[rng.random(len(text)) >= self.word_dropout] for text in texts]
        lengths = np.array([len(text) for text in texts])
        words, columns = np.unique(np.concatenate(texts), return_inverse=True)
        shares = np.zeros((len(texts), len(words)), np.float32)  # of each word in each text
        rows = np.repeat(np.arange(len(texts)), lengths)
        np.add.at(shares, (rows, columns), 1 / lengths[rows].astype(np.float32))

        values = torch.from_numpy(shares) @ look_up(weights["words"], words)
        for layer in range(self.depth + 1):
            values = values.relu() if layer else values
            values = values @ weights[f"layer {layer}"].T + weights[f"bias {layer}"]
        return values
