"""Scores for a classifier that gives labels, in the form that tables and intervals take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paravec.experiments.intervals import macro_f1_by_item


def score_answers(truth: ArrayLike, answers: ArrayLike, training: ArrayLike) -> dict[str, Any]:
    """What `classify` would say of these predicted labels. `training` gives the majority class."""
    both = np.stack([np.asarray(truth, str), np.asarray(answers, str)])
    y, said = np.unique(both, return_inverse=True)[1]
    names, sizes = np.unique(training, return_counts=True)
    guessed = np.asarray(truth) == names[sizes.argmax()]
    by_item = macro_f1_by_item(y, said)
    return {
        "accuracy": 100 * float(np.mean(y == said)),
        "macro_f1": float(by_item.mean()),
        "majority": 100 * float(guessed.mean()),
        "majority_f1": 200 * float(guessed.mean() / (1 + guessed.mean())) / len(np.unique(y)),
        "correct": y == said,
        "macro_f1_by_item": by_item.astype(np.float32),
    }
