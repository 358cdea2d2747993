"""`paravec verify`: do the published results follow from the record, and the record from the code?

Each notebook is replayed, with a sample of its runs trained again past the cache.
"""

import functools
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import nbformat

from paravec.batch.planning import chosen
from paravec.batch.publishing import NOT_NEWS, publishable_files
from paravec.batch.verify_where import matching, side_by_side
from paravec.batch.workspace import Workspace
from paravec.data.datasets import load_dataset
from paravec.data.datasets.catalogue import DATASETS
from paravec.experiments.ledger import provenance, published_pages
from paravec.experiments.table_formats import duration
from paravec.rivals.networks.pytorch import TOLERANCE
from paravec.runs import record
from paravec.runs.provenance import origin
from paravec.runs.replay_or_train import RETRAIN
from paravec.storage.run_inputs import RECORD_TO

Say = Callable[[str], object]

COMPARED = (".csv", ".md", ".tex", ".txt", ".ipynb", "claims.json", "provenance.json")
NOT_RESULTS = (*NOT_NEWS, "> **This is a demo run")
DATASET = "- **"  # how a line starts that names one
NOTED = ("parameters", "seeds", "data", "record")  # what a replay's provenance must repeat
# For a run that does not name NumPy's instruction sets, which move a fitted number by a millionth.
ROUNDING = 1e-5


def verify(
    workspace: Workspace, only: Sequence[str], minutes: float, where: Mapping[str, str], say: Say
) -> bool:
    """Whether all that was checked agrees. About `minutes` of CPU time go to training.

    `where` picks the runs by the columns of runs.csv instead, however long they take.
    """
    if where and len(only) != 1:
        raise ValueError("--where picks runs of one notebook: paravec verify NAME --where seed=0.")
    figures = workspace.root / "figures"
    folders = [figures / path.stem for path in chosen(workspace, only)]
    paths = [path for folder in folders for path in _published_runs(folder)]
    runs = {path: run for path in paths if (run := record.read_run(path))}
    if lost := [path for path in paths if path not in runs]:
        say(f"{len(lost)} published runs are missing, such as {lost[0]}. Restore them with git.")
        return False
    if not runs:
        raise FileNotFoundError(f"These notebooks have no record in {figures}.")
    sample = _picked(runs, folders[0], where, say) if where else _sample(runs, 60 * minutes, say)
    cost = duration(sum(run["result"]["seconds"] for run in sample.values()))
    say(f"Training {len(sample)} of the {len(runs)} recorded runs again. They first took {cost}.")

    faults: dict[str, list[str]] = {}
    for folder in (folder for folder in folders if (folder / "record").is_dir()):
        mine = {path.stem: run for path, run in sample.items() if path.parents[1] == folder}
        found = [
            f"record/{path.name}: {fault}."
            for path, run in runs.items()
            if path.parents[1] == folder
            for fault in record.contradictions(run)
        ]
        found += _check_notebook(workspace, folder, mine, say if where else None)
        say(f"{folder.name}: {'DISAGREES' if found else f'{len(mine)} retrained, agrees'}")
        if found:
            faults[folder.name] = found
    if not all(map(_was_made_here, sample.values())):
        say(f"Scores recorded on another processor or BLAS may differ by {record.POINTS:g} point.")
    if any(map(record.is_approximate, sample.values())):
        say(f"Scores of models trained with PyTorch may differ by {TOLERANCE:g} points.")
    for name, found in faults.items():
        say("\n".join(f"{name}: {fault}" for fault in found))
        say(f"If that is meant, refresh the record: paravec run standard --publish --only {name}")
    pages = published_pages(figures)
    altered = [
        path for path in pages if not path.exists() or path.read_text("utf-8") != pages[path]
    ]
    for path in altered:
        say(f"{path} is not what the published claims give. Restore it, or publish any notebook.")
    if not (faults or altered or sample):
        say("The tables follow from the record, but no run was checked by training.")
    return not (faults or altered)


def _published_runs(folder: Path) -> list[Path]:
    """Those behind the tables. The record may hold more, from a rebuild that is under way."""
    return [folder / "record" / f"{key}.json" for key in provenance(folder).get("record", [])]


def _picked(
    runs: dict[Path, record.Run], folder: Path, where: Mapping[str, str], say: Say
) -> dict[Path, record.Run]:
    keys = matching(folder / "runs.csv", where)
    picked = {path: run for path, run in runs.items() if path.stem in keys}
    if len(_sample(picked, math.inf, say)) < len(picked):
        raise FileNotFoundError("Those runs cannot be compared without the data that they read.")
    return picked


