"""A runnable companion to two papers on word and text embeddings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from paravec.storage.old_pickles import register_moved_modules

if TYPE_CHECKING:
    from paravec.classifier.text_classifier import TextClassifier
    from paravec.data import Corpus
    from paravec.engine import Loss
    from paravec.model_loading import load
    from paravec.models.cluster_driven import ClusterDriven
    from paravec.models.count_based import SPPMI
    from paravec.models.local import ParagraphVector, Word2Vec
    from paravec.models.postprocess import Positivize, Shift, SplitSigns
    from paravec.models.recentring import AllButTheTop, Centre, NormalizeVariance
    from paravec.models.sif import SIF
    from paravec.models.sparse_codes import SparseCodes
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
    "Loss",
    "ParagraphVector",
    "Positivize",
    "TextClassifier",
    "Word2Vec",
    "WordVectors",
    "load",
]

_HOMES = {
    "AllButTheTop": "models.recentring",
    "Centre": "models.recentring",
    "ClusterDriven": "models.cluster_driven",
    "Corpus": "data",
    "load": "model_loading",
    "Loss": "engine",
    "NormalizeVariance": "models.recentring",
    "ParagraphVector": "models.local",
    "Positivize": "models.postprocess",
    "Shift": "models.postprocess",
    "SIF": "models.sif",
    "SparseCodes": "models.sparse_codes",
    "SplitSigns": "models.postprocess",
    "SPPMI": "models.count_based",
    "TextClassifier": "classifier.text_classifier",
    "Word2Vec": "models.local",
    "WordVectors": "models.word_vectors",
}

register_moved_modules()


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without Numba or scikit-learn."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
