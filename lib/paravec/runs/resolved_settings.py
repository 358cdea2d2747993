"""What a run trained with, as columns for runs.csv.

A replay trains nothing, so this is worked out from `run` and its arguments. Later beats earlier:
the notebook's parameters that `run` reads; an estimator's parameters; the keywords that `run`
passes, as in `set_params(vector_size=size)`; and the members of a dict of settings.

Text is listed only as one of a model's choices, so never a path or a word from a user's data.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from numbers import Real
from types import FunctionType
from typing import Any

from sklearn.base import BaseEstimator

from paravec.models.cluster_driven import ClusterDriven
from paravec.models.count_based import SPPMI
from paravec.models.local import ParagraphVector
from paravec.runs.installed_code import installed_name
from paravec.runs.source_hashing import Unhashable, function_tree

MODELS = (ClusterDriven, ParagraphVector, SPPMI)
MODEL_PARAMETERS = {name for model in MODELS for name in model().get_params()}
# `run` sets the seed, which is a label. The others change no result.
UNLISTED = ("random_state", "n_jobs", "verbose")
CHOICE = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,19}")  # such as "dbow"
LONGEST_LIST = 10


class Resolver:
    """Reads `run` once, and then gives the settings of each call."""

    def __init__(self, run: Callable[..., Any], parameters: Collection[str]) -> None:
        self._globals: dict[str, Any] = {}
        self._keywords: dict[str, list[ast.expr]] = {}
        self._parameters = parameters
        # A dict's other keys could be a user's words.
        self._known = {*MODEL_PARAMETERS, *parameters}
        self._read(run)

    def settings(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The settings of `run(**arguments)`, each a number or a short text."""
        read = self._globals
        found = {name: read[name] for name in self._parameters if name in read}
        estimators = _estimators(arguments) or _estimators(read)
        estimator = estimators[0] if len(estimators) == 1 else None  # of several, none is sure
        own = {} if estimator is None else estimator.get_params()
        found |= own
        for name, expressions in self._keywords.items():
            if name in own or estimator is None:
                found[name] = _passed(name, expressions, read | dict(arguments), found.get(name))
        for argument in arguments.values():
            if isinstance(argument, dict) and "path" not in argument:
                found |= {name: value for name, value in argument.items() if name in self._known}

        cells = {} if estimator is None else {"estimator": type(estimator).__name__}
        for name, value in found.items():
            if _matters(name, found) and (cell := _cell(name, value)) is not None:
                cells[name] = cell
        return cells

    def _read(self, function: Any) -> None:
        """Note what a function reads and passes, and likewise the notebook's own that it calls."""
        for node in _nodes(function):
            match node:
                case ast.keyword(str(name), value) if name in MODEL_PARAMETERS:
                    self._keywords.setdefault(name, []).append(value)
                case ast.Dict(keys, values):  # such as one that is passed with **
                    for key, value in zip(keys, values, strict=True):
                        if isinstance(key, ast.Constant) and key.value in MODEL_PARAMETERS:
                            self._keywords.setdefault(str(key.value), []).append(value)
                case ast.Constant(str(text)):
                    self._known.add(text)
                case ast.Name(name) if _is_global(name, function) and name not in self._globals:
                    self._globals[name] = function.__globals__[name]
                    if not installed_name(self._globals[name]):
                        self._read(self._globals[name])


def _nodes(function: Any) -> Iterator[ast.AST]:
    if isinstance(function, FunctionType):
        with suppress(Unhashable):  # it has no source
            yield from ast.walk(function_tree(function.__code__))


def _is_global(name: str, function: FunctionType) -> bool:
    code = function.__code__
    is_local = name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
    return name in function.__globals__ and not is_local


def _estimators(values: Mapping[str, Any]) -> list[BaseEstimator]:
    """The estimators among the values, or inside one."""
    members = []
    for value in values.values():
        if isinstance(value, dict):
            members += list(value.values())
        else:
            members += list(value) if isinstance(value, tuple) else [value]
    return [member for member in members if isinstance(member, BaseEstimator)]


def _passed(name: str, expressions: list[ast.expr], scope: Mapping[str, Any], old: Any) -> Any:
    """The value of a keyword in `run`, or None where the reader must look at `run` itself."""
    if len(set(map(ast.dump, expressions))) > 1:
        return None
    match expressions[0]:
        case ast.Name(variable):
            return scope.get(variable)
        case ast.Attribute(_, own) | ast.BoolOp(ast.Or(), [ast.Attribute(_, own), *_]):
            return old if own == name else None  # as in min_count=model.min_count
    return None


def _matters(name: str, settings: Mapping[str, Any]) -> bool:
    step, mark, own = name.rpartition("__")  # as a pipeline names its steps' parameters
    if own in ("penalty_strength", "penalize"):
        return settings.get(f"{step}{mark}penalty") is not None
    return own not in UNLISTED


def _cell(name: str, value: Any) -> Any:
    """A setting as runs.csv may show it, or None if it may not."""
    if isinstance(value, float):
        return float(f"{value:.10g}")
    if isinstance(value, Real):
        return value
    if isinstance(value, str):
        is_choice = name.rpartition("__")[2] in MODEL_PARAMETERS - {"init"}
        return value if is_choice and CHOICE.fullmatch(value) else None
    if isinstance(value, list | tuple) and 0 < len(value) <= LONGEST_LIST:
        items = [_cell(name, item) for item in value]
        return None if None in items else " ".join(map(str, items))
    return None