def _sample(runs: dict[Path, record.Run], seconds: float, say: Say) -> dict[Path, record.Run]:
    """Runs in an order that the commit seeds, as many as fit; the cheapest one if none does.

    A run is passed over unless the very data that it read is here.
    """
    entries = {entry["fingerprint"]: entry for run in runs.values() for entry in run["inputs"]}

    @functools.cache
    def is_here(fingerprint: str) -> bool:
        title, named = entries[fingerprint]["title"], entries[fingerprint]["dataset"]
        if not DATASETS[named["path"]].find():
            say(f"{title} is not here (see `paravec data`), so its runs are not compared.")
        elif load_dataset(named).fingerprint != fingerprint:
            say(f"Your copy of {title} differs from the record's, so its runs are not compared.")
        else:
            return True
        return False

    order = list(runs)
    random.Random(origin()["commit"]).shuffle(order)
    cost = {path: run["result"]["seconds"] for path, run in runs.items()}
    taken = {}
    for path in order:
        if cost[path] <= seconds and all(map(is_here, record.datasets(runs[path]))):
            taken[path] = runs[path]
            seconds -= cost[path]
    for path in sorted(order, key=cost.__getitem__):
        if not taken and all(map(is_here, record.datasets(runs[path]))):
            taken[path] = runs[path]
    return taken


def _check_notebook(
    workspace: Workspace, folder: Path, sample: dict[str, record.Run], show: Say | None
) -> list[str]:
    """The faults that a replay finds. `show` gets each retrained run's scores beside the old."""
    with tempfile.TemporaryDirectory(prefix="paravec-verify-") as scratch:
        out, retrained = Path(scratch, "out").resolve(), Path(scratch, "figures")
        asked = {RECORD_TO: str(retrained), RETRAIN: json.dumps(list(sample))}
        command = ["run", "standard", "--replay", "--only", folder.name, "--out", str(out)]
        done = subprocess.run(
            [sys.executable, "-m", "paravec.cli", *command, "--no-report"],
            cwd=workspace.root,
            env=os.environ | asked,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            return [f"it cannot be replayed. {done.stderr.strip()}"]
        faults = _altered_files(folder, publishable_files(workspace, out / folder.name))
        for key, old in sample.items():
            new = record.read_run(retrained / folder.name / "record" / f"{key}.json")
            if new and show:
                show(f"\nrecord/{key}.json {old['labels']}\n{side_by_side(old, new)}\n")
            changes = retraining_faults(old, new) if new else ["nothing asks for it"]
            if changes:
                faults.append(f"record/{key}.json {old['labels']}: {'; '.join(changes[:3])}.")
        return faults


def retraining_faults(old: record.Run, new: record.Run) -> list[str]:
    """Where a run, trained again, departs from the record by more than this machine explains."""
    exact = _was_made_here(old) and not record.is_approximate(old)
    rounding = ROUNDING if exact and "simd" not in old["origin"]["machine"] else 0
    return record.differences(old, new, exact=exact, rounding=rounding)


def _was_made_here(run: record.Run) -> bool:
    """Whether all that the run says of its machine is true of this one."""
    return all(origin()["machine"].get(k) == v for k, v in run["origin"]["machine"].items())


def _altered_files(folder: Path, replayed: dict[str, bytes]) -> list[str]:
    published = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    return [
        f"the published {name} is not what the record gives."
        for name in sorted(published.keys() | replayed.keys())
        if name.endswith(COMPARED) and _lines(name, published) != _lines(name, replayed)
    ]


def _lines(name: str, files: dict[str, bytes]) -> list[str]:
    """A file's text; of a notebook, that of its cells and of the results that they show."""
    text = files.get(name, b"").decode()
    if text and name == "provenance.json":
        return [json.dumps(json.loads(text).get(key), sort_keys=True) for key in NOTED]
    if not (text and name.endswith(".ipynb")):
        return text.splitlines()
    parts = []
    for cell in nbformat.reads(text, as_version=4).cells:
        parts.append(cell.source)
        for output in cell.get("outputs", []):
            shown = output.get("data", {})
            parts += [shown[kind] for kind in sorted(shown) if kind.startswith("text/")]
            if output.get("name") == "stdout":
                parts.append(output.text)
    shown_parts = [part for part in parts if not part.startswith(NOT_RESULTS)]
    lines = [line for part in shown_parts for line in part.splitlines()]
    # A replay names its datasets in a later cell than a training does.
    datasets = {line for line in lines if line.startswith(DATASET)}
    return [line for line in lines if line not in datasets] + sorted(datasets)
