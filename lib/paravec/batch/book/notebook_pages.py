"""An executed notebook, rearranged for a reader: the question and the results come first."""

import ast
import base64
import copy
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from paravec.batch.pairs import METADATA
from paravec.experiments.escaping import literal
from paravec.experiments.ledger.entries import Claim, anchor, answer_words, claims_of, describe

FOLDED = {
    "tags": ["hide-input"],
    "mystnb": {
        "code_prompt_show": "Show the parameters and imports",
        "code_prompt_hide": "Hide the parameters and imports",
    },
}
SUFFIXES = {"CSV": ".csv", "LaTeX": ".tex", "PDF": ".pdf", "SVG": ".svg"}
FILES = {"runs.csv": "every run's scores", "provenance.json": "parameters, data and versions"}


def arranged(path: Path, notice: str, command: str, aside: str = "") -> NotebookNode:
    """The notebook at `path`, with a `notice` under its title, and `aside` in brackets after it."""
    heading, question, cells = _read(path)
    body = [part for cell in _fold(cells) for part in _unpack(cell, path.parent)]
    claims = claims_of(path.parent)
    for claim in claims:
        _give_heading(claim, body)
    results = _leading(body) + _answers(claims)
    opening = [f"# {heading} ({literal(aside)})" if aside else f"# {heading}", notice, question]
    page = [_prose("\n\n".join(opening))]
    if results:
        page += [*results, _prose("## The experiment")]
    page += [*body, _prose(_rerun(path, command))]
    for number, cell in enumerate(page):
        cell.id = f"cell-{number}"
    return v4.new_notebook(cells=page, metadata=METADATA)


def title(path: Path) -> str:
    """A notebook's first heading as Markdown, or else its name."""
    return _read(path)[0]


def _read(path: Path) -> tuple[str, str, list[NotebookNode]]:
    """The title, the rest of its cell, and the other cells."""
    cells = nbformat.read(path, as_version=4).cells if path.exists() else []
    if cells and cells[0].cell_type == "markdown" and cells[0].source.startswith("# "):
        heading, _, question = cells[0].source[2:].partition("\n")
        return heading, question, cells[1:]
    return literal(path.stem), "", cells


def _prose(markdown: str) -> NotebookNode:
    return v4.new_markdown_cell(markdown)


def _fold(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Put the parameters and the first imports into one cell, which opens on a click."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    tags = {"parameters", "injected-parameters"}
    folded = [cell for cell in code if tags & set(cell.metadata.get("tags", []))]
    if not folded:
        return cells
    sources = [cell.source for cell in folded]
    rest = next((cell for cell in code if cell not in folded), None)
    if rest and (count := _lines_of_imports(rest.source)):
        lines = rest.source.split("\n")
        sources.append("\n".join(lines[:count]))
        rest.source = "\n".join(lines[count:]).strip("\n")
    for cell in folded:
        cell.source = ""
    folded[0].source, folded[0].metadata = "\n\n".join(sources), copy.deepcopy(FOLDED)
    return cells


def _lines_of_imports(source: str) -> int:
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # such as a magic
        return 0
    imports = takewhile(lambda node: isinstance(node, ast.Import | ast.ImportFrom), statements)
    return max((node.end_lineno or 0 for node in imports), default=0)


def _unpack(cell: NotebookNode, folder: Path) -> list[NotebookNode]:
    """A cell's code, then each of its outputs as a cell, so that tables are set like prose.

    Each table and figure offers its files. The paper's own are marked as those that lead.
    """
    if cell.cell_type != "code":
        return [cell] if cell.cell_type == "markdown" else []
    parts = [v4.new_code_cell(cell.source, metadata=cell.metadata)] if cell.source.strip() else []
    figure = ""  # the name of the one just shown, whose caption comes next
    for output in cell.outputs:
        text = output.get("data", {}).get("text/markdown")
        if text is None:
            parts.append(_shown(output))
            png = base64.b64decode(output.get("data", {}).get("image/png", ""))
            figure = _file_holding(png, folder, ".png")
            continue
        marks = {"leads": output.metadata.get("paravec", {}).get("leads", False)}
        if figure:
            marks["figure"] = figure
            parts[-1].metadata.update(marks)
            text += _downloads("figure", folder, figure, ["PDF", "SVG"])
        elif table := _file_holding(text.encode(errors="replace"), folder, ".md"):
            text = text.replace("\xa0(", " (")  # a phone may put the printed figure under ours
            text += _downloads("table", folder, table, ["CSV", "LaTeX"])
        parts.append(v4.new_markdown_cell(text, metadata=marks))
        figure = ""
    return parts


def _shown(output: NotebookNode) -> NotebookNode:
    picture = output.get("metadata", {}).pop("image/png", {})
    image = {"alt": picture.get("alt") or "A picture drawn by the code above."}
    image |= {"width": f"{picture['width']}px"} if "width" in picture else {}
    metadata = {"tags": ["remove-input"], "mystnb": {"image": image}}
    return v4.new_code_cell("# an empty cell is skipped", outputs=[output], metadata=metadata)


def _file_holding(content: bytes, folder: Path, suffix: str) -> str:
    """The name under which the notebook also wrote an output, if it did."""
    files = (file for file in folder.glob(f"*{suffix}") if file.stat().st_size == len(content))
    return next((file.stem for file in files if file.read_bytes() == content), "")


def _downloads(kind: str, folder: Path, name: str, formats: list[str]) -> str:
    files = {each: name + SUFFIXES[each] for each in formats}
    links = [f"[{each}]({quote(file)})" for each, file in files.items() if (folder / file).exists()]
    return f"\n\nDownload this {kind}: {', '.join(links)}." if links else ""


def _leading(body: list[NotebookNode]) -> list[NotebookNode]:
    """The paper's own tables and figures; or else the first figure, with its caption."""
    theirs = [cell for cell in body if cell.metadata.get("leads")]
    figures = [cell for cell in body if "figure" in cell.metadata]
    return copy.deepcopy(theirs or figures[:2])


def _give_heading(claim: Claim, body: list[NotebookNode]) -> None:
    """Make a heading of the line that states a claim, so that links can lead to it."""
    stated = describe(claim).partition("\n")[0] + "\n"
    where = "" if claim.get("finding") else f"In the paper: {literal(claim['where'])}.\n"
    for cell in body:
        if cell.cell_type == "markdown" and cell.source.startswith(stated):
            cell.source = f"#### {literal(claim['claim'])}\n{where}{cell.source[len(stated) :]}"


def _answers(claims: list[Claim]) -> list[NotebookNode]:
    """A line for each claim that was answered, which leads to its evidence further down."""
    lines = [
        f"- [{literal(claim['claim'])}](#{anchor(claim)})<br>{answer_words(claim)}"
        for claim in claims
        if claim["answer"] or claim.get("finding")
    ]
    return [_prose("\n".join(["## What we found", *lines]))] if lines else []


def _rerun(path: Path, command: str) -> str:
    files = {path.name: "the notebook as it ran", **FILES}
    links = [
        f"[{words}]({quote(name)})"
        for name, words in files.items()
        if path.with_name(name).exists()
    ]
    return f"## Run it again\n\n{command}\n\nDownload {'; '.join(links)}."
