"""A notebook's parameters as its kernel holds them: found, checked, and filled in.

A kernel also holds whatever earlier cells left behind, such as a user's texts, so a variable
counts only if the parameters cell assigns it. That cell is the one that assigns `output_dir`.
"""

import ast
import copy
import linecache
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from paravec.experiments.parameter_limits import check_limits
from paravec.runs.hashing import Unhashable, content_hash
from paravec.runs.parameter_types import from_python, naming, unknown

# Where and how fast a notebook runs does not change its results. Each is given with its default.
NOT_SETTINGS = {"output_dir": "", "jobs": -1, "replay": False}
INJECTED = "# Parameters\n"  # how papermill starts the cell that holds its overrides
TAKEN = "_paravec_taken"  # where a kernel keeps its `_Taken`


class _Taken(NamedTuple):
    """What a replay, or a reader's own data, has put in place of the defaults."""

    cells_run: int
    replaced: dict[str, Any]
    values: dict[str, Any]


class ParametersCell:
    """The latest run of that cell. A hand-made mapping declares all that it holds."""

    def __init__(self, notebook: str, namespace: dict[str, Any]) -> None:
        self._notebook = notebook
        self._namespace = namespace
        cells = _cells(namespace)
        self._position = _position(cells)
        self._written = {} if self._position is None else _assignments(cells[self._position])
        names = self._written if "__name__" in namespace else namespace
        self._names = [
            name
            for name in names
            if name in namespace and name not in ("In", "Out") and not name.startswith("_")
            if not isinstance(namespace[name], ModuleType)
        ]
        self._give_back()

    @property
    def names(self) -> list[str]:
        """The parameters that bear on the results."""
        return [name for name in self._names if name not in NOT_SETTINGS]

    def values(self) -> dict[str, Any]:
        """Their current values, as JSON can hold them."""
        return {name: _plain(self._namespace[name]) for name in self.names}

    def check(self, published_defaults: Mapping[str, Any]) -> None:
        """Refuse an unknown or ill-typed parameter, and give each the type of its default.

        The cell itself may have been edited, so the defaults that were published come first.
        """
        for cell in self._cells_since(self._position):
            for name in _assignments(cell) if cell.startswith(INJECTED) else []:
                if name not in self._written:
                    raise unknown("parameter", name, self._names, f" in {self._notebook}")
        defaults = _literals(self._written) | dict(published_defaults) | NOT_SETTINGS
        for name in self._names:
            value = self._namespace[name]
            if name in defaults and not _same(value, defaults[name]):
                with naming(name, self._notebook):
                    self._namespace[name] = from_python(value, defaults[name], name)
                    check_limits(self._namespace[name], defaults[name], name, self._notebook)

    def left_alone(self, defaults: Mapping[str, Any], by_profile: Collection[str]) -> list[str]:
        """The parameters that the reader has not set: a profile's, and untouched defaults."""
        assigned = self._assigned_since(self._position)
        untouched = defaults.keys() - assigned - set(self.unlike(defaults))
        return [name for name in self.names if name in untouched or name in by_profile]

    def take(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Give the parameters these values. Returns those that are new."""
        replaced = {name: self._namespace[name] for name in self.unlike(values)}
        taken = {name: values[name] for name in replaced}
        self._namespace.update(copy.deepcopy(taken))
        self._namespace[TAKEN] = _Taken(len(self._namespace.get("In", [])), replaced, taken)
        return taken

    def unlike(self, published: Mapping[str, Any]) -> list[str]:
        """The parameters whose values are not these."""
        shared = [name for name in self.names if name in published]
        return [name for name in shared if not _same(self._namespace[name], published[name])]

    def has_run_again(self) -> bool:
        """Whether the cell has run since this was made, which brings its defaults back."""
        return "In" in self._namespace and _position(self._namespace["In"]) != self._position

    def asks_for_replay(self) -> bool:
        """Whether `replay` is now on."""
        return bool(self._namespace.get("replay"))

    def _give_back(self) -> None:
        """Undo an earlier `take`, whose values would now pass for the reader's own."""
        if taken := self._namespace.pop(TAKEN, None):
            assigned = self._assigned_since(taken.cells_run - 1)
            for name, value in taken.values.items():
                if name not in assigned and _same(self._namespace.get(name), value):
                    self._namespace[name] = taken.replaced[name]

    def _cells_since(self, position: int | None) -> list[str]:
        """Those that a kernel has finished after that one. The last is still running."""
        return [] if position is None else self._namespace.get("In", [])[position + 1 : -1]

    def _assigned_since(self, position: int | None) -> set[str]:
        return {name for cell in self._cells_since(position) for name in _assignments(cell)}


def _cells(namespace: Mapping[str, Any]) -> list[str]:
    """The cells that a kernel has run, in order; or all those of a script."""
    script = "".join(linecache.getlines(namespace.get("__file__", "")))
    return namespace.get("In") or re.split(r"(?m)^# %%.*\n", script)


def _position(cells: list[str]) -> int | None:
    """Which is the parameters cell. Papermill's cell, or a reader's, may set output_dir too."""

    def likelihood(position: int) -> tuple[bool, bool, int]:
        cell = cells[position]
        return not cell.startswith(INJECTED), "jobs" in _assignments(cell), position

    mentioning = [position for position, cell in enumerate(cells) if "output_dir" in cell]
    found = [position for position in mentioning if "output_dir" in _assignments(cells[position])]
    return max(found, key=likelihood, default=None)


def _assignments(cell: str) -> dict[str, ast.expr]:
    """Each variable that a cell assigns at its top level, with its first value."""
    found: dict[str, ast.expr] = {}
    with suppress(SyntaxError):
        for statement in ast.parse(cell).body:
            match statement:
                case ast.Assign([ast.Name(name), *_], value):
                    found.setdefault(name, value)
                case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    found.setdefault(name, value)
    return found


def _literals(assignments: dict[str, ast.expr]) -> dict[str, Any]:
    values = {}
    for name, expression in assignments.items():
        with suppress(ValueError, TypeError):
            values[name] = ast.literal_eval(expression)
    return values


def _same(a: Any, b: Any) -> bool:
    """Unlike ==, this takes arrays, and tells 1 from 1.0 and True, as a run's key does."""
    return repr(_plain(a)) == repr(_plain(b))


def _plain(value: Any) -> Any:
    """A value as JSON can hold it. An object is known by its name or hash, never by its content."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    name = getattr(value, "__name__", type(value).__name__)
    with suppress(Unhashable):
        return f"{name} {content_hash(value)[:8]}"
    return name
