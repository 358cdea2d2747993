"""The folder of a batch's results, in which NAME/ is always the whole of one successful run.

A notebook writes into a hidden scratch folder that takes its name only at the end, so the last
finished results stay until then. A run that fails adds NAME.failed/, which holds the notebook and
no results. Each has a run.json.
"""

import glob
import json
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from nbformat import NotebookNode

from paravec.batch.cell_outputs import drop_errors
from paravec.batch.pairs import write_notebook
from paravec.experiments.ledger import provenance
from paravec.storage.files import write_text, writing
from paravec.storage.private import private_folder

OUTCOME_FILE = "run.json"
PAGES = "_report"  # no notebook has this name, since a batch leaves out those that start with _
OVERVIEWS = ("index.html", "claims.md", PAGES)  # written when a batch ends


@dataclass(frozen=True)
class Outcome:
    """How one notebook's run ended."""

    name: str
    profile: str
    overrides: dict[str, Any]
    seconds: float
    error: str


class Results:
    """Several batches may share one of these folders."""

    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.hidden = self.root / ".batch"

    def folder(self, outcome: Outcome) -> Path:
        """Where a run's files are."""
        return self.root / (f"{outcome.name}.failed" if outcome.error else outcome.name)

    def outcomes(self) -> list[Outcome]:
        """Each notebook's last finished run here, and any failure since."""
        files = sorted(self.root.glob(f"[!.]*/{OUTCOME_FILE}"))
        found = {path.parent: _read_outcome(path) for path in files}
        return [run for folder, run in found.items() if run and self.folder(run) == folder]

    def replayed(self, outcome: Outcome) -> int:
        """How many of a notebook's runs came from the published record."""
        return provenance(self.folder(outcome)).get("replayed_runs", 0)

    def check_ours(self, name: str) -> None:
        """Refuse to replace a folder or a page that no batch made."""
        folders = (self.root / name, self.root / f"{name}.failed")
        marks = {folder: folder / OUTCOME_FILE for folder in folders}
        marks |= {self.root / page: self.hidden for page in OVERVIEWS}
        for path, mark in marks.items():
            if path.exists() and not mark.exists():
                raise FileExistsError(
                    f"{path} was not made by `paravec run`, and would be replaced. "
                    "Move it, or choose another folder with --out."
                )

    def lock(self, name: str = "") -> FileLock:
        """Held while a notebook runs; with no name, while folders are moved or read."""
        with writing(self.root):
            self.hidden.mkdir(parents=True, exist_ok=True)
        return FileLock(self.hidden / f"{name}.lock")

    @contextmanager
    def scratch(self, started: Outcome) -> Iterator[Path]:
        """An empty folder for a run, which is deleted unless `keep` is called."""
        for abandoned in self.root.glob(f".{glob.escape(started.name)}.????????.running"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # Never the same twice, so that a killed batch's kernel cannot write into its successor's.
        folder = self.root / f".{started.name}.{uuid.uuid4().hex[:8]}.running"
        with writing(self.root):
            folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def keep(
        self, outcome: Outcome, notebook: NotebookNode, folder: Path, is_private: bool = False
    ) -> None:
        """Give a scratch folder its name; if the run failed, keep the notebook alone.

        The error of a run that `is_private` may quote a user's texts, so only private/ keeps it.
        """
        if outcome.error:
            shutil.rmtree(folder, ignore_errors=True)
        if outcome.error and is_private:
            write_notebook(private_folder(folder) / f"{outcome.name}.ipynb", notebook)
            drop_errors(notebook)
            place = re.split(r" \(`|:", outcome.error)[0]
            outcome = replace(outcome, error=f"{place}: see private/{outcome.name}.ipynb")
        write_notebook(folder / f"{outcome.name}.ipynb", notebook)
        write_text(folder / OUTCOME_FILE, json.dumps(asdict(outcome), indent=1) + "\n")
        # The old folders move before they are deleted: half of one must not keep its name.
        with self.lock(), tempfile.TemporaryDirectory(dir=self.hidden) as trash:
            for old in (self.root / f"{outcome.name}.failed", self.folder(outcome)):
                if old.exists():
                    old.rename(Path(trash, old.name))
            folder.rename(self.folder(outcome))


def _read_outcome(path: Path) -> Outcome | None:
    try:
        return Outcome(**json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError):
        return None  # some other program's run.json
