"""The models that both papers start from: word2vec and the paragraph vector."""

from dataclasses import dataclass

import numpy as np

from paravec.engine import Matrix, Source, Term

from . import checks
from .neural import AveragingModel, NeuralModel

WINDOW_SOURCES = {"cbow": Source.WINDOW, "skipgram": Source.NEIGHBOUR}
WINDOW_RATES = {"cbow": 0.05, "skipgram": 0.025}  # the word2vec toolkit's


@dataclass(eq=False, repr=False, kw_only=True)
class Word2Vec(AveragingModel):
    """CBOW or skip-gram with negative sampling. A text's vector is the mean of its words'.

    architecture: "cbow" predicts a word from its window, and "skipgram" from each neighbour.

    `NeuralModel` describes the shared parameters.
    """

    architecture: str = "cbow"

    def _terms(self) -> list[Term]:
        return [Term(WINDOW_SOURCES[self.architecture], Matrix.CONTEXTS)]

    def _usual_rate(self) -> float:
        return WINDOW_RATES[self.architecture]

    def _check(self) -> None:
        checks.one_of("architecture", self.architecture, WINDOW_SOURCES)
        super()._check()


@dataclass(eq=False, repr=False, kw_only=True)
class ParagraphVector(NeuralModel):
    """Le and Mikolov's document vectors, trained to predict their documents' words.

    architecture: "dbow" (the document alone predicts) or "dm" (its mean with a window does).
    train_words: add skip-gram to PV-DBOW through the same context matrix, which is the model of
        Gerek et al. Without it PV-DBOW has no word vectors. PV-DM always trains them.

    `NeuralModel` describes the shared parameters.
    """

    architecture: str = "dbow"
    train_words: bool = False

    _is_for_words = False

    def _terms(self) -> list[Term]:
        if self.architecture == "dm":
            return [Term(Source.WINDOW_AND_DOCUMENT, Matrix.CONTEXTS)]
        words = [Term(Source.NEIGHBOUR, Matrix.CONTEXTS)] if self.train_words else []
        return [*words, Term(Source.DOCUMENT, Matrix.CONTEXTS)]

    def _usual_rate(self) -> float:
        return 0.05 if self.architecture == "dm" else 0.025

    def _check(self) -> None:
        checks.one_of("architecture", self.architecture, ("dbow", "dm"))
        checks.one_of("train_words", self.train_words, (False, True))
        super()._check()

    def _transform(self, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return self._infer(self._terms()[-1], tokens, offsets)
