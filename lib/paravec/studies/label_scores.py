"""Scores of predicted labels, in the form that tables and intervals take."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paravec.evaluation.classification import classify, stratified_folds, tested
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


def score_vectors(
    vectors: np.ndarray, labels: list[str], held_out: list[str], folds: int, seed: int
) -> Iterator[dict[str, Any]]:
    """Cross-validate on the rows of `labels`. Then learn from them all, and score any later rows.

    `held_out` holds the labels of those later rows.
    """
    every = np.array(labels + held_out)
    rows = np.arange(len(vectors))
    splits = {"cross-validated": stratified_folds(labels, folds, seed)}
    if held_out:
        splits["held-out"] = [(rows[: len(labels)], rows[len(labels) :])]
    for name, split in splits.items():
        numbers = classify(vectors, every, split)["predictions"]
        answers = np.unique(every)[numbers]
        yield {"texts": name, **score_answers(every[tested(split)], answers, labels)}
