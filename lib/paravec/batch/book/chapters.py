"""The book's pages, derived from what figures/, notebooks/ and docs/ hold."""

import re
from collections.abc import Collection
from pathlib import Path

from paravec.batch.book import api_pages, notebook_pages
from paravec.batch.book.sphinx_sources import Page, Parts, fenced, safe_name
from paravec.batch.workspace import LAST, Workspace
from paravec.experiments import ledger
from paravec.storage.locations import relative_address

ABOUT = """\
An *embedding* turns a word or a text into a list of numbers, its *vector*, so that similar ones lie
close together. paravec reruns two papers on embeddings, with a notebook for each table and figure,
and says whether each of their claims holds."""
HOW_TO_READ = """\
*Printed* is a paper's own figure, and differences are in points of accuracy. The
[ledger]({root}claims.md) has every claim with its evidence, and
[the rules]({root}claims.md#the-rules) that answer them."""
SUMMARY = re.compile(r"(?ms)^## Findings\n(.*?)<!-- findings -->")
CHECKS = "Appendix: checks and rivals"
BEYOND = "Appendix: beyond the papers"


def front_page(workspace: Workspace) -> str:
    """What each paper claims, what we found, and the ways in. Its links start from figures/."""
    figures = workspace.root / "figures"
    parts = ["# paravec", ABOUT]
    if (figures / LAST).is_dir():
        parts.append(f"New to these ideas? [Start here]({LAST}/{LAST}.ipynb) to see both at work.")
    parts += ["## What we found", _summary(workspace), findings(workspace, figures)]
    parts.append("## The notebooks")
    for caption, names in grouped(_published_names(workspace)).items():
        if caption:
            parts += [f"### {caption}", "\n".join(_entry(figures / name) for name in names)]
    if (workspace.root / "docs/README.md").is_file():
        parts.append(
            "## Run it yourself\n\nThe [manual](../docs/README.md) shows how to rerun any of this, "
            "and how to ask the same questions of your own texts."
        )
    return "\n\n".join(parts)


def _summary(workspace: Workspace) -> str:
    """The README's verdict on the papers, which is written by hand above its findings."""
    readme = workspace.root / "README.md"
    found = SUMMARY.search(readme.read_text(encoding="utf-8")) if readme.is_file() else None
    return found[1].strip() if found else ""


def findings(workspace: Workspace, home: Path) -> str:
    """The published accuracies and headline claims, for a page whose links start from `home`."""
    figures = workspace.root / "figures"
    root = f"{relative_address(figures, home)}/"
    parts = [
        ledger.left_out(figures, published=True),
        ledger.accuracies(figures, root),
        HOW_TO_READ.format(root=root),
        ledger.overview(ledger.read_claims(figures, published=True), root, drawn=True),
    ]
    return "\n\n".join(parts)


def _entry(folder: Path) -> str:
    title = notebook_pages.title(folder / f"{folder.name}.ipynb")
    return f"- [{title}]({folder.name}/{folder.name}.ipynb)"


def grouped(names: Collection[str]) -> dict[str, list[str]]:
    """Notebooks under captions: the tour, which has none; the papers' own; then the appendices."""
    groups = {"": [LAST]} | {paper.name: list(paper.main) for paper in ledger.PAPERS}
    groups[CHECKS] = [name for paper in ledger.PAPERS for name in paper.appendix()]
    groups[BEYOND] = sorted(set(names).difference(*groups.values()))
    groups = {caption: [name for name in own if name in names] for caption, own in groups.items()}
    return {caption: own for caption, own in groups.items() if own}


def _published_names(workspace: Workspace) -> list[str]:
    notebooks = (workspace.root / "figures").glob("[!.]*/*.ipynb")
    return [path.stem for path in notebooks if path.stem == path.parent.name]


def published(workspace: Workspace, only: Collection[str] | None = None, aside: str = "") -> Parts:
    """The ledger, and a page for each published notebook, or for those in `only`.

    `aside` follows each notebook's title, in brackets.
    """
    figures, sources = workspace.root / "figures", workspace.notebooks()
    names = [name for name in _published_names(workspace) if only is None or name in only]
    parts: Parts = {"The results": []}
    for caption, own in grouped(names).items():
        pages = [_notebook(figures / name, sources.get(name), aside) for name in own]
        parts[caption or "The results"] = pages
    parts["The results"].append(_markdown("claims", figures / "claims.md"))
    return parts


def _notebook(folder: Path, source: Path | None, aside: str) -> Page:
    path, command = folder / f"{folder.name}.ipynb", f"paravec run standard --only {folder.name}"
    rerun = f"This trains every run again, with the same settings:\n\n{fenced(command, 'sh')}"
    if (folder / "record").is_dir():
        rerun += (
            "\n\nThis redoes the tables, plots and answers from the recorded runs, with no data "
            f"and no training:\n\n{fenced(f'{command} --replay', 'sh')}"
        )
    pair = [source.with_suffix(suffix) for suffix in (".py", ".ipynb")] if source else []
    content = notebook_pages.arranged(path, "", rerun, aside)
    return Page(f"results/{safe_name(folder.name)}", folder, content, (path, *pair))


def _markdown(name: str, path: Path) -> Page:
    return Page(name, path.parent, path.read_text(encoding="utf-8"), (path,))


def manual(workspace: Workspace) -> Parts:
    """The pages of docs/, under the headings and in the order that its README gives them."""
    docs = workspace.root / "docs"
    if not (docs / "README.md").is_file():
        return {}
    pages = {path.name: _markdown(f"manual/{path.stem}", path) for path in docs.glob("*.md")}
    index = pages.pop("README.md")
    parts = {}
    for caption, text in re.findall(r"(?ms)^##? (.*?)$(.*?)(?=^## |\Z)", str(index.content)):
        listed = re.findall(r"\]\(([\w-]+\.md)\)", text)
        parts[caption] = [pages.pop(name) for name in listed if name in pages]
    parts[index.title] = [index, *parts[index.title], *(pages[name] for name in sorted(pages))]
    return parts | {"Further details": _linked_from(docs), "API reference": api_pages.pages()}


def _linked_from(docs: Path) -> list[Page]:
    """The pages outside docs/ and figures/ that the manual links to, such as the changelog."""
    text = "".join(path.read_text(encoding="utf-8") for path in docs.glob("*.md"))
    names = sorted(set(re.findall(r"\]\(\.\./(?!figures/)([\w/-]+)\.md", text)))
    paths = {name: docs.parent / f"{name}.md" for name in names}
    return [_markdown(f"details/{name}", path) for name, path in paths.items() if path.is_file()]
