"""Copy a standard run into figures/, less anything that belongs to the machine or the day."""

import csv
import io
import json
import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from paravec.batch.cell_outputs import merge_streams, rewrite_outputs
from paravec.batch.outcomes import OUTCOME_FILE, Results
from paravec.batch.pairs import normalised
from paravec.batch.planning import Task
from paravec.batch.relative_links import redirect_links
from paravec.batch.workspace import LAST, Workspace
from paravec.experiments import ledger, published_parameters
from paravec.experiments.ledger import provenance
from paravec.experiments.published_parameters import PublishedParameters
from paravec.runs.progress import FORECAST
from paravec.storage.files import write_bytes
from paravec.storage.locations import BUNDLED, PACKAGE, cache_dir, relative_address

TEXT_SUFFIXES = (".csv", ".json", ".md", ".svg", ".tex", ".txt")
# How the outputs about a run's circumstances start.
NOT_NEWS = ("**Run time.**", "> **Replay", FORECAST)


class NotPublished(ValueError):
    """A finished run that must not replace the published one."""


def check_publishable(workspace: Workspace, tasks: list[Task], results: Results) -> None:
    """The refusals that need no run."""
    if any(task.profile != "standard" for task in tasks):
        raise ValueError("figures/ holds the standard profile only: use `paravec run standard`.")
    if any(task.overrides for task in tasks):
        raise ValueError(
            "--publish takes no --set, --params or --sweep: figures/ must be what "
            "params/standard/ gives. Edit the notebook's file there, or leave out --publish."
        )
    if workspace.root == BUNDLED:
        raise ValueError("--publish needs a checkout, or a folder made by `paravec init DIR`.")
    if results.root.is_relative_to(workspace.root / "figures"):
        raise ValueError("--out cannot be inside figures/, which --publish replaces.")


def publish_all(
    workspace: Workspace, tasks: list[Task], results: Results, *, force: bool
) -> list[str]:
    """Publish each task's results, and return the reasons why any were refused."""
    refusals = []
    for task in tasks:
        try:
            publish(workspace, task, results, force=force, beside=[each.name for each in tasks])
            print(f"Published figures/{task.name}")
        except NotPublished as reason:
            refusals.append(f"{task.name} was not published: {reason}")
    return refusals


def publish(
    workspace: Workspace, task: Task, results: Results, *, force: bool, beside: Sequence[str] = ()
) -> None:
    """Bring figures/NAME/ and the ledger up to date. Its record/ folder never moves.

    `beside` names the notebooks that are being published with it.
    """
    figures = workspace.root / "figures"
    source, target = results.root / task.name, figures / task.name
    noted = provenance(source)
    _check_data(noted, provenance(target).get("data", {}), force)
    shown = ledger.read_claims(results.root) if task.name == LAST else []
    published = ledger.read_claims(figures, published=True)
    # With no verdicts or answers beside it, it shows the published ledger, if there is one.
    if shown and shown != published and (not published or ledger.any_judged(shown)):
        raise NotPublished(
            f"it shows the claims in {results.root}, which are not those in figures/. "
            "Run and publish all the notebooks together, or run it alone with an empty --out."
        )
    new = publishable_files(workspace, source, beside)
    if "replay" in task.parameters:
        parameters = PublishedParameters(task.defaults, task.settings)
        new[published_parameters.FILE] = parameters.to_yaml().encode()
    old = {path.name: path.read_bytes() for path in target.glob("*") if path.is_file()}
    if old.keys() != new.keys() or any(_news(n, old[n]) != _news(n, new[n]) for n in new):
        # The provenance goes last, so that a publish that is killed still guards the old data.
        for name in sorted(new, key=lambda name: name == "provenance.json"):
            write_bytes(target / name, new[name])
        for name in old.keys() - new.keys():
            (target / name).unlink()
    for run in target.glob("record/*") if "record" in noted else []:
        if run.stem not in noted["record"]:
            run.unlink()
    ledger.write_ledger(figures, published=True)


