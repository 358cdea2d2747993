"""index.html: a batch's results, set by the same builder as the book."""

import html
import json
import shlex
import sys
from pathlib import Path

from paravec.batch.book import chapters, notebook_pages
from paravec.batch.book.sphinx_sources import Page, Parts, Site, fenced, safe_name
from paravec.batch.book.typesetting import typeset
from paravec.batch.outcomes import PAGES, Outcome, Results
from paravec.batch.workspace import Workspace
from paravec.experiments import ledger
from paravec.experiments.escaping import literal
from paravec.experiments.table_formats import duration, pipe_table
from paravec.storage.files import CURES, write_text
from paravec.storage.locations import relative_address

TEMPLATE = Path(__file__).with_name("report.html")  # stands in for a report that failed
DEMO = (
    "The demo profile has small, quick settings, so its numbers say nothing about the papers. On "
    "texts of your own, raise `vector_size`, `epochs` and `seeds` before you rely on an answer."
)
OWN_RUN = '<div class="own-run"></div>'  # book.css then marks the page's top bar
REPLAYED = "{} runs replayed: they were read from the published record, not trained here."


def write_report(
    workspace: Workspace,
    results: Results,
    sweep: list[Outcome] | None = None,
    table: str = "",
    jobs: int = 1,
) -> Path:
    """Write the report and claims.md from every run in the folder, or the report of one sweep."""
    index = results.root / "index.html"
    with results.lock():
        if not sweep:
            ledger.write_ledger(results.root)
        try:
            site, opening = _site(workspace, results, sweep, table)
            scratch = results.hidden / "report"
            typeset(site, "paravec: your run", scratch, results.root / PAGES, jobs)
            address = f"{PAGES}/{opening.name}.html"
            page = (results.root / address).read_text(encoding="utf-8")
            page = page.replace("<head>", f'<head><base href="{address}">', 1)
        except Exception as error:  # whatever an output holds, the run itself has succeeded
            if getattr(error, "errno", None) in CURES:
                raise
            reason = f"{type(error).__name__}: {error}"
            print(f"The results are kept, but their report failed. {reason}", file=sys.stderr)
            page = TEMPLATE.read_text(encoding="utf-8").format(error=html.escape(reason))
        write_text(index, page)
    return index


def _site(
    workspace: Workspace, results: Results, sweep: list[Outcome] | None, table: str
) -> tuple[Site, Page]:
    """The pages, and the one to open: a lone notebook's own, or else the front page."""
    runs = sweep or results.outcomes()
    if not sweep:
        order = [name for own in chapters.grouped({r.name for r in runs}).values() for name in own]
        runs = sorted(runs, key=lambda run: order.index(run.name))
    figures = workspace.root / "figures"
    has_book = not sweep and (figures / "claims.md").is_file()
    # A demo answers no claim, so the published pages come with it: all, once it has run them all.
    demos = {run.name for run in runs if run.profile == "demo" and has_book}
    pages = [
        _page(run, results, figures if run.name in demos else None, bool(sweep)) for run in runs
    ]
    parts: Parts = {"Your run": list(pages)}
    text = [_overview(runs, pages, results, bool(demos))]
    if table:
        alt = "The score of each combination, with its standard deviation over the runs."
        files = "Download this table: [CSV](sweep.csv), [LaTeX](sweep.tex)."
        text += ["## The sweep", f"![{alt}](sweep.png)", table, files]
    claims = [] if sweep else ledger.read_claims(results.root)
    text.append(ledger.left_out(results.root))
    if ledger.any_judged(claims):
        path = results.root / "claims.md"
        own = path.read_text(encoding="utf-8").replace("\n", f" (your run)\n{OWN_RUN}\n", 1)
        parts["Your run"].append(Page("your-claims", results.root, own, (path,)))
        told = f"{ledger.summary(claims)} [Its ledger](claims.md) has each claim and its evidence."
        text += ["## What this run found", told, ledger.overview(claims, drawn=True)]
    if demos:
        whole = demos >= set(workspace.notebooks())
        published = chapters.published(workspace, None if whole else demos, "published")
        parts |= {f"Published: {caption}": own for caption, own in published.items()}
        parts |= chapters.manual(workspace) if whole else {}
        more = "" if whole else " `make book` builds the pages of all the published notebooks."
        told = f"These come from the published runs, and not from yours.{more}"
        text += ["## The published findings", told, chapters.findings(workspace, results.root)]
    front = Page("index", results.root, "\n\n".join(text))
    return Site(front, parts), pages[0] if len(runs) == 1 and not sweep else front


def _overview(runs: list[Outcome], pages: list[Page], results: Results, has_findings: bool) -> str:
    names, failed = {run.name for run in runs}, {run.name for run in runs if run.error}
    rows = []
    for run, page in zip(runs, pages, strict=True):
        facts = [f"{run.profile} profile, {duration(run.seconds)}"]
        facts += [f"**Failed:** {literal(run.error)}"] if run.error else []
        facts += ["The results of an earlier run."] if run.name in failed and not run.error else []
        facts += [REPLAYED.format(count)] if (count := results.replayed(run)) else []
        facts += map(literal, _assignments(run))
        title = page.title.removesuffix(f" ({_whose(run)})")
        rows.append([f"[{title}](/{page.source})", "<br>".join(facts)])
    said = f"{len(names - failed)} of {len(names)} notebooks finished."
    if any(run.profile == "demo" for run in runs):
        said += f" {DEMO}"
    if has_findings:
        said += " For what we found, go to [the published findings](#the-published-findings)."
    about = "\n".join(f"- {paper.introduced()}" for paper in ledger.PAPERS)
    table = pipe_table(["Notebook", "Run"], rows)
    return "\n\n".join(["# Your run", chapters.ABOUT, about, said, table])


def _whose(run: Outcome) -> str:
    return "your demo" if run.profile == "demo" else "your run"


def _page(run: Outcome, results: Results, figures: Path | None, is_swept: bool) -> Page:
    folder = results.folder(run)
    path = folder / f"{run.name}.ipynb"
    notice = ["**This is your run.**"]
    notice.append(DEMO if run.profile == "demo" else f"It used the {run.profile} profile.")
    notice += [REPLAYED.format(count)] if (count := results.replayed(run)) else []
    if figures and (twin := figures / run.name / path.name).is_file():
        notice.append(
            f"For the real results, see [the published run]({relative_address(twin, folder)})."
        )
    told = f"{OWN_RUN}\n\n> {' '.join(notice)}"
    if run.error:
        told += f"\n\n**It failed** at {literal(run.error)}"
    name = results.root.name.removesuffix(".sweep") if is_swept else run.name
    words = ["paravec", "run", run.profile, "--only", name]
    words += ["--set", *_assignments(run)] if run.overrides else []
    rerun = f"{fenced(shlex.join(words), 'sh')}\n\nAll its files are in {literal(folder)}."
    aside = ", ".join(_assignments(run)) if is_swept else _whose(run)
    content = notebook_pages.arranged(path, told, rerun, f"{aside}, failed" if run.error else aside)
    return Page(f"run/{safe_name(folder.name)}", folder, content, (path,))


def _assignments(run: Outcome) -> list[str]:
    """The run's overrides, as --set takes them."""
    return [
        f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in run.overrides.items()
    ]
