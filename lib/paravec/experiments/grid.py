"""The combinations of a grid's axes."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from paravec.runs.replay_or_train import Cell


def combinations(axes: Mapping[str, Any]) -> list[Cell]:
    """Every combination of the axes' values. `Experiment.grid` says what an axis may be."""
    cells = [Cell({}, {})]
    for name, axis in axes.items():
        cells = [longer for cell in cells for longer in _extended(cell, name, axis)]
    return cells


def _extended(cell: Cell, name: str, axis: Any) -> list[Cell]:
    if inspect.isfunction(axis):
        earlier = inspect.signature(axis).parameters
        if not set(earlier) <= set(cell.labels):
            raise TypeError(f"{name} can depend only on earlier axes: {', '.join(cell.labels)}.")
        axis = axis(**{other: cell.labels[other] for other in earlier})
    if not isinstance(axis, Mapping):
        values = [axis] if isinstance(axis, str) or not isinstance(axis, Iterable) else list(axis)
        if not all(value is None or np.isscalar(value) for value in values):
            raise TypeError(f"Give the values of {name} labels: {name}={{'a label': value, ...}}.")
        axis = {value: value for value in values}
    return [
        Cell(cell.labels | {name: label}, cell.arguments | {name: value})
        for label, value in axis.items()
    ]
