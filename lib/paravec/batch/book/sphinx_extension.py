"""A Sphinx extension: equations with no script, links from terms, and excerpts for the search."""

import json
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from paravec.batch.book.equations import mathml

# Whatever a notebook's outputs hold, the page asks nothing of any other host.
POLICY = "default-src 'self' file: data: 'unsafe-inline'"

GLOSSARY = "manual/glossary"
# What each anchor of the glossary explains, as a pattern.
TERMS = {
    "cbow": "CBOW", "ccd": "CCD", "pcd": "PCD", "pv-dbow": "PV-DBOW", "pv-dm": "PV-DM",
    "centroid": "centroids?", "l1-and-l2-penalties": "L[12]", "lambda": "λ", "macro-f1": "macro F1",
    "pmi-and-sppmi": "(?:SP)?PMI", "skip-gram": "skip-gram", "vecavg-pv-and-con": "VecAvg",
}  # fmt: skip


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (_inline_math, None), (_block_math, None))
    app.connect("doctree-read", _keep_prose)
    app.connect("doctree-read", _link_pictures)
    app.connect("doctree-resolved", _link_names)
    app.connect("html-page-context", _forbid_network)
    app.connect("html-page-context", _supply_search)
    return {"parallel_read_safe": True}


def _inline_math(writer: Any, node: nodes.math) -> None:
    writer.body.append(mathml(node.astext(), display=False))
    raise nodes.SkipNode


def _block_math(writer: Any, node: nodes.math_block) -> None:
    writer.body.append(f'<div class="equation">{mathml(node.astext(), display=True)}</div>')
    raise nodes.SkipNode


def _paragraphs(document: nodes.document) -> list[nodes.paragraph]:
    """The prose, without the cells of tables."""
    return [p for p in document.findall(nodes.paragraph) if not isinstance(p.parent, nodes.entry)]


def _link_names(app: Sphinx, document: nodes.document, page: str) -> None:
    """Link a term's first use to the glossary, and every notebook's name to its page."""
    pages = app.env.found_docs
    folder = "run" if page.startswith(("run/", "your-")) else "results"
    paragraphs = _paragraphs(document)
    prose = " ".join(paragraph.astext() for paragraph in paragraphs)
    for other in sorted(pages - {page}):
        home, _, name = other.partition("/")
        if home == folder and "_" in name and name in prose:  # without "_", it is a word too
            address = app.builder.get_relative_uri(page, other)
            _link(paragraphs, re.escape(name), address, once=False)
    if GLOSSARY in pages and page != GLOSSARY:
        glossary = app.builder.get_relative_uri(page, GLOSSARY)
        for anchor, term in TERMS.items():
            _link(paragraphs, term, f"{glossary}#{anchor}", once=True)


def _link(paragraphs: list[nodes.paragraph], pattern: str, address: str, once: bool) -> None:
    word = re.compile(rf"(?<![\w/-])(?:{pattern})(?![\w/-])")
    for paragraph in paragraphs:
        for text in [child for child in paragraph.children if isinstance(child, nodes.Text)]:
            if found := word.search(text):
                link = nodes.reference("", found[0], refuri=address, internal=True)
                before, after = text[: found.start()], text[found.end() :]
                paragraph.replace(text, [nodes.Text(before), link, nodes.Text(after)])
                if once:
                    return


def _keep_prose(app: Sphinx, document: nodes.document) -> None:
    prose = [" ".join(paragraph.astext().split()) for paragraph in _paragraphs(document)]
    app.env.metadata[app.env.docname]["prose"] = prose


def _supply_search(app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
    """Sphinx would fetch each page for its excerpt, which a page opened as a file may not do."""
    if page == "search":
        prose = {name: app.env.metadata[name].get("prose", []) for name in app.env.found_docs}
        data = json.dumps(prose, sort_keys=True).replace("<", "\\u003c")
        app.add_js_file(None, body=f"const PROSE = {data};")
        app.add_js_file("search.js")


def _link_pictures(app: Sphinx, document: nodes.document) -> None:
    """Sphinx links a picture to its full size, which a phone needs, only if it is scaled."""
    for image in document.findall(nodes.image):
        if image["uri"].endswith(".png") and "width" not in image:
            image["scale"] = 100


def _forbid_network(app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
    policy = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    context["metatags"] = context.get("metatags", "") + policy
