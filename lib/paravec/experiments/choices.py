"""Which candidate each fold's validation texts choose, and the scores that follow from that.

One choice for all the folds of a cross-validated dataset would rest on every fold's validation
texts, which are the test texts of other folds. So each fold chooses for itself.
"""

from typing import Any

import numpy as np
import pandas as pd

from paravec.evaluation.classification import macro_f1

VALIDATION = "validation_accuracy"
BY_FOLD = "fold_validation_accuracies"
RISING = "still_rising"  # the column that marks a model which needs more epochs


def trials(
    tried: pd.DataFrame, groups: list[str], over: list[str], by: str, within: float
) -> pd.DataFrame:
    """A row for each candidate, with its validation score and no test score.

    `folds` lists the folds that choose it, and `chosen` says whether there is one. Data with a
    single split has the one fold 0.
    """
    if by not in tried:
        raise ValueError(f"run returns no {by}, so nothing can choose. Return one, or give by=.")
    rows = []
    for group in _grouped(tried, groups):
        candidates = _grouped(group, over)
        scores = [_fold_scores(candidate, by) for candidate in candidates]
        # A run that failed scores 0, which stands for every fold.
        if len({len(each) for each in scores if each.any()}) > 1:
            raise ValueError(
                "These candidates do not all have a validation score for each fold, so the folds "
                "cannot choose. Give them the same folds, and if some were replayed, train them "
                "again with replay=False."
            )
        by_fold = np.array(np.broadcast_arrays(*scores))  # candidates × folds
        by_fold[~by_fold.any(axis=1)] = -np.inf  # so that a failure cannot win a tie
        is_good = by_fold >= by_fold.max(axis=0) - within - 1e-9
        winners = is_good.argmax(axis=0)  # of equals, the first
        for place, candidate in enumerate(candidates):
            folds = np.flatnonzero(winners == place).tolist()
            labels = candidate[[*groups, *over]].to_dict("records")[0]
            score = candidate[by].astype(float).mean()
            rows.append(labels | {by: score, "chosen": bool(folds), "folds": folds})
    return pd.DataFrame(rows)


def as_chosen(
    runs: pd.DataFrame, labels: list[str], choices: pd.DataFrame, groups: list[str], over: list[str]
) -> pd.DataFrame:
    """The chosen candidates' rows. Where folds differ, one row takes each fold from its choice.

    `choices` is what `trials` gave. Such a row is labelled as the candidate that most folds chose.
    Rows that differ in `labels`, such as the seed, are kept apart.
    """
    keys = [*groups, *over]
    chosen = runs.merge(choices.loc[choices["chosen"], [*keys, "folds"]], on=keys)
    others = [name for name in labels if name not in keys]
    rows = []
    for group in _grouped(chosen, groups):
        for parts in _grouped(group, others):
            rows.append(_spliced(parts, group) if len(parts) > 1 else parts.to_dict("records")[0])
    return pd.DataFrame(rows).drop(columns="folds")


def _spliced(parts: pd.DataFrame, group: pd.DataFrame) -> dict[str, Any]:
    """One row from several candidates' rows. Any row of their `group` may describe the items."""
    described = group.dropna(subset="item_folds").iloc[0]
    folds, truth = described["item_folds"], described["item_labels"]
    choice_of = {fold: place for place, own in enumerate(parts["folds"]) for fold in own}
    choice = np.array([choice_of[fold] for fold in sorted(choice_of)])

    def picked(column: str, rows: np.ndarray) -> np.ndarray:
        return np.stack(list(parts[column]))[rows, np.arange(len(rows))]

    row = parts.to_dict("records")[np.bincount(choice).argmax()]
    correct = picked("correct", choice[folds])
    row["correct"] = correct
    row["accuracy"] = 100 * float(correct.mean())
    row["fold_accuracies"] = picked("fold_accuracies", choice).tolist()
    row |= dict.fromkeys(["macro_f1", "C", VALIDATION, BY_FOLD])  # these were one candidate's
    if "predictions" in parts:
        row["predictions"] = picked("predictions", choice[folds])
        row["macro_f1"] = macro_f1(truth, row["predictions"])
    if parts[BY_FOLD].notna().all():
        row[BY_FOLD] = picked(BY_FOLD, choice).tolist()
        row[VALIDATION] = float(np.mean(row[BY_FOLD]))
    if RISING in parts:
        row[RISING] = bool(parts[RISING].eq(True).any())
    return row


def _fold_scores(candidate: pd.DataFrame, by: str) -> np.ndarray:
    """A score for each fold, or one for them all if the runs tell no folds apart."""
    if by == VALIDATION and BY_FOLD in candidate and candidate[BY_FOLD].notna().all():
        return np.mean(list(candidate[BY_FOLD]), axis=0)
    # A handful of texts leaves none for validation.
    return np.array([candidate[by].astype(float).fillna(0).mean()])


def _grouped(frame: pd.DataFrame, names: list[str]) -> list[pd.DataFrame]:
    if not names:
        return [frame]
    return [rows for _, rows in frame.groupby(names, sort=False, dropna=False)]
