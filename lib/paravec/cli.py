"""The `paravec` command. Each command imports what it needs, so that --help is quick."""

import functools
import io
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from paravec.storage.files import CURES, writable_target
from paravec.storage.run_inputs import RECORD_TO

app = typer.Typer(
    help="Run the notebooks of two papers on word and text embeddings, or classify your own texts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Only = Annotated[list[str] | None, Option(metavar="NAME...", help="Only these notebooks.")]
Text = Annotated[str, Option(metavar="COLUMN", help="The texts' heading, or position from 1.")]
Encoding = Annotated[str, Option(metavar="NAME", help="Such as cp1250, if it is misdetected.")]
Header = Annotated[
    str, Option(metavar="LINE", help="The header's line, or False for none, if that is unclear.")
]
Separator = Annotated[str, Option(metavar="MARK", help="Such as ';', tab or none, likewise.")]
Quote = Annotated[str, Option(metavar="MARK", help="What surrounds texts, or none, likewise.")]
Missing = Annotated[
    str, Option(metavar="LABELS", help="Labels that mean no label, such as NA; or False.")
]
Overwrite = Annotated[bool, Option("--force", help="Replace --out if it exists.")]


class SeveralValues(TyperCommand):
    """Reads `--only a b` as `--only a --only b`, and likewise --set, --sweep and --where."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        flag = ""
        for argument in args:
            if argument.startswith("-"):
                flag = argument.partition("=")[0]
            elif flag in ("--only", "--set", "--sweep", "--where") and spelt_out[-1] != flag:
                spelt_out.append(flag)
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


class Terminated(KeyboardInterrupt):
    """A signal to end, raised as Ctrl-C is, so that half-written files are deleted."""


def terminate(number: int, frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second one must not interrupt the tidying
    raise Terminated(number)


@app.callback()
def prepare(context: typer.Context) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # its encoding may lack λ, or a user's letters
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(number, terminate)
            context.call_on_close(functools.partial(signal.signal, number, signal.SIG_DFL))


def explained(command: Callable[..., None]) -> Callable[..., None]:
    """Show bad input as its message, with no traceback."""

    @functools.wraps(command)
    def run_command(**arguments: Any) -> None:
        try:
            command(**arguments)
        except BrokenPipeError:
            raise
        except (ValueError, OSError, ModuleNotFoundError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(3 if getattr(error, "errno", None) in CURES else 2) from error
        except KeyboardInterrupt as stop:
            kept = "Finished runs are kept, and the same command resumes."
            kept = "Nothing was written." if command.__name__ in ("train", "predict") else kept
            typer.echo(f"Stopped. {kept}", err=True)
            number = stop.args[0] if isinstance(stop, Terminated) else signal.SIGINT
            raise typer.Exit(128 + number) from None

    return run_command


def check_jobs(jobs: int) -> None:
    if jobs < 1 and jobs != -1:
        raise ValueError(f"--jobs takes a number of cores, or -1 for all, not {jobs}.")


def check_out(out: Path, force: bool, *inputs: Path | None) -> None:
    """Refuse before the work what could not, or should not, be written after it."""
    if (target := writable_target(out)).exists():
        if any(target == path.expanduser().resolve() for path in inputs if path):
            raise ValueError(f"{out} is an input of this command. Give --out another name.")
        if not force:
            raise FileExistsError(f"{out} exists. Give --out another name, or add --force.")


@app.command(cls=SeveralValues)
@explained
def study(
    file: Annotated[Path, Argument(help="Your texts: a table, or a folder for each class.")],
    text: Text = "",
    label: Annotated[str, Option(metavar="COLUMN", help="Likewise, or False for none.")] = "",
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Held-out texts, to score the classifiers on.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Put the results here, not in runs/.")
    ] = None,
    encoding: Encoding = "",
    header: Header = "",
    separator: Separator = "",
    quote: Quote = "",
    missing: Missing = "",
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE...", help="See `paravec list your_data`."),
    ] = None,
    jobs: Annotated[int, Option(help="How many cores to use; -1 is all.")] = -1,
    report: Annotated[bool, Option(envvar="PARAVEC_REPORT", help="Write index.html.")] = True,
) -> None:
    """Find what to use on your texts, and which of the papers' findings hold for them."""
    check_jobs(jobs)

    from paravec.study_command import study_file

    given = {"path": file, "test_path": test, "text": text, "label": label, "missing": missing}
    given |= {"encoding": encoding, "header": header, "separator": separator, "quote": quote}
    named = [f"{key}={value}" for key, value in given.items() if value]
    error = study_file([*named, *(assignments or [])], out, jobs, report, say=typer.echo)
    if error:
        typer.echo(error, err=True)
        raise typer.Exit(1)


@app.command(cls=SeveralValues)
@explained
def run(
    profile: Annotated[str, Argument(help="demo, standard or paper.")],
    only: Only = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE...", help="Override parameters.")
    ] = None,
    params: Annotated[Path | None, Option(metavar="FILE", help="Override them from YAML.")] = None,
    sweep: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C...", help="Run each combination of values.")
    ] = None,
    jobs: Annotated[int, Option(help="How many cores to use; -1 is all.")] = -1,
    scheduler: Annotated[
        str, Option(metavar="ADDRESS", envvar="PARAVEC_SCHEDULER", help="Train on a Dask cluster.")
    ] = "",
    out: Annotated[Path | None, Option(help="Put the results here, not in runs/PROFILE.")] = None,
    publish: Annotated[bool, Option("--publish", help="Copy the results to figures/.")] = False,
    force: Annotated[bool, Option("--force", help="Publish though the data has changed.")] = False,
    replay: Annotated[bool, Option("--replay", help="Reuse the published record's runs.")] = False,
    report: Annotated[bool, Option(envvar="PARAVEC_REPORT", help="Write index.html.")] = True,
) -> None:
    """Execute notebooks with papermill, and write their results and a report."""
    from joblib import effective_n_jobs

    from paravec.batch import parameter_sweeps, publishing
    from paravec.batch.outcomes import Results
    from paravec.batch.planning import named_after_input, plan
    from paravec.batch.report import write_report
    from paravec.batch.runner import Batch
    from paravec.batch.status_lines import Display
    from paravec.batch.workspace import Workspace

    check_jobs(jobs)
    cores = effective_n_jobs(jobs)
    if force and not publish:
        raise ValueError("--force only has a meaning with --publish.")
    workspace = Workspace.find()
    tasks = plan(workspace, profile, only or [], assignments or [], params)
    results = Results(out or Path("runs", profile))
    if sweep:
        results = Results(results.root / f"{tasks[0].name}.sweep")
        swept, tasks = parameter_sweeps.combinations(tasks, sweep)
    elif not out:
        tasks = [named_after_input(task) for task in tasks]
    if publish:
        publishing.check_publishable(workspace, tasks, results)
    if scheduler:
        from paravec.runs import cluster

        cluster.check(scheduler)

    places = ["PARAVEC_FIGURES", RECORD_TO] if publish else ["PARAVEC_FIGURES"]
    environment = dict.fromkeys(places, str(workspace.root / "figures"))
    tasks = [replace(task, replay=replay, environment=environment) for task in tasks]
    if replay and (names := {t.source.stem for t in tasks if "replay" not in t.parameters}):
        typer.echo(f"These have no record to replay, and will train: {', '.join(sorted(names))}.")
    if replay and profile != "standard":
        typer.echo(
            f"The record is of the standard profile, so it may lack the {profile} profile's runs. "
            "`paravec run standard --replay` gives the published results."
        )
    try:
        with Display() as display:
            outcomes = Batch(results, cores, scheduler, display).run(tasks)
    except KeyboardInterrupt:
        if report and not sweep and results.outcomes():  # some may be newer than the report
            write_report(workspace, results)
        raise

    finished = [task for task, run in zip(tasks, outcomes, strict=True) if not run.error]
    typer.echo(f"\n{len(finished)} of {len(tasks)} notebooks finished.")
    if replayed := [f"{run.name} ({n})" for run in outcomes if (n := results.replayed(run))]:
        typer.echo(f"Runs replayed from the published record, not trained: {', '.join(replayed)}.")
    elif replay and finished:
        typer.echo("The published record had none of these runs, so none was replayed.")
    for task in finished:
        if (summary := results.root / task.name / "summary.txt").exists():
            typer.echo(f"\n{summary.parent}\n{summary.read_text(encoding='utf-8').rstrip()}\n")
    problems = []
    for failed in (run for run in outcomes if run.error):
        problems.append(f"{failed.name} failed at {failed.error}")
        if (results.root / failed.name).exists():
            problems.append(f"Its last finished results are kept in {results.root / failed.name}")
    if publish:
        problems += publishing.publish_all(workspace, finished, results, force=force)
    for problem in problems:
        typer.echo(problem, err=True)
    table = parameter_sweeps.gather(results, outcomes, swept) if sweep else ""
    if sweep:
        typer.echo(f"Table: {results.root / 'sweep.csv'}" if table else "No run gave a score.")
    if report:
        page = write_report(workspace, results, outcomes if sweep else None, table, cores)
        typer.echo(f"Report: {page}")
    raise typer.Exit(1 if problems else 0)


