"""The rows that a model's `init` gives its words to start from."""

import os
from typing import Any

import numpy as np

from paravec.storage.model_files import require_saved

from .train_and_infer import LARGEST_ENTRY
from .word_vectors import WordVectors


def initial_vectors(init: Any, words: list[str], size: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `words` of those that `init` has, and their vectors."""
    given = require_saved(init)
    if isinstance(given, str | os.PathLike):
        given = WordVectors.load_word2vec_format(given)
    if not isinstance(given, WordVectors):
        raise TypeError(f"init takes a WordVectors or a file's path, not {given!r:.60}.")
    if (width := given.vectors.shape[1]) != size:
        raise ValueError(f"init's vectors need vector_size={width}, not {size}.")
    positions = np.flatnonzero([word in given for word in words])
    rows = given[[words[position] for position in positions]]
    if not np.abs(rows).max(initial=0) < LARGEST_ENTRY:
        raise ValueError(
            f"init's numbers must be finite, and within ±{LARGEST_ENTRY}. Scale them down."
        )
    return positions, rows
