"""The three sources of a grid's runs: the record if it is asked for, the cache, and training."""

import json
import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from paravec.runs import record
from paravec.runs.parallel_runs import Call, call_keys, finished_runs
from paravec.runs.provenance import are_public
from paravec.runs.record import Run
from paravec.storage.files import write_text
from paravec.storage.locations import installed_workspace
from paravec.storage.run_inputs import RECORD_TO, cell_read_own_file

RETRAIN = "PARAVEC_RETRAIN"  # set by `paravec verify`: a JSON list of keys
PROFILE = "PARAVEC_PROFILE"  # set by `paravec run`, whose profile has chosen every parameter
BY_PROFILE = "PARAVEC_BY_PROFILE"  # those that it set, and the reader did not, with spaces between
LACKS = "> **Replay: the record lacks"  # how the notice starts that comes before any training


class Cell(NamedTuple):
    """One combination of a grid: what its run is given, and what the reader calls it."""

    labels: dict[str, Any]
    arguments: Call


class Supply:
    """Gets one notebook's runs, and remembers which of them it replayed."""

    def __init__(self, notebook: str, replay_from: Path | None, say: Callable[[str], None]) -> None:
        self._say = say
        self.keys: dict[str, list[dict[str, Any]]] = {}  # each with the labels that it was given
        self.replayed: dict[str, Run] = {}
        self.read_own_file = False  # whether any of the runs did
        self._fingerprints: dict[tuple[str, int, int], str] = {}
        # Its own record first. Any other notebook's serves where the two have the same `run`.
        others = sorted(replay_from.glob("*/record")) if replay_from else []
        installed = sorted(installed_workspace().glob("figures/*/record"))  # for outside a clone
        sources = [replay_from / notebook / "record", *others, *installed] if replay_from else []
        self._sources = list(dict.fromkeys(sources))
        figures = os.environ.get(RECORD_TO)
        self.target = Path(figures, notebook, "record") if figures else None

    def runs(self, run: Callable[..., Any], cells: list[Cell], jobs: int, own: bool) -> list[Run]:
        """A run for each cell, with its "key" if the record has it.

        `own` keeps them all out of the record, as a user's.
        """
        own = own or cell_read_own_file()
        keys = dict(enumerate([""] * len(cells)))
        if self._sources or self.target:
            found, reasons = call_keys(run, [cell.arguments for cell in cells], portable=True)
            keys = {i: key.name for i, key in enumerate(found)}
            if reasons and not own:
                warnings.warn(f"These runs can have no record: {reasons}.", stacklevel=3)
        for i, key in keys.items():
            if key:
                self.keys.setdefault(key, []).append(cells[i].labels)
        runs = {i: old for i, key in keys.items() if (old := self._recorded(key))}
        self.replayed |= {keys[i]: old for i, old in runs.items()}
        wanted = {i: cell for i, cell in enumerate(cells) if i not in runs}
        recorded = set(runs)

        if verifying := RETRAIN in os.environ:
            if wanted:
                raise LookupError(
                    f"The record lacks {next(iter(wanted.values())).labels}: `run`, or a "
                    "parameter that it reads, has changed since the notebook was published."
                )
            wanted = {i: cells[i] for i in runs if keys[i] in json.loads(os.environ[RETRAIN])}
        elif wanted and self._sources:
            self._say(
                f"{LACKS} {len(wanted)} of these {len(cells)} runs.** They are trained now, unless "
                "the cache has them, and their data is downloaded if it is not here."
            )
        calls = {i: cell.arguments for i, cell in wanted.items()}
        for i, new in finished_runs(run, calls, jobs, len(cells), cached=not verifying):
            is_public = are_public(new["inputs"])
            self.read_own_file |= not is_public
            if self.target and keys[i] and is_public and not own:
                new = record.keep_run(self.target / f"{keys[i]}.json", new, cells[i].labels)
                recorded.add(i)
            runs.setdefault(i, new)
        self._check_copies(runs.values())
        return [runs[i] | {"key": keys[i] if i in recorded else None} for i in range(len(cells))]

    def relabel(self) -> None:
        """When publishing, file each run under the labels of every grid that asked for it."""
        for key, labels in self.keys.items():
            if self.target and (path := self.target / f"{key}.json").exists():
                record.relabel(path, labels)

    def account(self) -> str:
        """A sentence on the replayed runs, if there are any: how many, and what trained them."""
        origins = [run["origin"] for run in self.replayed.values()]
        processors = "; ".join(sorted({origin["machine"]["cpu"] for origin in origins}))
        commits = ", ".join(sorted({origin["commit"] or "unknown" for origin in origins}))
        made = f"processor: {processors}; commit: {commits}"
        return f"Replayed from the published record: {len(origins)} ({made})." if origins else ""

    def _check_copies(self, runs: Iterable[Run]) -> None:
        """Refuse to mix replayed runs with runs on a copy of their data that differs."""
        for entry in (entry for run in runs for entry in run["inputs"] if "dataset" in entry):
            asked = entry["dataset"]
            sample = entry["name"], asked["limit"] or 0, asked["seed"]
            first = self._fingerprints.setdefault(sample, entry["fingerprint"])
            if self.replayed and first != entry["fingerprint"]:
                raise ValueError(
                    f"Your copy of {entry['title']} differs from the record's, so new runs cannot "
                    "join the replayed ones. Leave out replay, to train them all."
                )

    def _recorded(self, key: str) -> Run | None:
        for folder in self._sources if key else []:
            if run := record.read_run(path := folder / f"{key}.json"):
                if self.target and folder != self._sources[0]:  # each record stands alone
                    write_text(self.target / path.name, path.read_text(encoding="utf-8"))
                return run
        return None
