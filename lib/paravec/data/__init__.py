"""Tokenising, and the encoded Corpus. Start with corpus.py.

`datasets/` loads the papers' data, and `readers/` a user's own files.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from paravec.data.corpus import Corpus, encode_texts
from paravec.data.default_tokenizer import tokenize
from paravec.data.tokenizers import (
    tokenize_reviews_in_any_script,
    tokenize_wikipedia,
)

if TYPE_CHECKING:
    from paravec.data.datasets.loading import Dataset, load_analogies, load_dataset, load_word_pairs
    from paravec.data.readers.reading import read_texts
    from paravec.data.readers.streams import stream_texts

tokenize_reviews = tokenize_reviews_in_any_script

__all__ = [
    "Corpus",
    "Dataset",
    "encode_texts",
    "load_analogies",
    "load_dataset",
    "load_word_pairs",
    "read_texts",
    "stream_texts",
    "tokenize",
    "tokenize_reviews",
    "tokenize_wikipedia",
]


def __getattr__(name: str) -> Any:
    """Import the loaders on first use: a process that only trains never needs them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"read_texts": "readers.reading", "stream_texts": "readers.streams"}.get(
        name, "datasets"
    )
    return getattr(import_module(f"{__name__}.{module}"), name)
