"""Checks on settings and input, with errors that name the cause and the cure."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from paravec.data.argument_checks import above_zero, fits_in_memory, number, one_of, whole
from paravec.data.corpus import LONGEST_NGRAM, Corpus
from paravec.data.tokenizers import Tokenizer, same_rule

if TYPE_CHECKING:  # the estimators that train nothing start without Numba
    from paravec.engine import Objective

__all__ = ["above_zero", "consistent", "fits_in_memory", "number", "one_of", "whole"]


def consistent(corpus: Corpus) -> None:
    """Refuse a Corpus that was made or changed by hand wrongly: kernels check no bounds."""
    tokens, offsets, counts, size = corpus.tokens, corpus.offsets, corpus.counts, len(corpus.words)
    whole("A Corpus's ngrams", corpus.ngrams, high=LONGEST_NGRAM)
    arrays = tokens, offsets, counts
    if not all(isinstance(a, np.ndarray) and a.ndim == 1 and a.dtype.kind == "i" for a in arrays):
        fault = "tokens, offsets and counts must be flat arrays of signed integers"
    elif len(counts) != size or len(set(corpus.words)) != size or counts.min(initial=1) < 1:
        fault = "words must be distinct, each with one count above 0"
    elif tokens.min(initial=0) < 0 or tokens.max(initial=0) >= size:
        fault = f"tokens must be indexes into its {size:,} words"
    elif not len(offsets) or np.diff(offsets, prepend=0, append=len(tokens)).min() < 0:
        fault = f"offsets must rise, and stay within its {len(tokens):,} tokens"
    else:
        return
    raise ValueError(f"The Corpus is inconsistent: its {fault}. Make it with Corpus.from_texts.")


def same_tokenizer(tokenizer: Tokenizer | None, corpus: Corpus) -> None:
    if tokenizer and not same_rule(tokenizer, corpus.tokenizer):
        raise ValueError(
            "The Corpus was made with another tokenizer than the model's. "
            "Set tokenizer in Corpus.from_texts, or pass the texts."
        )


def has_effect(model: Any, objective: "Objective") -> None:
    """Warn of settings that are allowed, but would not do what was meant."""
    used, faults = sorted(objective.matrices), []
    felt = any(objective.strengths[matrix] or matrix in objective.projected for matrix in used)
    if not felt and (model.penalty == "project" or (model.penalty and model.penalty_strength)):
        trained = " and ".join(matrix.name.lower() for matrix in used)
        faults += [f"penalize={model.penalize!r} changes no training: this model trains {trained}."]
    if any(term.matrices <= set(objective.projected) for term in objective.terms):
        faults += [
            'penalty="project" acts on both sides of a dot product here, which drives the '
            'vectors to zero. Name one side, as in penalize=["documents"].'
        ]
    if model.shared_negatives and objective.has_cosine:
        faults += ['shared_negatives changes nothing with measure="cosine".']
    for fault in faults:
        warnings.warn(fault, stacklevel=6)


def unchanged(model: Any, fitted_as: dict[str, Any], but: tuple[str, ...]) -> None:
    for name, fitted in fitted_as.items():
        if name not in but and getattr(model, name) != fitted:
            raise ValueError(f"partial_fit cannot change {name}={fitted!r}. Set it back, or fit.")
