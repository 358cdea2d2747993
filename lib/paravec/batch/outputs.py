"""Make an executed notebook fit to keep: no progress bars, timings or scratch folders."""

import re
from collections.abc import Callable
from typing import Any

from nbformat import NotebookNode

from paravec.batch.pairs import normalised

ANSI = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# tqdm's "[00:03<00:10, ...]", or "[00:03, 5it/s]" when it knows no total.
BAR = re.compile(r"\[\d+:\d\d(:\d\d)?[<,]")


def plain(text: str) -> str:
    """Text without terminal colours and cursor moves."""
    return ANSI.sub("", text)


def last_bar(text: str) -> str:
    """The latest progress bar in a piece of stderr, less its drawing; "" if there is none."""
    bars = [line for line in re.split(r"[\r\n]", plain(text)) if BAR.search(line)]
    return " ".join(re.sub(r"\|[^|]*\|", " ", bars[-1]).split()) if bars else ""


def tidy(notebook: NotebookNode, profile: str, settings: dict[str, Any]) -> NotebookNode:
    """Leave only what the same run on another day would also produce."""
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            lines = [f"{key} = {value!r}" for key, value in settings.items()]
            told = "replaces these defaults" if lines else "keeps the defaults"
            cell.source = "\n".join([f"# This run ({profile} profile) {told}.", *lines])
        if cell.cell_type == "code":
            cell.outputs = _merge_streams(cell.outputs)
    return normalised(notebook)


def _merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The kernel cuts a stream into pieces by the clock; join them, and drop the bars."""
    errors = [output for output in outputs if output.get("name") == "stderr"]
    merged: list[NotebookNode] = []
    if errors:
        lines = re.split(r"[\r\n]", plain("".join(output.text for output in errors)))
        kept = [f"{line}\n" for line in lines if line.strip() and not BAR.search(line)]
        errors[0].text = "".join(kept)
    for output in outputs:
        if output.get("name") == "stdout" and merged and merged[-1].get("name") == "stdout":
            merged[-1].text += output.text
        elif output.get("name") != "stderr" or (output is errors[0] and output.text):
            merged.append(output)
    return merged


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
