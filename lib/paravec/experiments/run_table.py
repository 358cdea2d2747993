"""`Runs`: a grid's results as one table, with cells picked by name."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from paravec.experiments import intervals
from paravec.experiments.intervals import Estimate
from paravec.runs.record import Run
from paravec.runs.supply import Cell


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """`frame` has a row for each result. The columns in `labels` say which result it is."""

    frame: pd.DataFrame
    labels: list[str]
    score: str = "accuracy"

    @classmethod
    def gather(cls, axes: list[str], cells: list[Cell], runs: list[Run]) -> Self:
        """A run that yields several rows tells them apart by text, such as a pooling's name."""
        rows, labels = [], dict.fromkeys(axes)
        for cell, run in zip(cells, runs, strict=True):
            result = run["result"]
            for row in result.get("yielded", [result]):
                if twice := cell.labels.keys() & row.keys():
                    raise ValueError(f"run returns {twice.pop()!r}, an axis's name. Rename one.")
                if "yielded" in result:
                    labels |= {key: None for key, value in row.items() if isinstance(value, str)}
                rows.append(cell.labels | row | {"seconds": result["seconds"]})
        return cls(pd.DataFrame(rows, columns=None if rows else axes), list(labels))

    def where(self, **wanted: Any) -> Self:
        """The runs with these labels. A list stands for any of its values."""
        frame = self.frame
        for name, values in wanted.items():
            present = frame[self._column(name)].drop_duplicates().tolist()
            values = list(values) if isinstance(values, list | set | dict) else [values]
            for value in values:
                if value not in present and not (value is None and pd.isna(present).any()):
                    raise ValueError(f"No run has {name}={value!r}. There are: {_listed(present)}.")
            frame = frame[frame[name].isin(values) | (frame[name].isna() & (None in values))]
        return replace(self, frame=frame)

    def by(self, *names: str) -> dict[Any, Self]:
        """The runs of each label, or of each tuple of labels, in the grid's order."""
        columns = [self._column(name) for name in names]
        groups = self.frame.groupby(columns, sort=False, dropna=False)
        return {key if names[1:] else key[0]: replace(self, frame=rows) for key, rows in groups}

    def on(self, score: str) -> Self:
        """The same runs, to be estimated and subtracted on another score than accuracy.

        Intervals count the test items too for the scores of `score_words`, and for any score X
        beside which `run` returns an array `X_by_item`.
        """
        return replace(self, score=self._column(score))

    def best(self, axis: str, by: str = "validation_accuracy") -> Any:
        """The label of `axis` with the highest mean of `by`. Of equals, the first."""
        if by in ("accuracy", "macro_f1"):
            raise ValueError(f"{by} is a test score, which must not choose. Use a validation one.")
        scores = self.frame[self._column(by)].astype(float)
        if scores.isna().any():
            raise ValueError(f"Some of these runs have no {by}. Leave them out with where().")
        means = scores.groupby(self.frame[self._column(axis)], sort=False, dropna=False).mean()
        best, *tied = means.index[np.isclose(means, means.max(), rtol=1e-12)].tolist()
        if tied:
            said = f"{axis}={best!r} is chosen as the first of a tie with {_listed(tied)}."
            warnings.warn(f"{said} More texts or seeds would tell them apart.", stacklevel=2)
        return best

    def mean(self, axis: str) -> Self:
        """The score averaged over `axis`, by seed and by item, to compare whole curves."""
        labels = [name for name in self.labels if name != self._column(axis)]
        rows = [
            runs.frame.iloc[0].filter([*labels, "test_set"]).to_dict()
            | {self.score: np.mean(list(runs.frame[self.score]), axis=0)}
            | {self._items(): np.mean(runs._values(), axis=0)}
            for runs in (self.by(*labels).values() if labels else [self])
        ]
        return replace(self, frame=pd.DataFrame(rows), labels=labels)

    def estimate(self) -> Estimate:
        """One cell's score, with a 95% interval over its seeds and any per-item results."""
        values = list(self._by_seed().values())
        if self._is_right_or_wrong():
            return intervals.accuracy(values)
        found = intervals.mean(values) if np.ndim(values[0]) else intervals.over_seeds(values)
        if self.score in ("accuracy", "macro_f1"):  # few seeds give an interval wider than 0 to 100
            return replace(found, low=max(found.low, 0.0), high=min(found.high, 100.0))
        return found

    def __sub__(self, other: Self) -> Estimate:
        """One cell less another, paired by seed and by item. A single run meets every seed."""
        ours, theirs = self._by_seed(), replace(other, score=self.score)._by_seed()
        if len({*self.frame.get("test_set", []), *other.frame.get("test_set", [])}) > 1:
            raise ValueError("These cells were tested on different texts, and cannot be paired.")
        a, b = list(ours.values()), list(theirs.values())
        if len(a) > 1 and len(b) > 1:
            if not (seeds := [seed for seed in ours if seed in theirs]):
                raise ValueError("These cells have no seed in common, and cannot be paired.")
            a, b = [ours[seed] for seed in seeds], [theirs[seed] for seed in seeds]
        if self._is_right_or_wrong():
            return intervals.difference(a, b)
        if np.ndim(a[0]):
            return intervals.paired(a, b)
        return replace(intervals.over_seeds(np.subtract(a, b)), signed=True)

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return repr(scalars(self.frame))

    def _repr_html_(self) -> str:
        return scalars(self.frame).to_html(max_rows=20, float_format="{:.4g}".format)

    def _is_right_or_wrong(self) -> bool:
        return self.score == "accuracy" and "correct" in self.frame

    def _items(self) -> str:
        """The column that holds the score item by item, if there is one."""
        return "correct" if self._is_right_or_wrong() else f"{self.score}_by_item"

    def _values(self) -> list[Any]:
        """Each row's score, item by item where the row has what that takes."""
        frame, score = self.frame, self.score
        if self._items() in frame:
            return list(frame[self._items()])
        if score in ("semantic", "syntactic", "total") and "expected" in frame:
            return [analogy_shares(row, score) for _, row in frame.iterrows()]
        if f"{score}_cosines" in frame:
            pairs = frame[f"{score}_ratings"], frame[f"{score}_cosines"]
            return list(map(intervals.spearman_by_pair, *pairs))
        return list(frame[self._column(score)])

    def _by_seed(self) -> dict[Any, Any]:
        for name in self.labels:
            if name != "seed" and len(present := self.frame[name].drop_duplicates()) > 1:
                raise ValueError(
                    f"These runs differ in {name} ({_listed(present.tolist())}). "
                    f"Pick one with .where({name}=...), average with .mean({name!r}), or in a "
                    "table name it among the rows."
                )
        seeds = self.frame.get("seed", [0] * len(self))
        values = dict(zip(seeds, self._values(), strict=True))
        if len(values) != len(self) or not values:
            raise ValueError(
                f"Expected one row for each seed, not {len(self)} rows for {len(values)}. "
                "Where run yields several rows, give each a text that names it."
            )
        return values

    def _column(self, name: str) -> str:
        if name not in self.frame:
            scores = [column for column in self.frame if column not in self.labels]
            raise ValueError(
                f"The runs have no {name!r}. Their labels are {_listed(self.labels)}, "
                f"and their scores {_listed(scores)}."
            )
        return name


def analogy_shares(row: pd.Series, kind: str) -> np.ndarray:
    """A row of `score_words`, as the items of its "semantic", "syntactic" or "total" accuracy."""
    semantic = row["is_semantic"]
    chosen = {"semantic": semantic, "syntactic": row.get("is_syntactic", ~semantic)}
    asked = (chosen | {"total": semantic | ~semantic})[kind]
    if not asked.any():
        raise ValueError(
            f"The vocabulary covers no {kind} question. Use more text in the questions' language."
        )
    return intervals.analogies_by_answer(row["correct"][asked], row["expected"][asked])


def scalars(frame: pd.DataFrame) -> pd.DataFrame:
    """The columns that hold single values, and not arrays or lists."""
    return frame.loc[:, frame.map(lambda cell: cell is None or np.isscalar(cell)).all()]


def _listed(values: list[Any]) -> str:
    return ", ".join(map(repr, values))
