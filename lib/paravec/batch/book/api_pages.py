"""The API reference: a page for each public module, which Sphinx fills in from the docstrings."""

import inspect
import re
from importlib import import_module
from typing import Any

from sphinx.application import Sphinx

from paravec.batch.book.sphinx_sources import Page, fenced
from paravec.storage.locations import PACKAGE

MODULES = {
    "paravec": "Models and vectors",
    "paravec.data": "Texts and datasets",
    "paravec.evaluation": "Scores",
    "paravec.experiments": "Experiments",
}
# Described once, since the public classes inherit their parameters and methods from these.
BASES = {"paravec": ["paravec.models.neural.NeuralModel", "paravec.models.base.TextVectorizer"]}
TERM = r"([a-z][\w\\, ]*): "


def pages() -> list[Page]:
    """One page for each module, and the source of the update rules."""
    found, seen = [], set()
    for name, title in MODULES.items():
        module = import_module(name)
        lines = [f".. currentmodule:: {name}"]
        things = {public: getattr(module, public) for public in module.__all__}
        for public, thing in sorted(things.items(), key=lambda item: _place(*item)):
            if thing not in seen:
                seen.add(thing)
                lines.append(_directive(public, thing))
        lines += [f".. autoclass:: {base}()\n   :members:" for base in BASES.get(name, [])]
        directives = fenced("\n\n".join(lines), "{eval-rst}")
        text = f"# {title}\n\nImport these from `{name}`.\n\n{directives}"
        found.append(Page(f"api/{name}", PACKAGE, text))
    path = PACKAGE / "reference.py"
    text = f"# The update rules in NumPy\n\n{fenced(path.read_text('utf-8'), 'python')}"
    return [*found, Page("api/reference", PACKAGE, text, (path,))]


def _place(name: str, thing: object) -> tuple[bool, bool, str]:
    """The models first, and the submodules last."""
    return inspect.ismodule(thing), not hasattr(thing, "document_vectors_"), name.lower()


def _directive(name: str, thing: object) -> str:
    if inspect.ismodule(thing):
        return (
            f".. rubric:: The module ``{name}``\n\n.. automodule:: {thing.__name__}\n   :members:"
        )
    if inspect.isclass(thing):
        inherited = "\n   :inherited-members:" if name == "Experiment" else ""
        return f".. autoclass:: {name}\n   :members:{inherited}"
    return f".. autofunction:: {name}"


def setup(app: Sphinx) -> dict[str, bool]:
    """As a Sphinx extension, this module lets autodoc read our plain docstrings."""
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-docstring", _as_rst)
    app.connect("autodoc-skip-member", _is_routing)
    return {"parallel_read_safe": True}


def _as_rst(app: Sphinx, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """Only backticks are markup, and a paragraph of "name: meaning" lines is a list."""
    text = re.sub(r"`[^`]*`|[*|_]", _escaped, "\n".join(lines))
    paragraphs = text.split("\n\n")
    for number, paragraph in enumerate(paragraphs):
        if re.match(TERM, paragraph):
            items = re.sub(r"\n +", " ", paragraph)
            paragraphs[number] = re.sub(f"(?m)^{TERM}", r"\n**\1**\n    ", items)
    lines[:] = "\n\n".join(paragraphs).split("\n")


def _escaped(hit: re.Match[str]) -> str:
    if re.fullmatch(r"`[A-Z][a-z]\w+`", hit[0]):  # a link, if the reference has that class
        return f":py:class:`.{hit[0][1:]}"
    return f"`{hit[0]}`" if hit[0].startswith("`") else f"\\{hit[0]}"


def _is_routing(app: Sphinx, kind: str, name: str, *rest: Any) -> bool | None:
    """scikit-learn writes methods such as set_fit_request into each estimator."""
    return name.endswith("_request") or None
