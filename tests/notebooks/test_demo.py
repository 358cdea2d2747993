"""The whole demo profile: every notebook runs."""

import json
from pathlib import Path

import pytest

from paravec.batch.report import write_report
from paravec.batch.results import PAGES, Results
from paravec.batch.workspace import Workspace

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = Workspace(ROOT).notebooks()


@pytest.fixture(scope="module")
def demo(demo_of):
    return demo_of(*NOTEBOOKS)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_notebook_gives_no_verdict(demo, name):
    claims = json.loads((demo / name / "claims.json").read_text("utf-8"))
    assert not any(cell["verdict"] or cell["printed"] for c in claims for cell in c["cells"])
    for path in (demo / name).glob("*.md"):
        assert path.with_suffix(".csv").exists() and path.with_suffix(".tex").exists()
    for path in (demo / name).glob("*.png"):
        assert path.with_suffix(".svg").exists()


def test_the_report_has_a_page_for_each_notebook(demo, tmp_path):
    # In an empty workspace, since tests/batch/test_book.py builds the published pages.
    page = write_report(Workspace(tmp_path), Results(demo)).read_text("utf-8")
    for name in NOTEBOOKS:
        assert f'href="run/{name}.html"' in page and (demo / PAGES / f"run/{name}.html").exists()


def assert_same_tables(demo, folder, names):
    tables = [path.relative_to(demo) for name in names for path in (demo / name).glob("*.md")]
    assert {path.parent.name for path in tables} == set(names)
    for path in tables:
        assert (folder / "runs/notebook" / path).read_bytes() == (demo / path).read_bytes(), path


def test_plain_papermill_gives_the_same_tables(demo, python, tmp_path):
    name = "table1_distance_measures"
    python("-m", "papermill", NOTEBOOKS[name].with_suffix(".ipynb"), "out.ipynb", folder=tmp_path)
    assert_same_tables(demo, tmp_path, [name])


def test_run_all_rebuilds_every_table_from_the_cache(demo, python, tmp_path):
    notebooks = [path.with_suffix(".ipynb") for path in NOTEBOOKS.values()]
    python(Path(__file__).with_name("run_all.py"), *notebooks, folder=tmp_path)
    assert_same_tables(demo, tmp_path, NOTEBOOKS)
