"""Scores for vectors: word analogies and word similarity here, text classification beside them."""

from paravec.evaluation.word_analogy import analogies
from paravec.evaluation.word_similarity import similarity

__all__ = ["analogies", "similarity"]