@app.command(cls=SeveralValues)
@explained
def verify(
    names: Annotated[list[str] | None, Argument(help="Only these notebooks.")] = None,
    where: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=VALUE...", help="Just the runs with these values in runs.csv."),
    ] = None,
    minutes: Annotated[float, Option(min=0, help="About how long to train for.")] = 2.0,
    only: Only = None,
) -> None:
    """Train a sample of the published runs again, and compare their scores with the record."""
    from paravec.batch.planning import split
    from paravec.batch.verify import verify
    from paravec.batch.workspace import Workspace

    notebooks = [*(names or []), *(only or [])]
    wanted = split(where or [], "--where")
    agrees = verify(Workspace.find(), notebooks, minutes, wanted, say=typer.echo)
    raise typer.Exit(0 if agrees else 1)


@app.command()
@explained
def train(
    file: Annotated[Path, Argument(help="Labelled texts: a table, or a folder for each class.")],
    out: Annotated[Path, Option(metavar="MODEL", help="The file to save the classifier in.")],
    text: Text = "",
    label: Annotated[str, Option(metavar="COLUMN", help="Likewise for the labels.")] = "",
    unlabelled: Annotated[
        Path | None, Option(metavar="FILE", help="More texts, for the vectors to learn from.")
    ] = None,
    balanced: Annotated[
        bool, Option("--balanced", help="Decide as if all classes were equally common.")
    ] = False,
    encoding: Encoding = "",
    header: Header = "",
    separator: Separator = "",
    quote: Quote = "",
    missing: Missing = "",
    jobs: Annotated[int, Option(help="How many cores to use; -1 is all.")] = -1,
    force: Overwrite = False,
) -> None:
    """Train a classifier on a file of labelled texts, say how good it is, and save it."""
    check_jobs(jobs)
    check_out(out, force, file, unlabelled)

    from paravec.classifier.text_classifier import TextClassifier
    from paravec.classifier.train_command import train_on_file

    weights = "balanced" if balanced else None
    classifier = TextClassifier(class_weight=weights, n_jobs=jobs, verbose=True)
    given = {"text": text, "label": label, "encoding": encoding, "missing": missing}
    layout = {"header": header, "separator": separator, "quote": quote}
    train_on_file(classifier, file, unlabelled, given | layout, say=typer.echo)
    classifier.save(out)
    typer.echo(f"Saved {out}. To label new texts, give it to `paravec predict`.")


