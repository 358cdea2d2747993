"""The trainer. It knows arrays, and nothing of files, texts or scikit-learn."""

from paravec.machine.simd import aligned_rows
from paravec.machine.threads import stop_when

from .losses import Loss
from .objective import Matrix, Objective, Penalty, Source, Term
from .sharing_trainer import SharingTrainer
from .trainer import Trainer
from .training_order import inference_visits, training_visits

# Raise this whenever a seed gives other bits under the same description of a checkpoint.
ENGINE_VERSION = 1

__all__ = [
    "ENGINE_VERSION",
    "Loss",
    "Matrix",
    "Objective",
    "Penalty",
    "SharingTrainer",
    "Source",
    "Term",
    "Trainer",
    "aligned_rows",
    "inference_visits",
    "stop_when",
    "training_visits",
]
