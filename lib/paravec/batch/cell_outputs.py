"""Make an executed notebook fit to keep: no progress bars, timings or scratch folders."""

import re
from collections.abc import Callable
from typing import Any

from nbformat import NotebookNode

from paravec.batch.pairs import normalised

ANSI = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def plain(text: str) -> str:
    """Text without terminal colours and cursor moves."""
    return ANSI.sub("", text)


def tidy(notebook: NotebookNode, profile: str, settings: dict[str, Any]) -> NotebookNode:
    """Leave only what the same run on another day would also produce."""
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            lines = [f"{key} = {value!r}" for key, value in settings.items()]
            told = "replaces these defaults" if lines else "keeps the defaults"
            cell.source = "\n".join([f"# This run ({profile} profile) {told}.", *lines])
        if cell.cell_type == "code":
            cell.outputs = merge_streams(cell.outputs)
    return normalised(notebook)


def merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The kernel cuts a stream into pieces by the clock; join them, as a terminal would."""
    errors = [output for output in outputs if output.get("name") == "stderr"]
    merged: list[NotebookNode] = []
    if errors:
        lines = plain("".join(output.text for output in errors)).split("\n")
        shown = [line.rstrip("\r").rpartition("\r")[2] for line in lines]
        errors[0].text = "".join(f"{line}\n" for line in shown if line.strip())
    for output in outputs:
        if output.get("name") == "stdout" and merged and merged[-1].get("name") == "stdout":
            merged[-1].text += output.text
        elif output.get("name") != "stderr" or (output is errors[0] and output.text):
            merged.append(output)
    return merged


def notices(notebook: NotebookNode, starts: tuple[str, ...]) -> list[str]:
    """The Markdown outputs that begin with one of `starts`, as a terminal should show them."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/markdown", "") for output in outputs]
    return [text.lstrip("> ").replace("**", "") for text in texts if text.startswith(starts)]


def drop_errors(notebook: NotebookNode) -> None:
    """Remove each error's message and traceback."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.output_type != "error"]


def rewrite_outputs(
    notebook: NotebookNode, change: Callable[[str], str], only: str = "text/"
) -> None:
    """Apply `change` to the text that the cells put out, or to that of one MIME type."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "stream" and "text/plain".startswith(only):
                output.text = change(output.text)
            for kind, content in output.get("data", {}).items():
                if kind.startswith(only):
                    output.data[kind] = change(content)