@app.command()
@explained
def predict(
    model: Annotated[Path, Argument(help="A file that `paravec train` saved.")],
    file: Annotated[Path, Argument(help="The texts to label: a table, or one on each line.")],
    out: Annotated[Path, Option(metavar="FILE", help="To write: .csv, .xlsx, .parquet or .jsonl.")],
    text: Text = "",
    encoding: Encoding = "",
    header: Header = "",
    separator: Separator = "",
    quote: Quote = "",
    force: Overwrite = False,
) -> None:
    """Copy a table, and add each row's predicted label and its probability."""
    check_out(out, force, model, file)

    from paravec.classifier.predict_command import label_file

    layout = {"header": header, "separator": separator, "quote": quote}
    label_file(model, file, out, text, encoding, layout, say=typer.echo)


@app.command("list")
@explained
def list_notebooks(
    names: Annotated[list[str] | None, Argument(help="Only these notebooks.")] = None,
) -> None:
    """Show the notebooks and their parameters."""
    from paravec.batch.planning import describe
    from paravec.batch.workspace import Workspace

    typer.echo(describe(Workspace.find(), names or []))


@app.command()
@explained
def data(names: Annotated[list[str] | None, Argument(help="Datasets to fetch.")] = None) -> None:
    """Show the datasets and where they are, or fetch the named ones."""
    from paravec.data.datasets.catalogue import dataset_status, fetch_dataset
    from paravec.runs.parameter_types import unknown

    datasets = {dataset.name: dataset for dataset in dataset_status()}
    for name in names or []:
        if name not in datasets:
            raise unknown("dataset", name, datasets)
    if names:
        for name in names:
            typer.echo(f"{name}: {fetch_dataset(name)}")
        return
    width = max(map(len, datasets))
    for dataset in datasets.values():
        typer.echo(f"{dataset.name:{width}}  {dataset.state:12}  {dataset.title}")
        typer.echo(f"{'':{width}}  {'':12}  {dataset.location}")


@app.command()
@explained
def init(folder: Annotated[Path, Argument(help="A folder to make or add to.")]) -> None:
    """Copy the notebooks and their params into a folder, to edit and run there."""
    from paravec.batch.workspace import Workspace

    Workspace.installed().copy_to(folder.expanduser())
    typer.echo(
        f"Copied notebooks{os.sep} and params{os.sep} into {folder}. In that folder, "
        "`paravec run demo` runs your copies and `jupyter lab notebooks` opens them."
    )


if __name__ == "__main__":
    app(prog_name="paravec")
