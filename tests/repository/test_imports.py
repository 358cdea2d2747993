"""Imports run one way, and reach only what pyproject.toml declares."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "lib/paravec"
# A part may import itself and the parts of any lower layer.
LAYERS = {
    "files": 0,
    "engine": 1,
    "data": 1,
    "models": 2,
    "evaluation": 2,
    "experiments": 3,
    "batch": 4,
    "cli": 5,
}


def imports(folder):
    """Every module that the code in a folder, or one file, imports; inside functions too."""
    found = set()
    for path in folder.rglob("*.py") if folder.is_dir() else [folder.with_suffix(".py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                package = ".".join(path.relative_to(ROOT).parts[1:-1])
                module = resolve_name("." * node.level + (node.module or ""), package)
                found |= {f"{module}.{alias.name}" for alias in node.names}
    return found


def outside(modules):
    return {module.split(".")[0] for module in modules} - sys.stdlib_module_names - {"paravec"}


def test_every_part_has_a_layer():
    parts = {path.stem for path in PACKAGE.iterdir() if not path.name.startswith(("_", "."))}
    assert parts == set(LAYERS)


@pytest.mark.parametrize("part", LAYERS)
def test_imports_run_one_way(part):
    ours = {name.split(".")[1] for name in imports(PACKAGE / part) if name.startswith("paravec.")}
    # A name that is no part is one of the package's own exports, which are models.
    upward = {name for name in ours - {part} if LAYERS.get(name, LAYERS["models"]) >= LAYERS[part]}
    assert not upward


def test_the_engine_knows_arrays_only():
    assert not outside(imports(PACKAGE / "engine")) & {"pandas", "pyarrow", "sklearn"}


def test_everything_imported_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["dask"]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = packages_distributions()
    undeclared = {
        module
        for module in outside(imports(PACKAGE) | imports(ROOT / "notebooks"))
        if not declared.intersection(map(canonicalize_name, providers.get(module, [])))
    }
    assert not undeclared
