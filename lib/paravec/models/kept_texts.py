"""The encoded texts that a model keeps, so that it can make their vectors when asked."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from paravec.data import Corpus

Batch = tuple[np.ndarray, np.ndarray]  # tokens and offsets


@dataclass(frozen=True, eq=False)
class TrainingTexts:
    """A batch from `fit`, and one from each `partial_fit`. They are kept in memory only."""

    batches: tuple[Batch, ...] = ()

    def extended(self, corpus: Corpus) -> "TrainingTexts":
        return TrainingTexts((*self.batches, (corpus.tokens, corpus.offsets)))

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """A pickle gets None, since a model that is handed on must not give away its texts."""
        return type(None), ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
