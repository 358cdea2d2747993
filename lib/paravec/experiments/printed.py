"""The numbers that the two papers print. They live in printed.csv, and nowhere else."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd


def printed(table: str, row: str | None = None, column: str | None = None) -> Any:
    """A printed table as a DataFrame, in the paper's order; or, given `row`, one of its cells.

    `table` is "positivization/table1", "cluster_driven/table5" and so on, or "PAPER/text" for the
    numbers in a paper's prose. "cluster_driven/rivals" has those that only a rival's own paper
    prints. `column` may be left out if there is only one. Blanks are NaN.
    """
    cells = pd.read_csv(Path(__file__).with_name("printed.csv"), dtype=str)
    _require("table", table, cells["table"].unique())
    cells = cells[cells["table"] == table]
    frame = cells.pivot(index="row", columns="column", values="value")
    frame = frame.loc[cells["row"].unique(), cells["column"].unique()]
    frame = frame.rename_axis(index="model", columns=None)
    if pd.to_numeric(cells["value"], errors="coerce").notna().all():  # Table 4 holds words
        frame = frame.astype(float)
    if row is None:
        return frame
    if column is None and len(frame.columns) == 1:
        column = frame.columns[0]
    _require("row", row, frame.index)
    _require("column", column, frame.columns)
    value = frame.loc[row, column]
    return value if isinstance(value, str) else float(value)


def _require(kind: str, key: str | None, choices: Collection[str]) -> None:
    if key is None or key not in choices:
        raise ValueError(f"No printed {kind} is called {key!r}. Choose from: {', '.join(choices)}.")
