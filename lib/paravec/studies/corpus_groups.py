"""Datasets that are trained as one corpus, and the epochs that a model needs on it."""

from collections.abc import Sequence
from typing import Any

from sklearn.base import clone

from paravec.data import load_dataset
from paravec.experiments.escaping import literal
from paravec.experiments.experiment import Experiment
from paravec.experiments.text_scores import score_method

Group = list[dict[str, Any]]  # what `load_dataset` needs for each dataset of a corpus


def grouped(experiment: Experiment, groups: Sequence[Any], limit: int) -> dict[str, Group]:
    """An axis of corpora, each titled after its first dataset. A lone name is a corpus too."""
    corpora = {}
    for names in groups:
        found = experiment.datasets(*(names if isinstance(names, list) else [names]), limit=limit)
        if not found:
            raise ValueError("One of the lists of datasets is empty. Name a dataset in it.")
        if (title := next(iter(found))) in corpora:
            raise ValueError(f"Two lists of datasets start with {title}. Keep one of them.")
        corpora[title] = list(found.values())
    if not corpora:
        raise ValueError("There are no datasets. Give a name or a path.")
    return corpora


def with_best_epochs(
    experiment: Experiment,
    model: Any,
    corpora: dict[str, Group],
    others: Sequence[int],
    n_folds: int,
) -> dict[str, Any]:
    """For each corpus, `model` with the best epochs on validation texts: its own or `others`."""
    if not others:
        return dict.fromkeys(corpora, model)
    models = {n: clone(model).set_params(epochs=n) for n in sorted({model.epochs, *others})}
    runs = experiment.grid(try_epochs, corpus=corpora, epochs=models, n_folds=n_folds)
    best = {title: runs.where(corpus=title).best("epochs") for title in corpora}
    chosen = ", ".join(f"**{n}** on {literal(title)}" for title, n in best.items())
    experiment.say(f"Of {', '.join(map(str, models))} epochs, validation texts choose {chosen}.")
    return {title: models[n] for title, n in best.items()}


def try_epochs(corpus: Group, epochs: Any, n_folds: int) -> dict[str, Any]:
    """`epochs` is the model that has them. No test score is returned, so none can choose."""
    scores = score_method(epochs, *map(load_dataset, corpus), n_folds=n_folds)
    return {"validation_accuracy": scores["validation_accuracy"]}
