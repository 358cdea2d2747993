"""Keep a notebook's relative links working wherever a copy of it goes."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from paravec.batch.cell_outputs import rewrite_outputs
from paravec.storage.locations import relative_address

LINK = re.compile(r"(?<!\\)\[([^\[\]]*)\]\((?![a-z]+:|[#/])([^()\s#]+\.\w+)(#[^()\s]*)?\)")
CODE = r"(?<![\\`])(?P<ticks>`+)(?!`)(?s:.*?)(?<!`)(?P=ticks)(?!`)"
Address = Callable[[Path], str | None]


def move_prose(notebook: NotebookNode, source: Path, folder: Path) -> None:
    """Make the prose of `source` link from its results folder, as its outputs already do."""

    def address(file: Path) -> str:
        if file.suffix == ".ipynb" and file.with_suffix(".py").exists():
            file = folder.parent / file.stem / file.name  # one executed notebook leads to another
        return relative_address(file, folder)

    _redirect_prose(notebook, source.parent, address)


def redirect_links(notebook: NotebookNode, home: Path, address: Address) -> None:
    """Point each link, read from `home`, at `address(file)`. If that is None, keep its text."""
    _redirect_prose(notebook, home, address)
    rewrite_outputs(notebook, lambda text: redirect_text(text, home, address), only="text/markdown")


def _redirect_prose(notebook: NotebookNode, home: Path, address: Address) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = redirect_text(cell.source, home, address)


def redirect_text(text: str, home: Path, address: Address) -> str:
    """The same for Markdown. What only looks like a link, inside code, is left alone."""

    def redirect(link: re.Match[str]) -> str:
        if link["ticks"]:
            return link[0]
        new = address(Path(os.path.normpath(home / unquote(link[2]))))
        return f"[{link[1]}]({new}{'' if '#' in new else link[3] or ''})" if new else link[1]

    return re.sub(f"{LINK.pattern}|{CODE}", redirect, text)
