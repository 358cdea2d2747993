"""`paravec verify --where`: the runs that it picks, and their old scores beside the new."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from paravec.experiments.runs_csv import KEY
from paravec.runs.parameter_types import unknown
from paravec.runs.record import Run, rows_of
from paravec.storage.csv_cells import ADDED_APOSTROPHE


def matching(path: Path, where: Mapping[str, str]) -> set[str]:
    """The keys of the runs whose rows in a published runs.csv have all these values."""
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    rows = rows.replace(ADDED_APOSTROPHE, "", regex=True)
    if KEY not in rows:
        raise ValueError(
            f"{path} does not name its runs. Refresh it: "
            f"paravec run standard --replay --publish --only {path.parent.name}"
        )
    among = ""
    for column, wanted in where.items():
        if column not in rows:
            raise unknown("column", column, rows.columns, f" in {path}")
        is_wanted = rows[column].map(_comparable) == _comparable(wanted)
        if not is_wanted.any():  # CCD also stands for "CCD, 40 epochs"
            is_wanted = rows[column].str.startswith(f"{wanted}, ")
        if not is_wanted.any():
            present = [value for value in rows[column].unique() if value]
            raise unknown(column, wanted, map(repr, present), among)
        rows = rows[is_wanted]
        among += f"{' and' if among else ' with'} {column}={wanted}"
    return set(rows[KEY])


def _comparable(text: str) -> str:
    """1.0 is 1, and 1e-4 is 0.0001; but a scheme such as 001 is text."""
    is_number = re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*)?(e[-+]?\d+)?", text)
    return f"{float(text):.10g}" if is_number else text


def side_by_side(old: Run, new: Run) -> str:
    """A line for each score."""
    table = pd.DataFrame({"recorded": _scores(old), "now": _scores(new)})
    return table.to_string(float_format="{:.6g}".format)


def _scores(run: Run) -> dict[str, float]:
    scores = {}
    for row in rows_of(run):
        labels = [value for value in row.values() if isinstance(value, str)]
        for name, value in row.items():
            if isinstance(value, float) and not name.endswith("seconds"):
                scores[", ".join([*labels, name])] = value
    return scores
