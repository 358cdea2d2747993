"""`python -m paravec.batch.book [FOLDER]` builds the book, in site/ unless a folder is named."""

import sys
import tempfile
from pathlib import Path

from joblib import cpu_count

from paravec.batch.book import chapters
from paravec.batch.book.sphinx_sources import Page, Site
from paravec.batch.book.typesetting import check_replaceable, typeset
from paravec.batch.workspace import Workspace


def build(workspace: Workspace, folder: Path, jobs: int = 1) -> list[str]:
    """Write the published results and the manual to `folder`. Returns the faults that it met."""
    figures = workspace.root / "figures"
    if not (figures / "claims.md").is_file():
        raise FileNotFoundError(
            f"There are no published results in {figures}. Run this in a checkout, or make some "
            "with `paravec run standard --publish`."
        )
    check_replaceable(folder)
    front = Page("index", figures, chapters.front_page(workspace))
    site = Site(front, chapters.published(workspace) | chapters.manual(workspace))
    with tempfile.TemporaryDirectory(prefix="paravec-book-") as scratch:
        return typeset(site, "paravec", Path(scratch), folder, jobs) + site.dead_links


if __name__ == "__main__":
    try:
        found = Workspace.find()
        target = Path(sys.argv[1]).expanduser() if sys.argv[1:] else found.root / "site"
        for fault in build(found, target.resolve(), cpu_count()):
            print(f"Warning: {fault}", file=sys.stderr)
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
    print(f"The book: {target / 'index.html'}")
