"""Zhao et al.'s cluster-driven models, alone or integrated with a local model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paravec.engine import Loss, Matrix, Source, Term
from paravec.storage.model_files import require_saved

from . import checks
from .kept_texts import TrainingTexts
from .local import WINDOW_RATES, WINDOW_SOURCES
from .neural import MOST_PER_STEP, NeuralModel
from .train_and_infer import average

POOLINGS = {"average": ["average"], "paragraph": ["paragraph"], "concat": ["average", "paragraph"]}


@dataclass(eq=False, repr=False, kw_only=True)
class ClusterDriven(NeuralModel):
    """Word vectors trained so that the words of each text form a cluster.

    cluster: "centric" (CCD) pulls words towards their text's centroid; "pairwise" (PCD) pulls
        each towards `positive` other words of its text.
    positive: how many those are, at most 1,000.
    local: None, "cbow" or "skipgram", the window model to integrate with.
    global_weight: λ of eq. 7, from 0 (the window model alone) to 1 (the cluster alone). "auto" is
        1 with no local model, else 0.6 (centric) or 0.1 (pairwise).
    measure: "logistic" or "squared" (Table 1). "auto" is logistic for centric, else squared.
        "cosine" is the logistic measure with a scaled cosine in place of the dot product.
        A `Loss` is a measure of your own.
    pooling: a text's vector is the "average" of its words', a "paragraph" vector fitted against
        them, or "concat", both in that order. Changing it needs no new fit.

    `NeuralModel` describes the shared parameters.
    """

    cluster: str = "centric"
    local: str | None = None
    global_weight: float | str = "auto"
    measure: str | Loss = "auto"
    positive: int = 5
    pooling: str = "average"

    @property
    def centroids_(self) -> np.ndarray:
        """CCD's centroid of each training text."""
        cluster = self._terms()[-1]
        if not (cluster.uses_document and cluster.weight):
            raise AttributeError('Centroids need cluster="centric" and a global_weight above 0.')
        return self._per_text("documents")

    @property
    def document_vectors_(self) -> np.ndarray:
        """The training texts' vectors under the current `pooling`, each part computed once."""
        parts = self._document_blocks()
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if batch := state.pop("_training_texts", None):  # an earlier release pickled the texts
            state["_texts"] = TrainingTexts((batch,))
        super().__setstate__(state)

    def _terms(self) -> list[Term]:
        centric = self.cluster == "centric"
        weight = self.global_weight
        if weight == "auto":
            weight = 1 if self.local is None else 0.6 if centric else 0.1
        weight = checks.number("global_weight", weight, 0, 1)
        measure = self.measure if self.measure != "auto" else "logistic" if centric else "squared"
        source, positive = (Source.DOCUMENT, 1) if centric else (Source.WORD, self.positive)
        cluster = Term(source, Matrix.WORDS, weight, measure, positive)
        if self.local is not None:
            return [Term(WINDOW_SOURCES[self.local], Matrix.CONTEXTS, 1 - weight), cluster]
        if weight != 1:
            raise ValueError(
                f'global_weight={weight:g} needs a local model. Set local="cbow" or "skipgram".'
            )
        return [cluster]

    def _usual_rate(self) -> float:
        return WINDOW_RATES[self.local or "cbow"]

    def _check(self) -> None:
        checks.one_of("cluster", self.cluster, ("centric", "pairwise"))
        checks.one_of("local", self.local, (None, *WINDOW_SOURCES))
        if not isinstance(require_saved(self.measure), Loss):
            checks.one_of("measure", self.measure, ("auto", "logistic", "squared", "cosine"))
        checks.whole("positive", self.positive, high=MOST_PER_STEP)
        self._parts()
        super()._check()

    def _parts(self) -> list[str]:
        return POOLINGS[checks.one_of("pooling", self.pooling, POOLINGS)]

    def _document_blocks(self) -> list[np.ndarray]:
        return [self._per_text(part) for part in self._parts()]

    def _vectors(self, name: str, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        if name == "average":
            return average(self._array("words"), tokens, offsets)
        if name == "documents":  # the centroids
            return self._infer(self._terms()[-1], tokens, offsets)
        measure = "cosine" if self.measure == "cosine" else "logistic"
        return self._infer(Term(Source.DOCUMENT, Matrix.WORDS, measure=measure), tokens, offsets)

    def _transform(self, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return np.hstack([self._vectors(part, tokens, offsets) for part in self._parts()])

    def _output_size(self) -> int:
        return super()._output_size() * len(self._parts())
