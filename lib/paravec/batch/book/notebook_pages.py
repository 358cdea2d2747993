"""An executed notebook, rearranged for a reader: the question and the results come first."""

import ast
import copy
import json
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from paravec.batch.pairs import METADATA
from paravec.experiments.escaping import literal
from paravec.experiments.ledger.entries import Claim, answer_words
from paravec.experiments.tables import pipe_table

FOLDED = {
    "tags": ["hide-input"],
    "mystnb": {
        "code_prompt_show": "Show the parameters and imports",
        "code_prompt_hide": "Hide the parameters and imports",
    },
}
FILES = {"runs.csv": "every run's scores", "provenance.json": "parameters, data and versions"}


def arranged(path: Path, notice: str, command: str, aside: str = "") -> NotebookNode:
    """The notebook at `path`, with a `notice` under its title, and `aside` in brackets after it."""
    heading, question, cells = _read(path)
    body = [part for cell in _fold(cells) for part in _unpack(cell, path.parent)]
    claims = path.with_name("claims.json")
    results = _verdicts(json.loads(claims.read_bytes()) if claims.exists() else [], body)
    results += _main_figure(body)
    opening = [f"# {heading} ({literal(aside)})" if aside else f"# {heading}", notice, question]
    page = [_prose("\n\n".join(opening))]
    if results:
        page += [_prose("## The results"), *results, _prose("## The experiment")]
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
    """A cell's code, then each of its outputs as a cell, so that tables are set like prose."""
    if cell.cell_type != "code":
        return [cell] if cell.cell_type == "markdown" else []
    parts = [v4.new_code_cell(cell.source, metadata=cell.metadata)] if cell.source.strip() else []
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/markdown" in data:
            parts.append(_prose(_with_downloads(data["text/markdown"], folder)))
            continue
        picture = output.get("metadata", {}).pop("image/png", {})
        image = {"alt": picture.get("alt") or "A picture drawn by the code above."}
        image |= {"width": f"{picture['width']}px"} if "width" in picture else {}
        metadata = {"tags": ["remove-input"], "mystnb": {"image": image}}
        parts.append(
            v4.new_code_cell("# an empty cell is skipped", outputs=[output], metadata=metadata)
        )
    return parts


def _with_downloads(markdown: str, folder: Path) -> str:
    """A table that the notebook also wrote as files is followed by links to them."""
    for file in folder.glob("*.md") if "\n|" in markdown else []:
        if file.read_bytes() == markdown.encode(errors="replace"):
            name = quote(file.stem)
            return f"{markdown}\nDownload this table: [CSV]({name}.csv), [LaTeX]({name}.tex)."
    return markdown


def _verdicts(claims: list[Claim], body: list[NotebookNode]) -> list[NotebookNode]:
    """A row for each claim that was judged, which leads to its evidence further down."""
    rows = []
    for number, claim in enumerate(claims, 1):
        statement = literal(claim["claim"])
        if shown := next((cell for cell in body if _states(cell, statement)), None):
            shown.source = f'<div id="claim-{number}"></div>\n\n{shown.source}'
            statement = f'<a href="#claim-{number}">{statement}</a>'
        if claim["answer"] or claim.get("finding"):
            rows.append([statement, answer_words(claim)])
    return [_prose(pipe_table(["Claim or question", "Answer"], rows))] if rows else []


def _states(cell: NotebookNode, statement: str) -> bool:
    line = cell.source.partition("\n")[0]
    return cell.cell_type == "markdown" and line.startswith("**") and line.endswith(statement)


def _main_figure(body: list[NotebookNode]) -> list[NotebookNode]:
    """The first picture that has a caption, with that caption."""
    for cell, caption in zip(body, body[1:], strict=False):
        alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        if alt and caption.cell_type == "markdown" and literal(alt).startswith(caption.source[:20]):
            return copy.deepcopy([cell, caption])
    return []


def _rerun(path: Path, command: str) -> str:
    files = {path.name: "the notebook as it ran", **FILES}
    links = [
        f"[{words}]({quote(name)})"
        for name, words in files.items()
        if path.with_name(name).exists()
    ]
    return f"## Run it again\n\n{command}\n\nDownload {'; '.join(links)}."
