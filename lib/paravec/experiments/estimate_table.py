"""`Estimates`: scores or differences with their intervals, as one labelled table."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from paravec.experiments import intervals, table_formats
from paravec.experiments.intervals import Estimate

COMPARISON = "comparison"  # the label that names both sides of a difference


@dataclass(frozen=True)
class Row:
    """One estimate, the labels that say what it is, and what the paper prints for it."""

    labels: dict[str, Any]
    estimate: Estimate
    printed: float = math.nan
    collapsed: bool = False  # whether any one run lost most of what there was to lose
    # A difference keeps its terms, to be pooled: for each seed, the gap on each test item.
    gaps: dict[Any, np.ndarray] = field(default_factory=dict, repr=False)
    test_set: Any = None

    def name(self, labels: Iterable[str] | None = None) -> str:
        """These labels' values in words; by default, all of them."""
        shown = self.labels if labels is None else labels
        return ", ".join(spelt(name, self.labels[name]) for name in shown)


@dataclass(frozen=True, eq=False, repr=False)
class Estimates:
    """What `Runs.difference` and `Runs.estimates` give, and every rule in `claims` takes."""

    rows: tuple[Row, ...]

    @classmethod
    def of(cls, given: "Estimates | Estimate | Mapping[str, Estimate]") -> "Estimates":
        """A table of one estimate, or of several with a name each."""
        if isinstance(given, Estimates):
            return given
        if isinstance(given, Estimate):
            return cls((Row({}, given),))
        if isinstance(given, Mapping) and all(isinstance(e, Estimate) for e in given.values()):
            return cls(tuple(Row({COMPARISON: name}, each) for name, each in given.items()))
        raise TypeError(
            "Expected runs.difference(...), an estimate such as a - b, or a dict of them."
        )

    @classmethod
    def concat(cls, parts: Iterable["Estimates"]) -> Self:
        """The rows of several tables, one after another."""
        return cls(tuple(row for part in parts for row in part))

    @property
    def frame(self) -> pd.DataFrame:
        """The labels, then plain numbers: `value`, `low`, `high` and `printed`."""
        numbers = ["value", "low", "high", "printed"]
        rows = [
            row.labels | dict(zip(numbers, [*row.estimate.numbers, row.printed], strict=True))
            for row in self
        ]
        return pd.DataFrame(rows, columns=[*self.labels, *numbers])

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(name for row in self for name in row.labels))

    @property
    def only(self) -> Estimate:
        """The estimate of a table that has one row."""
        if len(self) != 1:
            raise ValueError(f"This table has {len(self)} rows. Pick one with where().")
        return self.rows[0].estimate

    def where(self, **wanted: Any) -> Self:
        """The rows with these labels, if there are any. A list stands for any of its values."""
        rows = self.rows
        for name, values in wanted.items():
            self._check(name)
            values = list(values) if isinstance(values, list | set | dict) else [values]
            rows = tuple(row for row in rows if row.labels.get(name) in values)
        return replace(self, rows=rows)

    def beside(self, printed: float | Sequence[float]) -> Self:
        """The same rows with what the paper prints: one number for them all, or one for each."""
        values = np.broadcast_to(np.asarray(printed, dtype=float), len(self))
        pairs = zip(self, values.tolist(), strict=True)
        return replace(self, rows=tuple(replace(row, printed=value) for row, value in pairs))

    def pooled(self, *over: str) -> Self:
        """The mean of the differences that differ only in these labels, with its own interval."""
        for name in over:
            self._check(name)
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for row in self:
            kept = tuple((name, value) for name, value in row.labels.items() if name not in over)
            groups.setdefault(kept, []).append(row)
        return replace(self, rows=tuple(_mean(dict(kept), rows) for kept, rows in groups.items()))

    def table(self, columns: str | None = None) -> pd.DataFrame:
        """A frame of estimates for `Experiment.table`. `columns` spreads one label across it."""
        frame = self.frame[self.labels].astype(object).fillna("")
        frame["ours [95% interval]"] = pd.Series([row.estimate for row in self], dtype=object)
        if columns:
            self._check(columns)
            return table_formats.spread(frame, columns, "ours [95% interval]")
        if self.frame["printed"].notna().any():
            frame["printed"] = [printed_estimate(row) for row in self]
        return frame.set_index(self.labels) if self.labels else frame

    def names(self) -> list[str]:
        """Each row's name, from only the labels that tell it from the others."""
        varying = [name for name in self.labels if len({r.labels.get(name) for r in self}) > 1]
        return [row.name(name for name in varying if name in row.labels) for row in self]

    def listed(self, each: str = "for {name}") -> str:
        """The values for a sentence. With "on {dataset}": "+3.8 on IMDB and +3.7 on RT-2k"."""
        phrases = []
        for row, name in zip(self, self.names(), strict=True):
            is_named = bool(name) or "{name}" not in each
            which = each.format_map(row.labels | {"name": name}) if is_named else ""
            phrases.append(f"{row.estimate.rounded} {which}".strip())
        return in_a_sentence(phrases)

    def span(self) -> str:
        """The lowest and the highest value, for a sentence: "-1.4 to +0.6"."""
        ordered = sorted((row.estimate for row in self), key=lambda estimate: estimate.value)
        return " to ".join(dict.fromkeys(end.rounded for end in ordered[:1] + ordered[-1:]))

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return self._repr_markdown_()

    def _repr_markdown_(self) -> str:
        if not self:
            return "Nothing to compare."
        return table_formats.to_markdown(self.table(), "").strip()

    def _check(self, name: str) -> None:
        if self.rows and name not in self.labels:
            raise ValueError(f"These rows have no label {name!r}, only: {', '.join(self.labels)}.")


