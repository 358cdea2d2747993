"""Tables: printed beside measured, and one frame as CSV, Markdown and booktabs LaTeX."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from paravec.experiments import latex
from paravec.experiments.escaping import literal
from paravec.experiments.intervals import Estimate
from paravec.storage.csv_cells import csv_literal

Digits = int | Mapping[str, int | str]

BLANK = "–"
FLOOR = "majority class"
_SIGNED_COLUMNS = ("gap", "gain", "change")
_NUMERIC_CELL = re.compile(rf"({BLANK}|[-+−]?\d)[-+−\d.,e%±×†()\[\] ]*")


def side_by_side(
    runs: pd.DataFrame, index: str | list[str], value: str, printed: Any, with_gap: bool
) -> pd.DataFrame:
    """The mean of `value` for each `index` with its spread over seeds, beside what was printed."""
    groups = runs.groupby(index, sort=False, dropna=False)[value]
    table = groups.agg(**{"measured": "mean", "measured sd": "std", "seeds": "count"})
    if printed is not None:
        table.insert(0, "printed", pd.Series(printed, dtype=float).reindex(table.index))
        if with_gap:
            table["gap"] = table["measured"] - table["printed"]
    return table


def score_table(
    runs: pd.DataFrame, rows: list[str], columns: str | None, printed: Any, with_gap: bool
) -> pd.DataFrame:
    """Accuracy and macro F1 over seeds, with the majority class under each group of rows."""
    parts = []
    for _, group in runs.groupby(rows[:-1], sort=False) if rows[1:] else [(None, runs)]:
        floor = group.drop_duplicates(columns) if columns else group[:1]
        scores = {"accuracy": floor["majority"], "macro_f1": floor["majority_f1"]}
        parts += [group, floor.assign(**scores, **{rows[-1]: FLOOR})]
    runs, blocks = pd.concat(parts), []
    for name, group in runs.groupby(columns, sort=False) if columns else [("", runs)]:
        block = side_by_side(group, rows, "accuracy", printed, with_gap).drop(columns="seeds")
        block["F1" if columns else "macro F1"] = group.groupby(rows)["macro_f1"].mean()
        blocks.append(block.rename(columns=lambda title: title.replace("measured", "accuracy")))
        blocks[-1] = blocks[-1].add_prefix(f"{name} " if columns else "")
    return pd.concat(blocks, axis=1).dropna(axis=1, how="all")


def spread(frame: pd.DataFrame, columns: str, values: str) -> pd.DataFrame:
    """A pivot that keeps the order of rows and columns. Every other column labels the rows."""
    rows = [name for name in frame if name not in (columns, values)]
    if not rows:
        return frame.set_index(columns).T.rename_axis(columns=None)
    table = frame.pivot(index=rows, columns=columns, values=values).rename_axis(columns=None)
    return table.loc[frame.set_index(rows).index.unique(), frame[columns].unique()]


def at_the_floor(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs whose accuracy does not beat the majority class's by more than its own margin."""
    if not {"accuracy", "majority", "correct"} <= set(runs):
        return runs[:0]
    runs = runs.dropna(subset=["accuracy", "majority", "correct"])
    variance = runs["accuracy"] * (100 - runs["accuracy"]) / runs["correct"].map(len)
    return runs[runs["accuracy"] - 1.96 * variance**0.5 <= runs["majority"]]


def to_csv(frame: pd.DataFrame) -> str:
    """Numbers stay numbers, to ten figures; text is made safe to open in a spreadsheet."""
    safe = _with_plain_numbers(_flat(frame)).rename(columns=csv_literal)
    safe = safe.apply(
        lambda column: column.map(csv_literal) if column.dtype.kind == "O" else column
    )
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def to_markdown(frame: pd.DataFrame, caption: str, digits: Digits = 1) -> str:
    cells = _cells(frame, digits)
    rows = [[_unbroken(literal(cell)) for cell in row] for row in cells.to_numpy()]
    table = pipe_table([literal(name) for name in cells.columns], rows, _numeric(cells))
    return f"{literal(caption)}\n\n{table}\n"


def to_latex(frame: pd.DataFrame, caption: str, digits: Digits = 1, *, label: str) -> str:
    """One float, which a text can refer to as `tab:LABEL`."""
    cells = _cells(frame, digits)
    return latex.table_float(cells, _numeric(cells), caption, label)


