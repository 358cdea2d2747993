"""A site's pages, and the source files that Sphinx makes them from."""

import re
import zlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from paravec.batch.relative_links import redirect_links, redirect_text

LARGEST_DOWNLOAD = 20 * 2**20  # bytes. A saved model is not copied into the site
PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif")


@dataclass(frozen=True)
class Page:
    """Markdown or a notebook, whose links are read from `home`."""

    name: str  # its place in the site, without a suffix
    home: Path
    content: str | NotebookNode
    shows: tuple[Path, ...] = ()  # a link to one of these files leads here

    @property
    def source(self) -> str:
        return self.name + (".md" if isinstance(self.content, str) else ".ipynb")

    @property
    def title(self) -> str:
        text = self.content if isinstance(self.content, str) else self.content.cells[0].source
        return text.partition("\n")[0].removeprefix("# ")


Parts = dict[str, list[Page]]  # the table of contents: each caption, and its pages


class Site:
    """A front page and its parts. A link to a file that has no page offers the file itself."""

    def __init__(self, front: Page, parts: Parts) -> None:
        self.front, self.parts = front, {caption: own for caption, own in parts.items() if own}
        self.pages = [front, *(page for own in parts.values() for page in own)]
        self.dead_links: list[str] = []
        self._shown = {file: page for page in self.pages for file in page.shows}
        self._downloads: dict[str, bytes] = {}

    def sources(self) -> dict[str, bytes]:
        """Each file of Sphinx's source folder, by its path there."""
        texts = {page.source: self._text(page) for page in self.pages}
        for caption, pages in self.parts.items():
            names = "\n".join(page.name for page in pages)
            toctree = f"\n\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{names}\n```\n"
            texts[self.front.source] += toctree
        encoded = {name: text.encode(errors="replace") for name, text in texts.items()}
        return encoded | self._downloads

    def _text(self, page: Page) -> str:
        address = partial(self._address, page)
        if isinstance(page.content, str):
            return redirect_text(page.content, page.home, address)
        redirect_links(page.content, page.home, address)
        return nbformat.writes(page.content)

    def _address(self, page: Page, file: Path) -> str | None:
        if (other := self._shown.get(file)) and not (other is page and file.suffix == ".ipynb"):
            return f"/{other.source}"
        if not file.is_file():
            self.dead_links.append(f"{page.name} links to {file}, which does not exist")
            return None
        # A browser shows another notebook's file as JSON, which is no way to read it.
        is_raw = file.suffix == ".ipynb" and not other
        if is_raw or file.stat().st_size > LARGEST_DOWNLOAD:
            return None
        content = file.read_bytes()
        name = f"files/{zlib.crc32(content):08x}/{safe_name(file.name)}"
        self._downloads[name] = content
        return f"/{name}" if file.suffix in PICTURES else f"path:/{name}"


def safe_name(name: str) -> str:
    """A name that needs no quoting in a link. Two names never share one."""
    safe = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return name if safe == name else f"{zlib.crc32(name.encode(errors='replace')):08x}-{safe}"


def fenced(text: str, kind: str = "text") -> str:
    """A Markdown block that holds `text`, whatever backticks are in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"
