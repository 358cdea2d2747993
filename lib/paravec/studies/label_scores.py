"""Scores of predicted labels, in the form that tables and intervals take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paravec.experiments.intervals import macro_f1_by_item


def score_answers(truth: ArrayLike, answers: ArrayLike, training: ArrayLike) -> dict[str, Any]:
    """What `classify` would say of these predicted labels. `training` gives the majority class."""
    both = np.stack([np.asarray(truth, str), np.asarray(answers, str)])
    _, numbered = np.unique(both, return_inverse=True)
    true, predicted = numbered
    correct = true == predicted
    by_item = macro_f1_by_item(true, predicted)

    names, sizes = np.unique(training, return_counts=True)
    majority = float(np.mean(np.asarray(truth) == names[sizes.argmax()]))
    # Always answering that class gives it a recall of 1, and every other class an F1 of 0.
    majority_f1 = 2 * majority / (1 + majority) / len(np.unique(true))
    return {
        "accuracy": 100 * float(correct.mean()),
        "macro_f1": float(by_item.mean()),
        "majority": 100 * majority,
        "majority_f1": 100 * majority_f1,
        "correct": correct,
        "macro_f1_by_item": by_item.astype(np.float32),
    }
