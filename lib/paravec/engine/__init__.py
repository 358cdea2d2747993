"""The trainer. It knows arrays, and nothing of files, texts or scikit-learn."""

from .driver import Trainer, inference_visits, stop_when, training_visits
from .objective import Matrix, Objective, Source, Term
from .simd import aligned_rows

# Raise this whenever a seed gives other bits than before: cached runs are filed under it.
ENGINE_VERSION = 1

__all__ = [
    "ENGINE_VERSION",
    "Matrix",
    "Objective",
    "Source",
    "Term",
    "Trainer",
    "aligned_rows",
    "inference_visits",
    "stop_when",
    "training_visits",
]
