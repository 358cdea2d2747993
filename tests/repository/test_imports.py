"""Imports run one way, and reach only what pyproject.toml declares."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "lib/paravec"
# A part may import itself and the parts of any lower layer.
LAYERS = {
    "storage.csv_cells": 0,
    "storage.files": 0,
    "storage.locations": 0,
    "storage.run_inputs": 0,
    "machine": 0,
    "storage.arrays": 1,
    "storage.errors": 1,
    "storage.scratch": 1,
    "engine": 2,
    "data": 2,
    "reference": 2,
    "storage": 3,
    "models": 4,
    "evaluation": 5,
    "rivals": 5,
    "classifier": 6,
    "runs": 6,
    "model_loading": 7,
    "experiments": 7,
    "classifier.predict_command": 8,
    "studies": 8,
    "batch": 8,
    "study_command": 9,
    "cli": 10,
}


def part_of(module):
    """A name that is no part is one of the package's own exports, which are models."""
    names = module.split(".")[1:]
    return next((p for p in (".".join(names[:2]), names[0]) if p in LAYERS), "models")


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
    assert parts <= set(LAYERS)


def test_imports_run_one_way():
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        part = part_of(".".join(path.relative_to(ROOT).with_suffix("").parts[1:]))
        for name in imports(path):
            if name.startswith("paravec.") and path != PACKAGE / "__init__.py":
                other = part_of(name)
                if other != part and LAYERS[other] >= LAYERS[part]:
                    upward.add(f"{path.relative_to(PACKAGE)} imports {name}")
    assert not upward


def test_the_command_line_starts_without_numba():
    program = "import sys, paravec.cli; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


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
    assert undeclared <= {"torch"}  # of the rivals extra, which may not be installed
