"""The ledger's files: claims.md, its pictures, and the marked part of the README."""

import re
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from paravec.experiments import plots
from paravec.experiments.ledger import agreement, effects, headlines
from paravec.experiments.ledger.entries import read_claims
from paravec.experiments.ledger.ledger_page import left_out, markdown
from paravec.storage.files import PathLike, atomic_path, write_text

README_FINDINGS = re.compile(r"(?s)(?<=<!-- findings -->\n).*(?=<!-- end of findings -->)")


def write_ledger(folder: PathLike, *, published: bool = False) -> None:
    """Write `folder`/claims.md and the pictures, from the notebooks' results under it.

    The `published` ledger also fills the marked part of the README beside the folder.
    """
    folder = Path(folder)
    with mpl.rc_context():  # so that the caller's own style stays
        plots.use_style()
        _draw(folder, published)
    pages = published_pages(folder) if published else {folder / "claims.md": _page(folder, False)}
    for path, text in pages.items():
        write_text(path, text)


def published_pages(folder: Path) -> dict[Path, str]:
    """What claims.md and the README should hold, given the results published under `folder`."""
    pages = {folder / "claims.md": _page(folder, published=True)}
    readme = folder.parent / "README.md"
    old = readme.read_text("utf-8") if readme.is_file() else ""
    if README_FINDINGS.search(old):
        findings = headlines.in_brief(folder, f"{folder.name}/", "docs/glossary.md")
        pages[readme] = README_FINDINGS.sub(lambda _: f"\n{findings}\n\n", old)
    return pages


def _page(folder: Path, published: bool) -> str:
    claims = read_claims(folder, published=published)
    if published:  # your_data is published on demo data, which answers nothing
        claims = [claim for claim in claims if claim["kind"] != "demo"]
    parts = ["# Claims ledger", left_out(folder, published=published), markdown(claims)]
    return "\n\n".join(filter(None, parts))


def _draw(folder: Path, published: bool) -> None:
    for paper, listed in headlines.by_paper(read_claims(folder, published=published)).items():
        if drawn := list(filter(effects.measured, listed)):
            _save(effects.picture(drawn), folder / f"effects_{paper.folder}.png")
    accuracies = agreement.read_accuracies(folder)
    if published and len(accuracies):
        _save(agreement.picture(accuracies), folder / agreement.FILE)


def _save(figure: Figure, path: Path) -> None:
    """One format is enough, and each publication draws these again."""
    with atomic_path(path) as scratch:
        figure.savefig(scratch, format="png", dpi=plots.DPI, metadata=plots.NO_METADATA["png"])
