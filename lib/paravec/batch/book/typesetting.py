"""Have Sphinx turn a Site into HTML that loads nothing from the network."""

import io
import json
import shutil
import tempfile
from copy import deepcopy
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from paravec.batch.book.sphinx_sources import Site
from paravec.batch.cell_outputs import plain
from paravec.storage.files import writing

MARK = ".paravec-site"  # in every folder that we built, and so may replace
SETTINGS: dict[str, Any] = {
    "project": "paravec",
    "extensions": ["myst_nb", "paravec.batch.book.sphinx_extension"],
    "exclude_patterns": ["files"],
    "nb_execution_mode": "off",
    # The pages are written in GitHub's Markdown. In MyST's own, a label such as "% wrong" vanishes.
    "myst_enable_extensions": ["dollarmath", "strikethrough"],
    "myst_disable_syntax": ["myst_line_comment", "myst_block_break", "myst_target", "footnote_ref"],
    "myst_dmath_double_inline": True,
    "myst_dmath_allow_labels": False,
    "myst_heading_anchors": 4,
    "smartquotes": False,
    "suppress_warnings": ["myst.header", "myst.strikethrough", "misc.highlighting_failure"],
    "highlight_language": "text",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {
        "use_download_button": False,
        "use_fullscreen_button": False,
        "collapse_navbar": True,  # or each page's sidebar copies the headings of all the others
        "navbar_persistent": [],
        "footer_content_items": [],
    },
    "html_context": {"default_mode": "auto"},
    "html_math_renderer": "mathml",
    "html_static_path": [str(Path(__file__).with_name("static"))],
    "html_css_files": ["book.css"],
    "templates_path": [],  # or the theme adds to the default list, for every later build
    "html_copy_source": False,
    "html_use_index": False,
    "html_domain_indices": False,
    "html_show_search_summary": False,  # search.js adds the excerpts
}
API_SETTINGS = {
    "extensions": [*SETTINGS["extensions"], "paravec.batch.book.api_pages"],
    "autodoc_typehints": "none",
    "autodoc_member_order": "bysource",
    "add_module_names": False,
    "toc_object_entries_show_parents": "hide",
}


def check_replaceable(folder: Path) -> None:
    """Refuse to replace what is someone's own."""
    is_empty = folder.is_dir() and not any(folder.iterdir())
    if folder.exists() and not is_empty and not (folder / MARK).exists():
        raise FileExistsError(f"{folder} was not made by paravec, and would be replaced. Move it.")


def typeset(site: Site, title: str, scratch: Path, folder: Path, jobs: int = 1) -> list[str]:
    """Replace `folder` by the site, made on `jobs` cores, and return Sphinx's warnings.

    If `scratch` is kept, the next call makes only the pages that have changed.
    """
    source, html, stamp = scratch / "source", scratch / "html", scratch / "contents.json"
    contents = json.dumps([title, [(page.name, page.title) for page in site.pages]])
    with writing(scratch):
        if not stamp.exists():  # the last build was cut short
            shutil.rmtree(scratch, ignore_errors=True)
        elif stamp.read_text(encoding="utf-8") != contents:  # every page lists the others
            shutil.rmtree(html, ignore_errors=True)
        stamp.unlink(missing_ok=True)
        _update(source, site.sources())
        has_api = any(page.name.startswith("api/") for page in site.pages)
        settings = deepcopy(SETTINGS | (API_SETTINGS if has_api else {}))  # the theme edits them
        settings["html_title"] = title
        warnings = io.StringIO()
        with patch_docutils(), docutils_namespace():
            doctrees = scratch / "doctrees"
            Sphinx(
                source, None, html, doctrees, "html", settings, None, warnings, parallel=jobs
            ).build()
        stamp.write_text(contents, encoding="utf-8")
    _replace(folder, html)
    return plain(warnings.getvalue()).replace(f"{source}/", "").splitlines()


def _update(folder: Path, files: dict[str, bytes]) -> None:
    """Touch only the files that differ, since Sphinx goes by their times."""
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, content in files.items():
        if not (path := folder / name).exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _replace(folder: Path, html: Path) -> None:
    unused = shutil.ignore_patterns("*.map", "locales", ".buildinfo*", "_sources", "objects.inv")
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".site-", dir=folder.parent) as beside:
            new = shutil.copytree(html, Path(beside, "new"), ignore=unused)
            (new / MARK).touch()
            if folder.exists():
                folder.rename(Path(beside, "old"))
            new.rename(folder)