def pipe_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool] = ()
) -> str:
    """A Markdown table of cells that are Markdown already."""
    rule = ["--:" if flag else ":--" for flag in right or [False] * len(header)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def duration(seconds: float) -> str:
    """A run time for people."""
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def _unbroken(cell: str) -> str:
    """No-break spaces keep a number on one line with its spread, interval or printed twin."""
    return cell.replace(" ", "\xa0") if _NUMERIC_CELL.fullmatch(cell) else cell


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """One row of headings, with an index that means something as the first columns."""
    flat = pd.DataFrame(frame).copy()
    flat.columns = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
        for name in flat.columns
    ]
    if flat.index.names == [None] and flat.index.dtype.kind == "i":
        return flat.reset_index(drop=True)
    return flat.reset_index(names=[name or "" for name in flat.index.names], allow_duplicates=True)


def _with_plain_numbers(flat: pd.DataFrame) -> pd.DataFrame:
    """A column of estimates becomes one of their values, and two of their intervals' ends."""
    columns = []
    for name, cells in flat.items():
        found = {row: cell for row, cell in cells.items() if isinstance(cell, Estimate)}
        if not found:
            columns.append(cells)
            continue
        name = str(name).removesuffix(" [95% interval]")
        values = cells.map(lambda cell: cell.value if isinstance(cell, Estimate) else cell)
        columns.append(values.rename(name))
        if with_interval := {row: cell for row, cell in found.items() if cell.has_interval}:
            for end in ("low", "high"):
                ends = {row: getattr(cell, end) for row, cell in with_interval.items()}
                columns.append(pd.Series(ends, name=f"{name} {end}").reindex(flat.index))
    return pd.concat(columns, axis=1) if columns else flat


def _cells(frame: pd.DataFrame, digits: Digits) -> pd.DataFrame:
    """Every cell as text. A column "X sd" joins the column "X" as `mean ± sd`."""
    flat = _flat(frame)
    keys = flat.shape[1] - pd.DataFrame(frame).shape[1]
    by_column, usual = (digits, 1) if isinstance(digits, Mapping) else ({}, digits)
    # A setting in the index, such as 0.001, must not be rounded like a score.
    shown = [
        (name, values, _format_spec(name, values, by_column.get(name, "g" if n < keys else usual)))
        for n, (name, values) in enumerate(flat.items())
        if not (name.endswith(" sd") and name.removesuffix(" sd") in flat)
    ]
    names, columns = [], []
    for name, values, spec in shown:
        if spec.startswith("+") and values.dtype.kind == "f":
            alike = [v for _, v, s in shown if v.dtype.kind == "f" and s.endswith(spec[-3:])]
            values = _of_rounded(values, [v for v in alike if v is not values], spec)
        texts = [formatted(value, spec) for value in values]
        if f"{name} sd" in flat:
            spreads = [formatted(spread, spec.lstrip("+")) for spread in flat[f"{name} sd"]]
            texts = [t if s == BLANK else f"{t} ± {s}" for t, s in zip(texts, spreads, strict=True)]
        names.append(name)
        columns.append(texts)
    return pd.DataFrame(zip(*columns, strict=True), columns=names, dtype=object)


def _of_rounded(differences: pd.Series, others: list[pd.Series], spec: str) -> pd.Series:
    """Take each difference between the rounded figures, where the table shows its two terms.

    Otherwise 89.65 less 89.7 would read 89.7, 89.7 and -0.1. One term is in the difference's row;
    the other is in that row too, or in the first one's column, as a baseline is.
    """
    if not others or not spec.endswith("f"):
        return differences
    table, rows = np.column_stack(others), np.flatnonzero(differences.notna())
    for first in table.T:
        # Every row must have its second term, since in a long table some would by chance.
        seconds = [np.append(table[row], first) for row in rows]
        found = [
            terms[np.isclose(first[row] - differences.iloc[row], terms, rtol=0, atol=1e-9)]
            for row, terms in zip(rows, seconds, strict=True)
        ]
        if all(map(len, found)):
            result = differences.copy()
            for row, second in zip(rows, found, strict=True):
                a, b = (float(formatted(x, spec[-3:])) for x in (first[row], second[0]))
                result.iloc[row] = a - b
            return result
    return differences


def _format_spec(name: str, values: pd.Series, digits: int | str) -> str:
    if isinstance(digits, str):
        return digits
    if name.endswith("seeds") and values.dtype.kind == "f":  # blanks turn counts into floats
        return ".0f"
    return f"{'+' if name.endswith(_SIGNED_COLUMNS) else ''}z,.{digits}f"


def formatted(value: object, spec: str) -> str:
    """One cell as text. `spec` is the format of a number that is not whole."""
    if pd.isna(value) is True:
        return BLANK
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    if isinstance(value, Integral):
        return f"{value:,}"
    # Without its last bits, a tie such as 89.65 rounds the same way however it was summed.
    return format(float(f"{value:.12g}"), spec)


def _numeric(cells: pd.DataFrame) -> list[bool]:
    return [all(map(_NUMERIC_CELL.fullmatch, column)) for _, column in cells.items()]
