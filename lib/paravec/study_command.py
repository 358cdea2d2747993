"""`paravec study`: the your_data notebook on one file, with a folder and a report of its own."""

import inspect
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from joblib import effective_n_jobs

from paravec.batch.outcomes import Results
from paravec.batch.planning import Task, named_after_input, plan
from paravec.batch.report import write_report
from paravec.batch.runner import Batch
from paravec.batch.status_lines import Display
from paravec.batch.workspace import Workspace
from paravec.classifier.advice_as_flags import flagged, in_flags
from paravec.studies.your_data import reading, summary

NOTEBOOK = "your_data"


def study_file(
    assignments: Sequence[str],
    out: Path | None,
    jobs: int,
    report: bool,
    say: Callable[[str], None],
) -> str:
    """Run the notebook with these KEY=VALUE parameters. Returns what went wrong in it, or ""."""
    workspace = Workspace.find()
    if NOTEBOOK not in workspace.notebooks():  # a folder of a reader's other notebooks
        workspace = Workspace.installed()
    [task] = plan(workspace, "standard", [NOTEBOOK], assignments)
    _read_first(task, say)

    results = Results(out or Path("runs", named_after_input(task).name.replace(NOTEBOOK, "study")))
    with Display() as display:
        [outcome] = Batch(results, effective_n_jobs(jobs), "", display).run([task])
    folder = results.folder(outcome)
    if outcome.error:
        return f"The study failed at {outcome.error}\nIts notebook is in {folder}"

    say(f"\n{summary.read(folder)}")
    _say_how_to_use(folder / "private", say)
    say(f"Files: {folder}")
    if report:
        say(f"Report: {write_report(workspace, results)}")
    return ""


def _say_how_to_use(private: Path, say: Callable[[str], None]) -> None:
    if (classifier := private / "classifier.paravec").exists():
        say("To label the texts of another file:")
        say(f"  paravec predict {shlex.quote(str(classifier))} new.csv --out labelled.csv")
    say("To get the vectors of a list of texts, in Python:")
    say(f"  paravec.load({str(private / 'model.paravec')!r}).transform(texts)\n")


def _read_first(task: Task, say: Callable[[str], None]) -> None:
    """Ask about an unclear file here. An error in the notebook is shown only in private/."""
    values = task.defaults | task.settings
    reading.check_parameters(values)
    names = inspect.signature(reading.read_own_data).parameters
    with in_flags():
        own = reading.read_own_data(**{name: values[name] for name in names})
    for note in own.notes:
        say(flagged(note))
