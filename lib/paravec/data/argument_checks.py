"""Checks on single arguments, with errors that say what is allowed."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import psutil


def whole(name: str, value: Any, low: int = 1, high: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number {_span(low, high)}, not {value!r}.")
    return int(value)


def number(name: str, value: Any, low: float = 0, high: float = math.inf) -> float:
    real = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not real or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number {_span(low, high)}, not {value!r}.")
    return float(value)


def above_zero(name: str, value: Any) -> float:
    if number(name, value) == 0:
        raise ValueError(f"{name} must be above 0.")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[Any]) -> Any:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def _span(low: float, high: float) -> str:
    return f"of at least {low}" if high == math.inf else f"from {low} to {high}"


def fits_in_memory(
    rows: int, size: int, cure: str = "Lower vector_size or ngrams, or raise min_count."
) -> None:
    """Refuse at once a model that would otherwise be killed by the system minutes later."""
    needed, free = 4 * rows * size, psutil.virtual_memory().available
    if needed > free:
        raise MemoryError(
            f"The model needs {needed / 1e9:,.1f} GB ({rows:,} vectors of {size:,} numbers), but "
            f"{free / 1e9:,.1f} GB are free. {cure}"
        )
