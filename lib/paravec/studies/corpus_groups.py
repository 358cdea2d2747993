"""Datasets that are trained as one corpus, and a trial of a model's epochs on it."""

from collections.abc import Sequence
from typing import Any

from paravec.data import load_dataset
from paravec.experiments.experiment import Experiment
from paravec.experiments.text_scores import score_method

Group = list[dict[str, Any]]  # what `load_dataset` needs for each dataset of a corpus


def grouped(experiment: Experiment, groups: Sequence[Any], limit: int) -> dict[str, Group]:
    """An axis of corpora, each titled after its first dataset. A lone name is a corpus too."""
    if not groups:
        raise ValueError("There are no datasets. Give a name or a path.")
    corpora = {}
    for group in groups:
        names = group if isinstance(group, list) else [group]
        found = experiment.datasets(*names, limit=limit)
        if not found:
            raise ValueError("One of the lists of datasets is empty. Name a dataset in it.")
        title = list(found)[0]
        if title in corpora:
            raise ValueError(f"Two lists of datasets start with {title}. Keep one of them.")
        corpora[title] = list(found.values())
    return corpora


def try_epochs(corpus: Group, epochs: Any, n_folds: int) -> dict[str, Any]:
    """A `run` for `Experiment.tune`, where `epochs` is the model that has that many.

    It is here so that notebooks share its runs. It returns no test score, so none can choose.
    """
    scores = score_method(epochs, *map(load_dataset, corpus), n_folds=n_folds)
    return {"validation_accuracy": scores["validation_accuracy"]}