def printed_estimate(row: Row) -> Estimate | None:
    """A row's printed number, in the form of its estimate."""
    if math.isnan(row.printed):
        return None
    value = round(row.printed, 2)  # it is often the subtraction of two printed cells
    return Estimate(value, value, value, seeds=1, items=0, signed=row.estimate.signed)


def spelt(name: str, value: Any) -> str:
    """A label's value in words. A bare number would not say what it counts."""
    if isinstance(value, str):
        return value
    number = f"{value:g}" if isinstance(value, float) else str(value)
    is_count = name.endswith("s")  # as in "50 dimensions", but "weight 0.5"
    return f"{number} {name}" if is_count else f"{name} {number}"


def in_a_sentence(phrases: Sequence[str]) -> str:
    """As in "a, b and c", or with semicolons if the phrases hold commas."""
    comma = "; " if any(", " in phrase for phrase in phrases) else ", "
    last = "; and " if comma == "; " else " and "
    return last.join(filter(None, [comma.join(phrases[:-1]), *phrases[-1:]]))


def _mean(labels: dict[str, Any], rows: list[Row]) -> Row:
    if not all(row.gaps for row in rows):
        raise ValueError("Only the rows of runs.difference(...) can be pooled.")
    shapes = {np.shape(gap) for row in rows for gap in row.gaps.values()}
    if len(shapes) > 1 or len({row.test_set for row in rows}) > 1:
        raise ValueError("These rows were tested on different items. Keep them as named parts.")
    seeded = [row.gaps for row in rows if len(row.gaps) > 1] or [rows[0].gaps]
    seeds = [seed for seed in seeded[0] if all(seed in others for others in seeded)]
    if not seeds:
        raise ValueError("These rows have no seed in common, and cannot be pooled.")
    gaps = {seed: np.mean([_gap(row, seed) for row in rows], axis=0) for seed in seeds}
    estimate = replace(intervals.of_scores(list(gaps.values())), signed=True)
    estimate = estimate.resting_on([row.estimate for row in rows])
    printed = float(np.mean([row.printed for row in rows]))
    collapsed = any(row.collapsed for row in rows)
    return Row(labels, estimate, printed, collapsed, gaps, rows[0].test_set)


def _gap(row: Row, seed: Any) -> np.ndarray:
    """A single run meets every seed."""
    return row.gaps[seed] if len(row.gaps) > 1 else next(iter(row.gaps.values()))
