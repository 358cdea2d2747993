"""What is trained: a sum of terms, each naming what predicts what, and a penalty."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from .losses import Loss

Penalty = Callable[[np.ndarray, float], np.ndarray]  # (rows, rate) -> rows


class Matrix(IntEnum):
    WORDS = 0
    CONTEXTS = 1
    DOCUMENTS = 2


class Source(IntEnum):
    """The vector that is pulled towards a term's positive targets."""

    DOCUMENT = 0  # the document's, towards each of its words: PV-DBOW and CCD
    WORD = 1  # each word's, towards words drawn from the same document: PCD
    NEIGHBOUR = 2  # each window word's in turn, towards the centre word: skip-gram
    WINDOW = 3  # the window's mean, towards the centre word: CBOW
    WINDOW_AND_DOCUMENT = 4  # the same, with the document's vector in the mean: PV-DM
    DIVIDED_WINDOW = 7  # WINDOW, but its rows divide the gradient between them: PDC


@dataclass(frozen=True)
class Term:
    source: Source
    target: Matrix
    weight: float = 1.0  # scales the learning rate
    measure: str | Loss = "logistic"  # "cosine" only for Source.DOCUMENT and Source.WORD
    positive: int = 1  # targets for each step; above one only for Source.WORD

    @property
    def uses_document(self) -> bool:
        return self.source in (Source.DOCUMENT, Source.WINDOW_AND_DOCUMENT)

    @property
    def matrices(self) -> set[Matrix]:
        """Those on either side of its dot products."""
        sources = {Matrix.WORDS} if self.source != Source.DOCUMENT else set()
        return sources | {self.target} | ({Matrix.DOCUMENTS} if self.uses_document else set())


@dataclass(frozen=True)
class Objective:
    terms: tuple[Term, ...]
    window: int = 5
    negative: int = 5
    sample: float = 1e-3
    ns_exponent: float = 0.75
    penalty: str | Penalty = "l1"  # or "l2", on negative entries; or "mean", on the mean row
    strengths: tuple[float, ...] = (0.0, 0.0, 0.0)  # in the order of Matrix
    projected: tuple[Matrix, ...] = ()  # held at zero or above; their strength pulls towards zero

    @property
    def matrices(self) -> set[Matrix]:
        return {matrix for term in self.terms for matrix in term.matrices}

    @property
    def has_cosine(self) -> bool:
        return any(term.measure == "cosine" for term in self.terms)
