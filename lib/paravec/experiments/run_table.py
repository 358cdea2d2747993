"""`Runs`: a grid's results as one table, with cells picked by name."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd

from paravec.experiments import choices, intervals, table_formats
from paravec.experiments.choices import RISING
from paravec.experiments.estimate_table import COMPARISON, Estimates, Row, spelt
from paravec.experiments.intervals import Estimate
from paravec.runs.record import Run
from paravec.runs.replay_or_train import Cell

LEAST_COLLAPSE = 5  # points; a weak baseline has little lead to lose


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """`frame` has a row for each result. The columns in `labels` say which result it is.

    After `Experiment.tune`, `trials` has each setting's validation score, and which was chosen.
    """

    frame: pd.DataFrame
    labels: list[str]
    score: str = "accuracy"
    trials: pd.DataFrame | None = None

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

    @classmethod
    def concat(cls, parts: Iterable["Runs"]) -> Self:
        """The runs of several grids, as one table."""
        parts = list(parts)
        frame = pd.concat([part.frame for part in parts if len(part)], ignore_index=True)
        labels = dict.fromkeys(name for part in parts for name in part.labels if name in frame)
        return cls(frame, list(labels), parts[0].score)

    def assign(self, **labels: Any) -> Self:
        """The same runs with more labels. Each is one value, or a column made from `frame`."""
        names = list(dict.fromkeys([*self.labels, *labels]))
        return replace(self, frame=self.frame.assign(**labels), labels=names)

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
        refuse_test_score(by)
        scores = self.frame[self._column(by)].astype(float)
        if scores.isna().any():
            raise ValueError(f"Some of these runs have no {by}. Leave them out with where().")
        means = scores.groupby(self.frame[self._column(axis)], sort=False, dropna=False).mean()
        best, *tied = means.index[np.isclose(means, means.max(), rtol=1e-12)].tolist()
        if tied:
            said = f"{axis}={best!r} is chosen as the first of a tie with {_listed(tied)}."
            warnings.warn(f"{said} More texts or seeds would tell them apart.", stacklevel=2)
        return best

    def choose(
        self, axis: str, per: str | Iterable[str] = (), where: Mapping[str, Any] | None = None
    ) -> Self:
        """The runs whose `axis` the validation texts choose, for each label of `per`.

        It chooses as `Experiment.tune` does, with the first seed, among runs that exist already.
        The rows in `where` choose for the others, such as one pooling for all three.
        """
        groups = _names(per)
        where = where or {}
        deciding = self.where(**where)
        for candidate in deciding.by(*groups, axis).values():
            candidate._by_seed()  # refuses one that mixes anything but seeds
        first_seeds = deciding.frame.drop_duplicates([*groups, axis])
        trials = choices.trials(first_seeds, groups, [axis], choices.VALIDATION, within=0)
        kept_apart = [name for name in self.labels if name == "seed" or name in where]
        frame = choices.as_chosen(self.frame, kept_apart, trials, groups, [axis])
        return replace(self, frame=frame, trials=trials)

    def mean(self, axis: str) -> Self:
        """The score averaged over `axis`, by seed and by item, to compare whole curves."""
        labels = [name for name in self.labels if name != self._column(axis)]
        rows = [
            runs.frame.iloc[0].filter([*labels, "test_set"]).to_dict()
            | {self.score: np.mean(list(runs.frame[self.score]), axis=0)}
            | {self._items(): np.mean(runs._values(), axis=0)}
            | {"untrained": runs._is_untrained(), RISING: runs._is_rising()}
            for runs in (self.by(*labels).values() if labels else [self])
        ]
        return replace(self, frame=pd.DataFrame(rows), labels=labels)

    def estimate(self) -> Estimate:
        """One cell's score, with a 95% interval over its seeds and any per-item results."""
        values = list(self._by_seed().values())
        if self._is_right_or_wrong():
            return replace(intervals.accuracy(values), rising=self._is_rising())
        found = replace(intervals.of_scores(values), rising=self._is_rising())
        if self.score in ("accuracy", "macro_f1"):  # few seeds give an interval wider than 0 to 100
            return replace(found, low=max(found.low, 0.0), high=min(found.high, 100.0))
        return found

    def estimates(self, *per: str, printed: Any = None) -> Estimates:
        """`estimate` for each combination of these labels. `printed` is as for `difference`."""
        rows = []
        for labels, cell in self._groups(list(per)):
            rows.append(Row(labels, cell.estimate(), _printed(printed, list(labels.values()))))
        return Estimates(tuple(rows))

    def difference(
        self,
        axis: str,
        label: Any,
        *,
        minus: Any,
        per: str | Iterable[str] = (),
        printed: Any = None,
    ) -> Estimates:
        """The runs whose `axis` is `label`, less those where it is `minus`. Either may be a list.

        There is a row for each value of the labels in `per` that has runs on both sides. Its
        `comparison` names the two sides, and its interval is paired by seed and by test item.

        `printed` is the paper's table of scores, with a row for each label of `axis` and a column
        for each of `per`. One number is taken as the printed difference itself.
        """
        firsts, seconds = _as_list(label), _as_list(minus)
        self.where(**{axis: firsts + seconds})  # refuses a misspelt label
        groups = self._groups(_names(per))
        rows = []
        for first, second, (labels, group) in product(firsts, seconds, groups):
            cells = group.by(axis)
            if first != second and first in cells and second in cells:
                name = f"{spelt(axis, first)} − {spelt(axis, second)}"
                gap = _printed(printed, [first, *labels.values()])
                if not np.isscalar(printed):
                    gap -= _printed(printed, [second, *labels.values()])
                row = cells[first]._less(cells[second])
                rows.append(replace(row, labels={COMPARISON: name} | labels, printed=gap))
        return Estimates(tuple(rows))

    def table(self, rows: str | list[str], columns: str | None = None) -> pd.DataFrame:
        """The score's mean over the seeds, with a row for each of `rows`' labels."""
        names = [*_as_list(rows), *filter(None, [columns])]
        means = []
        for labels, cell in self._groups(names):
            cell._by_seed()  # refuses a cell that mixes anything but seeds
            means.append(labels | {self.score: cell.frame[self.score].mean()})
        frame = pd.DataFrame(means, columns=[*names, self.score])
        if columns:
            return table_formats.spread(frame, columns, self.score)
        return frame.set_index(names)

    def __sub__(self, other: Self) -> Estimate:
        """One cell less another, paired by seed and by item. A single run meets every seed."""
        return self._less(other).estimate

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return repr(scalars(self.frame))

    def _repr_html_(self) -> str:
        return scalars(self.frame).to_html(max_rows=20, float_format="{:.4g}".format)

    def _groups(self, names: list[str]) -> list[tuple[dict[str, Any], Self]]:
        if not names:
            return [({}, self)]
        keyed = self.by(*names).items()
        return [(dict(zip(names, k if names[1:] else [k], strict=True)), cell) for k, cell in keyed]

    def _less(self, other: Self) -> Row:
        ours, theirs = self._by_seed(), replace(other, score=self.score)._by_seed()
        test_sets = {t for runs in (self, other) for t in runs.frame.get("test_set", [])}
        if len(test_sets := set(filter(pd.notna, test_sets))) > 1:
            raise ValueError("These cells were tested on different texts, and cannot be paired.")
        a, b = list(ours.values()), list(theirs.values())
        seeds = list(ours if len(a) > 1 else theirs)
        if len(a) > 1 and len(b) > 1:
            if not (seeds := [seed for seed in ours if seed in theirs]):
                raise ValueError("These cells have no seed in common, and cannot be paired.")
            a, b = [ours[seed] for seed in seeds], [theirs[seed] for seed in seeds]
        scale = 100 if self._is_right_or_wrong() else 1
        left, right = scale * np.array(a, dtype=float), scale * np.array(b, dtype=float)
        if left.ndim > 1:
            estimate = intervals.paired(left, right)
        else:
            estimate = replace(intervals.over_seeds(left - right), signed=True)
        titles = [title for runs in (self, other) for title in runs.frame.get("dataset", [])]
        datasets = tuple(dict.fromkeys(titles))
        estimate = replace(estimate, untrained=other._is_untrained(), datasets=datasets)
        estimate = replace(estimate, rising=self._is_rising() or other._is_rising())
        gaps = dict(zip(seeds, left - right, strict=True))
        collapsed = any(map(replace(other, score=self.score)._is_collapse, gaps.values()))
        return Row({}, estimate, collapsed=collapsed, gaps=gaps, test_set=min(test_sets, default=0))

    def _is_collapse(self, gaps: np.ndarray) -> bool:
        """Whether a run with these gaps has lost over half of our lead on the majority class."""
        if not (self.score == "accuracy" and "majority" in self.frame and np.ndim(gaps)):
            return False
        lead = (self.frame["accuracy"] - self.frame["majority"]).mean()
        return bool(lead > 0 and intervals.mean(gaps).high < -max(lead / 2, LEAST_COLLAPSE))

    def _is_untrained(self) -> bool:
        """Whether half of these runs, or more, do no better than the majority class."""
        if "untrained" in self.frame:  # as `mean` found
            return bool(self.frame["untrained"].mean() >= 0.5)
        return 2 * len(table_formats.at_the_floor(self.frame)) >= len(self)

    def _is_rising(self) -> bool:
        return RISING in self.frame and bool(self.frame[RISING].eq(True).any())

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


