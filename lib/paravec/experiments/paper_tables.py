"""A table laid out as the paper's is, with our figure beside the printed one in each cell."""

import pandas as pd

from paravec.experiments.claims import TOLERANCE
from paravec.experiments.table_formats import BLANK, formatted

MARK = "†"
KEY = "Each cell has our figure, then the printed one in brackets."
MARKED = f"{MARK} marks a gap of more than a point."


def aligned(ours: pd.DataFrame, paper: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both with the paper's rows and columns, in its order, and then any more of ours.

    What neither has a figure for is left out.
    """
    rows = paper.index.union(ours.index, sort=False)
    columns = paper.columns.union(ours.columns, sort=False)
    ours = ours.reindex(index=rows, columns=columns).rename_axis(ours.index.names).astype(float)
    paper = paper.reindex(index=rows, columns=columns).rename_axis(ours.index.names).astype(float)
    is_filled = ours.notna() | paper.notna()
    kept = is_filled.any(axis=1), is_filled.any()
    return ours.loc[kept], paper.loc[kept]


def are_apart(ours: pd.DataFrame, paper: pd.DataFrame, digits: int) -> pd.DataFrame:
    """Whether the two figures, as they are shown, are more than a point apart."""
    shown = ours.map(lambda value: float(formatted(value, f".{digits}f")), na_action="ignore")
    return (shown - paper).abs().round(9) > TOLERANCE


def cells(ours: pd.DataFrame, paper: pd.DataFrame, digits: int, signed: list[str]) -> pd.DataFrame:
    """The text of each cell, such as "88.8† (90.1)". The rows in `signed` hold gains."""
    marks = are_apart(ours, paper, digits)
    table = pd.DataFrame(BLANK, index=ours.index, columns=ours.columns)
    for row in ours.index:
        spec = f"{'+' if row in signed else ''}z.{digits}f"
        for column in ours.columns:
            text = formatted(ours.at[row, column], spec)
            if marks.at[row, column]:
                text += MARK
            if pd.notna(printed := paper.at[row, column]):
                text += f" ({formatted(printed, spec)})"
            table.at[row, column] = text
    return table


def numbers(ours: pd.DataFrame, paper: pd.DataFrame) -> pd.DataFrame:
    """The same table for a spreadsheet: each column of ours, then its printed one."""
    table = pd.DataFrame(index=ours.index)
    for column in ours.columns:
        name = " ".join(map(str, column)) if isinstance(column, tuple) else column
        table[name] = ours[column]
        if paper[column].notna().any():
            table[f"{name} printed"] = paper[column]
    return table
