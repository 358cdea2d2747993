"""Datasets, users' files, tokenisers and the encoded Corpus.

Four groups of modules, each best read from its first:

- Encoding: corpus, tokenizers, encoding, pieces, ids; with arrays, scratch and arguments.
- The papers' data: datasets, catalogue, downloads, formats, samples, lexicons.
- Large files, which are streamed: streams, archives, limits.
- Untidy files, which no result of the papers depends on: reading, folders, kinds, decoding;
  delimited, records and spreadsheets for the formats; tables, columns, labels and names for
  finding the texts and labels in them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from paravec.data.corpus import Corpus, encode_texts
from paravec.data.tokenizers import tokenize, tokenize_reviews, tokenize_wikipedia

if TYPE_CHECKING:
    from paravec.data.datasets import Dataset, load_analogies, load_dataset, load_word_pairs
    from paravec.data.reading import read_texts
    from paravec.data.streams import stream_texts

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
    module = {"read_texts": "reading", "stream_texts": "streams"}.get(name, "datasets")
    return getattr(import_module(f"{__name__}.{module}"), name)
