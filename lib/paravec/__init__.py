"""A runnable companion to two papers on word and text embeddings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paravec.data import Corpus
    from paravec.models.cluster_driven import ClusterDriven
    from paravec.models.local import ParagraphVector, Word2Vec
    from paravec.models.postprocess import Positivize
    from paravec.models.sppmi import SPPMI
    from paravec.models.storage import load
    from paravec.models.word_vectors import WordVectors

__all__ = [
    "SPPMI",
    "ClusterDriven",
    "Corpus",
    "ParagraphVector",
    "Positivize",
    "Word2Vec",
    "WordVectors",
    "load",
]

_HOMES = {
    "SPPMI": "models.sppmi",
    "ClusterDriven": "models.cluster_driven",
    "Corpus": "data",
    "ParagraphVector": "models.local",
    "Positivize": "models.postprocess",
    "Word2Vec": "models.local",
    "WordVectors": "models.word_vectors",
    "load": "models.storage",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without Numba or scikit-learn."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
