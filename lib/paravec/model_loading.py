"""`paravec.load`, and the classes that a model file may name. No others are ever built."""

from typing import Any

from paravec.classifier.text_classifier import TextClassifier
from paravec.models.cluster_driven import ClusterDriven
from paravec.models.count_based import LSA, SPPMI
from paravec.models.local import ParagraphVector, Word2Vec
from paravec.rivals.gensim_doc2vec import GensimParagraphVector
from paravec.rivals.pdc_hdc import HDC, PDC
from paravec.storage.files import PathLike
from paravec.storage.model_files import read_model

CLASSES = (
    ClusterDriven,
    GensimParagraphVector,
    HDC,
    LSA,
    ParagraphVector,
    PDC,
    SPPMI,
    TextClassifier,
    Word2Vec,
)


def load(path: PathLike, *, mmap: bool = False) -> Any:
    """Open a saved model. With `mmap=True` its arrays are mapped, and shared between processes."""
    return read_model(path, {kind.__name__: kind for kind in CLASSES}, mmap=mmap)
