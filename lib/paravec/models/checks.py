"""Checks on settings and input, with errors that name the cause and the cure."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
import psutil

from paravec.data.corpus import LONGEST_NGRAM, Corpus


def whole(name: str, value: Any, low: int = 1, high: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number {_span(low, high)}, not {value!r}.")
    return int(value)


def number(name: str, value: Any, low: float = 0, high: float = math.inf) -> float:
    real = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not real or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number {_span(low, high)}, not {value!r}.")
    return float(value)


def above_zero(name: str, value: Any) -> float:
    if number(name, value) == 0:
        raise ValueError(f"{name} must be above 0.")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[Any]) -> Any:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def fits_in_memory(rows: int, size: int) -> None:
    """Refuse at once a model that would otherwise be killed by the system minutes later."""
    needed, free = 4 * rows * size, psutil.virtual_memory().available
    if needed > free:
        raise MemoryError(
            f"The model needs {needed / 1e9:,.1f} GB ({rows:,} vectors of {size:,} numbers), but "
            f"{free / 1e9:,.1f} GB are free. Lower vector_size or ngrams, or raise min_count."
        )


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


def _span(low: float, high: float) -> str:
    return f"of at least {low}" if high == math.inf else f"from {low} to {high}"