def _news(name: str, content: bytes) -> Any:
    """A file's content, less how long its runs took and whether they were trained or replayed."""
    if name == "provenance.json":
        noted = json.loads(content)
        noted.get("parameters", {}).pop("replay", None)
        return noted | dict.fromkeys(["seconds", "run_cpu_seconds", "replayed_runs"])
    if name == "runs.csv":
        rows = csv.DictReader(io.StringIO(content.decode(), newline=""))
        return [{k: v for k, v in row.items() if not str(k).endswith("seconds")} for row in rows]
    if name.endswith(".ipynb"):
        notebook = nbformat.reads(content.decode(), as_version=4)
        for cell in notebook.cells:
            cell.outputs = merge_streams([o for o in cell.get("outputs", []) if _is_news(o)])
        return notebook
    return content


def _is_news(output: nbformat.NotebookNode) -> bool:
    return not output.get("data", {}).get("text/markdown", "").startswith(NOT_NEWS)


def _check_data(noted: dict[str, Any], old: dict[str, dict], force: bool) -> None:
    if ledger.ran_on_own_data(noted):
        raise NotPublished("it ran on a file of yours, and such results are never published.")
    new = noted.get("data", {})
    changed = [n for n in old if old[n]["fingerprint"] != new.get(n, {}).get("fingerprint")]
    if changed and not force:
        raise NotPublished(
            f"the published run used other data: the fingerprint of {', '.join(changed)} has "
            "changed. Add --force to replace it; the finished runs are cached."
        )


def publishable_files(
    workspace: Workspace, source: Path, beside: Sequence[str] = ()
) -> dict[str, bytes]:
    """What figures/ should hold of the notebook's results in `source`, by file name."""
    figures, notebooks = workspace.root / "figures", workspace.notebooks()

    def address(file: Path) -> str:
        if file.is_relative_to(source.parent):
            file = figures / file.relative_to(source.parent)
            is_coming = file.stem in (source.name, *beside)
            if file.suffix == ".ipynb" and not (file.exists() or is_coming):
                file = notebooks.get(file.stem, file).with_suffix(".ipynb")  # it is not published
        return relative_address(file, figures / source.name)

    def scrub(text: str) -> str:
        return without_paths(text, {source: f"figures/{source.name}", workspace.root: "."})

    files = {}
    # Subfolders hold what is the user's own, such as saved models.
    for path in source.iterdir():
        if not path.is_file() or path.name == OUTCOME_FILE or path.name.startswith("."):
            continue
        if path.suffix == ".ipynb":
            notebook = nbformat.read(path, as_version=4)
            rewrite_outputs(notebook, scrub)
            redirect_links(notebook, source, address)
            _copy_markdown_to_plain(notebook)
            files[path.name] = f"{nbformat.writes(normalised(notebook))}\n".encode()
        elif path.suffix in TEXT_SUFFIXES:
            files[path.name] = scrub(path.read_bytes().decode()).encode()
        else:
            files[path.name] = path.read_bytes()
    return files


def _copy_markdown_to_plain(notebook: nbformat.NotebookNode) -> None:
    """An output's plain twin would keep the links that lead from the results folder."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text/markdown" in output.get("data", {}):
                output.data["text/plain"] = output.data["text/markdown"]


def without_paths(text: str, places: dict[Path, str]) -> str:
    """Put names in place of this machine's folders, such as those that a warning gives."""
    # Starting only where a word starts keeps this linear in an SVG's embedded pictures.
    text = re.sub(r"(?<![^\s\"'>])[^\s\"'>]*ipykernel_\d+[/\\]\d+\.py", "cell", text)
    text = re.sub(r"(?<= at )0x[0-9a-f]{6,}", "0x…", text)
    known = {
        Path.home(): "~",
        Path.cwd(): ".",
        Path(sys.base_prefix): "python",
        Path(sys.prefix): "python",
        Path(sysconfig.get_path("purelib")): "site-packages",
        PACKAGE: "paravec",
        cache_dir().resolve(): "PARAVEC_CACHE",
    }
    if data := os.environ.get("PARAVEC_DATA"):
        known[Path(data).expanduser().resolve()] = "PARAVEC_DATA"
    for folder, name in sorted((known | places).items(), key=lambda item: -len(item[0].parts)):
        if len(folder.parts) > 1:
            text = re.sub(rf"(?<![\w./+<]){re.escape(str(folder))}(?![\w-])", name, text)
    return text
