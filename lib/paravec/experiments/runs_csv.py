"""runs.csv: a row for each result, with its labels, its scores, and then its run's settings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from paravec.experiments import table_formats
from paravec.experiments.run_table import Runs, scalars
from paravec.runs.hashing import content_hash
from paravec.runs.record import Run
from paravec.runs.replay_or_train import Cell
from paravec.runs.resolved_settings import Resolver
from paravec.storage.files import write_text

KEY = "record"  # the column that names a run's file in the published record


class RunsFile:
    """Is written again after each grid. A grid that runs again replaces its rows."""

    def __init__(self, path: Path, parameters: list[str]) -> None:
        self._path = path
        self._parameters = parameters
        self._results: dict[str, pd.DataFrame] = {}
        self._settings: dict[str, list[dict[str, Any]]] = {}
        self._added: list[str] = []

    def add(
        self, run: Callable[..., Any], cells: list[Cell], done: list[Run], runs: Runs, own: bool
    ) -> None:
        """Add a grid. `own` says that it ran on a user's texts."""
        grid = content_hash((run.__name__, [str(cell.labels) for cell in cells]))
        frame = scalars(runs.frame)
        if own:  # text that is not a label may be the user's
            is_text = frame.map(lambda cell: isinstance(cell, str)).any()
            frame = frame.loc[:, ~is_text | frame.columns.isin(runs.labels)]
        self._results[grid] = frame
        self._added.append(grid)

        resolver = Resolver(run, self._parameters)
        self._settings[grid] = []
        for cell, each in zip(cells, done, strict=True):
            settings = resolver.settings(cell.arguments) | {KEY: each["key"]}
            for row in each["result"].get("yielded", [each["result"]]):
                self._settings[grid].append(_not_shown(settings, cell.labels | row))
        self._write()

    def mark_chosen(self, choices: pd.DataFrame) -> None:
        """Give the last two grids, a tuning's trials and its winners, the column `chosen`."""
        for grid in set(self._added[-2:]):
            self._results[grid] = self._results[grid].merge(choices, how="left")
        self._write()

    def results(self) -> pd.DataFrame:
        """The labels and scores of all the grids."""
        frames = list(self._results.values())
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def _write(self) -> None:
        results = self.results()
        rows = [row for grid in self._settings.values() for row in grid]
        settings = pd.DataFrame(rows).dropna(axis="columns", how="all")
        settings = settings[sorted(settings, key=lambda name: name == KEY)]
        settings = settings.rename(columns={name: f"{name} (setting)" for name in results})
        table = pd.concat([results, settings], axis="columns")
        write_text(self._path, table_formats.to_csv(_each_once(table)))


def _each_once(table: pd.DataFrame) -> pd.DataFrame:
    """Tuning asks for the winner's first seed twice, and a plain grid may ask for it again."""
    table = table.drop_duplicates()
    if "chosen" not in table:
        return table
    is_repeated = table.drop(columns="chosen").duplicated(keep=False)
    return table[~is_repeated | table["chosen"].notna()]


def _not_shown(settings: dict[str, Any], row: dict[str, Any]) -> dict[str, Any]:
    """The settings that the row does not give already, as a label or as a result."""
    plain = {name: value for name, value in row.items() if pd.api.types.is_scalar(value)}
    return {name: value for name, value in settings.items() if plain.get(name) != value}
