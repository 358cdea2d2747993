"""A runnable companion to two papers on word and text embeddings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paravec.data import Corpus
    from paravec.models.centring import SIF, AllButTheTop, Centre, NormalizeVariance
    from paravec.models.cluster_driven import ClusterDriven
    from paravec.models.local import ParagraphVector, Word2Vec
    from paravec.models.postprocess import Positivize, Shift, SplitSigns
    from paravec.models.sparse_codes import SparseCodes
    from paravec.models.sppmi import SPPMI
    from paravec.models.storage import load
    from paravec.models.word_vectors import WordVectors

__all__ = [
    "SIF",
    "AllButTheTop",
    "Centre",
    "NormalizeVariance",
    "Shift",
    "SplitSigns",
    "SparseCodes",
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
    "AllButTheTop": "models.centring",
    "Centre": "models.centring",
    "ClusterDriven": "models.cluster_driven",
    "Corpus": "data",
    "load": "models.storage",
    "NormalizeVariance": "models.centring",
    "ParagraphVector": "models.local",
    "Positivize": "models.postprocess",
    "Shift": "models.postprocess",
    "SIF": "models.centring",
    "SparseCodes": "models.sparse_codes",
    "SplitSigns": "models.postprocess",
    "SPPMI": "models.sppmi",
    "Word2Vec": "models.local",
    "WordVectors": "models.word_vectors",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without Numba or scikit-learn."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