def refuse_test_score(by: str) -> None:
    """No setting is chosen on test scores."""
    if by in ("accuracy", "macro_f1"):
        raise ValueError(f"{by} is a test score, which must not choose. Use a validation one.")


def analogy_shares(row: pd.Series, kind: str) -> np.ndarray:
    """A row of `score_words`, as the items of its "semantic", "syntactic" or "total" accuracy."""
    semantic = row["is_semantic"]
    chosen = {"semantic": semantic, "syntactic": row.get("is_syntactic", ~semantic)}
    asked = (chosen | {"total": semantic | ~semantic})[kind]
    if not asked.any():
        which = "analogy questions" if kind == "total" else f"{kind} analogy questions"
        raise ValueError(
            f"The vocabulary covers none of the {which}. Use more text in their language."
        )
    return intervals.analogies_by_answer(row["correct"][asked], row["expected"][asked])


def scalars(frame: pd.DataFrame) -> pd.DataFrame:
    """The columns that hold single values, and not arrays or lists."""
    return frame.loc[:, frame.map(lambda cell: cell is None or np.isscalar(cell)).all()]


def _names(per: str | Iterable[str]) -> list[str]:
    return [per] if isinstance(per, str) else list(per)


def _as_list(labels: Any) -> list[Any]:
    return list(labels) if isinstance(labels, list | set | dict | pd.Index) else [labels]


def _printed(printed: Any, labels: list[Any]) -> float:
    """A printed table's cell, where the first label is its row. NaN if it has none."""
    if printed is None or np.isscalar(printed):
        return math.nan if printed is None else float(printed)  # type: ignore[arg-type]
    row, *column = labels
    if isinstance(printed, pd.DataFrame):
        printed = printed.get(tuple(column) if column[1:] else column[0], {})
    return float(printed.get(row, math.nan))


def _listed(values: list[Any]) -> str:
    return ", ".join(map(repr, values))
