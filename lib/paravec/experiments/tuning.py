"""Choosing settings on validation scores, for each combination of a grid's other axes."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from paravec.experiments import choices
from paravec.experiments.grid import combinations
from paravec.experiments.run_table import Runs, refuse_test_score
from paravec.runs.replay_or_train import Cell


def tuned(
    grid: Callable[..., Runs],
    over: Mapping[str, Any],
    axes: Mapping[str, Any],
    by: str,
    where: Mapping[str, Any],
    within: float,
) -> Runs:
    """`Experiment.tune`, where `grid` takes the axes and gives their runs."""
    refuse_test_score(by)
    groups = {name: axis for name, axis in axes.items() if name != "seed"}
    seeds = {"seed": axes["seed"]} if "seed" in axes else {}
    every = combinations(groups | dict(over) | seeds)
    if not every:
        raise ValueError("There is nothing to tune, since an axis is empty. Give it a value.")

    firsts: dict[tuple[Any, ...], Cell] = {}
    for cell in every:
        firsts.setdefault(_values(cell.labels, [*groups, *over]), cell)
    tried = grid(**_axes_of(list(firsts.values())))

    trials = choices.trials(tried.where(**where).frame, list(groups), list(over), by, within)
    winners = trials[trials["chosen"]].to_dict("records")
    chosen = {_values(winner, [*groups, *over]) for winner in winners}
    runs = grid(**_axes_of([c for c in every if _values(c.labels, [*groups, *over]) in chosen]))
    frame = choices.as_chosen(runs.frame, runs.labels, trials, list(groups), list(over))
    return replace(runs, frame=frame, trials=trials)


def _axes_of(cells: list[Cell]) -> dict[str, Any]:
    """Axes whose combinations are just these cells: each is a function of the earlier ones."""

    def axis(name: str, earlier: list[str]) -> Callable[..., dict[Any, Any]]:
        def values(**labels: Any) -> dict[Any, Any]:
            matching = [cell for cell in cells if labels.items() <= cell.labels.items()]
            return {cell.labels[name]: cell.arguments[name] for cell in matching}

        parameters = [inspect.Parameter(other, inspect.Parameter.KEYWORD_ONLY) for other in earlier]
        values.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return values

    names = list(cells[0].labels)
    return {name: axis(name, names[:place]) for place, name in enumerate(names)}


def _values(labels: Mapping[Any, Any], names: list[str]) -> tuple[Any, ...]:
    return tuple(None if pd.isna(labels[name]) is True else labels[name] for name in names)
