"""The notebooks, their params and their published results, as they are committed."""

import re
from pathlib import Path

import nbformat
import pytest
import yaml

from paravec.batch.pairs import read_cells
from paravec.batch.planning import plan
from paravec.batch.workspace import Workspace

ROOT = Path(__file__).resolve().parents[2]
WORKSPACE = Workspace(ROOT)
NOTEBOOKS = WORKSPACE.notebooks()
MACHINE_PATH = re.compile(
    r"(?<![\w./+<:-])/(home|root|tmp|work|Users|usr|opt|var|mnt|private)/"
    r"|\b[A-Z]:\\+Users|ipykernel_\d|file:///|\.\./shared"
)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_ipynb_is_the_py_without_outputs(name):
    script, notebook = (NOTEBOOKS[name].with_suffix(suffix) for suffix in (".py", ".ipynb"))
    assert read_cells(notebook) == read_cells(script), "run `make notebooks`"
    cells = nbformat.read(notebook, as_version=4).cells
    assert not any(cell.get("outputs") for cell in cells), "run `make notebooks`"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_runner_can_direct_the_notebook(name):
    (task,) = plan(WORKSPACE, "demo", [name])
    assert task.parameters["output_dir"].default == ""
    assert task.parameters["jobs"].default == -1


@pytest.mark.parametrize("profile", ["standard", "paper"])
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_params_are_valid_and_plain_papermill_reads_the_same(name, profile):
    (task,) = plan(WORKSPACE, profile, [name])
    plain = yaml.safe_load(WORKSPACE.params_file(profile, name).read_bytes()) or {}
    assert repr(plain) == repr(task.settings)  # repr, since 1 and 1.0 are different cache keys


def test_nothing_published_holds_a_machine_path():
    found = {}
    for path in ROOT.glob("figures/**/*.*"):
        if path.is_file() and path.suffix not in (".png", ".pdf"):
            text = re.sub(r'"image/png": "[^"]*"', "", path.read_text(encoding="utf-8"))
            if hit := MACHINE_PATH.search(text):
                found[path.relative_to(ROOT).as_posix()] = text[hit.start() : hit.end() + 40]
    assert not found
