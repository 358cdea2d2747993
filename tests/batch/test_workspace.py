import os

import nbformat
import pytest

from paravec.batch import pairs
from paravec.batch.planning import plan
from paravec.batch.workspace import Workspace


def test_a_pair_keeps_its_cell_ids_when_other_cells_change(project):
    def ids(*cells):
        project.add("one", *cells)
        pairs.main([project.root / "notebooks"])
        notebook = nbformat.read("notebooks/one.ipynb", as_version=4)
        nbformat.validate(notebook)
        return [cell.id for cell in notebook.cells]

    before, after = ids("a = 1", "a = 1"), ids("b = 2", "a = 1", "a = 1")
    assert len(set(before)) == len(before)
    assert after[:3] + after[4:] == before


def test_later_edits_to_the_ipynb_are_run_and_never_overwritten(project):
    project.add("one", "a = 1")
    script, notebook = project.root / "notebooks/one.py", project.root / "notebooks/one.ipynb"
    pairs.main([script])
    later = (script.stat().st_mtime + 9,) * 2
    os.utime(notebook, later)
    assert pairs.current_half(script) == script
    notebook.write_text(notebook.read_text().replace("a = 1", "a = 2"))
    os.utime(notebook, later)
    assert pairs.current_half(script) == notebook
    with pytest.raises(SystemExit, match="edited after"):
        pairs.main([script])


def test_checkpoints_results_and_helper_modules_are_not_notebooks(project):
    project.add("start_here")
    project.add("zebra")
    for stray in (".ipynb_checkpoints/zebra-checkpoint.ipynb", "runs/demo/a/a.ipynb", "helpers.py"):
        path = project.root / "notebooks" / stray
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    pairs.main([project.root / "notebooks"])
    assert list(Workspace.find().notebooks()) == ["zebra", "start_here"]


def test_a_name_with_a_dot_is_a_notebook_of_its_own(project):
    project.add("one", parameters="size = 1")
    project.add("one.v2", parameters="size = 2")
    for only in ([], ["one", "one.v2"], ["notebooks/one.py", "notebooks/one.v2.ipynb"]):
        tasks = plan(Workspace.find(), "standard", only)
        assert {t.name: t.parameters["size"].default for t in tasks} == {"one": 1, "one.v2": 2}


def test_a_folder_made_by_init_takes_precedence_and_is_never_overwritten(project, monkeypatch):
    elsewhere = project.root.parent
    (elsewhere / "notebooks").mkdir()
    monkeypatch.chdir(elsewhere)
    assert Workspace.find() == Workspace.installed()
    assert project.paravec("init", "mine").exit_code == 0
    again = project.paravec("init", "mine")
    assert again.exit_code == 2
    assert "already exists" in again.stderr
    monkeypatch.chdir(elsewhere / "mine/notebooks")
    assert Workspace.find().root == elsewhere / "mine"
    assert list(Workspace.find().notebooks()) == list(Workspace.installed().notebooks())
