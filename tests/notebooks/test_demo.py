"""The whole demo profile: every notebook runs."""

import json
from pathlib import Path

import pytest

from paravec.batch.outcomes import PAGES, Results
from paravec.batch.report import write_report
from paravec.batch.workspace import Workspace

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = Workspace(ROOT).notebooks()


@pytest.fixture(scope="module")
def demo(demo_of):
    return demo_of(*NOTEBOOKS)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_notebook_gives_no_answer(demo, name):
    claims = json.loads((demo / name / "claims.json").read_text("utf-8"))
    assert not any(claim["answer"] for claim in claims)
    assert not any(part.get("printed") for claim in claims for part in claim["parts"])


def test_every_legend_can_be_read_without_colour(demo):
    checked = {path.with_suffix(".png") for path in demo.glob("*/*.checked")}  # by check_legends.py
    assert checked == set(demo.glob("*/*.png")) != set()


def test_the_report_has_a_page_for_each_notebook(demo, tmp_path):
    # In an empty workspace, since tests/batch/test_book.py builds the published pages.
    page = write_report(Workspace(tmp_path), Results(demo)).read_text("utf-8")
    for name in NOTEBOOKS:
        assert f'href="run/{name}.html"' in page and (demo / PAGES / f"run/{name}.html").exists()


def test_plain_papermill_gives_the_same_tables(demo, python, tmp_path):
    name = "table6_small_data"
    python("-m", "papermill", NOTEBOOKS[name].with_suffix(".ipynb"), "out.ipynb", folder=tmp_path)
    ours, plain = demo / name, tmp_path / "runs/notebook" / name
    tables = {path.name: path.read_bytes() for path in ours.glob("*.md")}
    assert {path.name: path.read_bytes() for path in plain.glob("*.md")} == tables != {}
