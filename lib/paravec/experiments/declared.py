"""Which of a notebook's variables are its parameters, and the folder that they lead to.

A kernel also holds whatever earlier cells left behind, such as a user's texts, so a variable
counts only if the parameters cell assigns it. That cell is the one that assigns `output_dir`.
"""

import ast
import json
import linecache
import os
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from filelock import FileLock

from paravec.experiments.published import published_folder
from paravec.runs.hashing import Unhashable, content_hash
from paravec.storage.files import write_text

# Where and how fast a notebook runs does not change its results. In and Out are IPython's.
NOT_SETTINGS = {"output_dir", "jobs", "replay", "In", "Out"}
INJECTED = "# Parameters\n"  # how papermill starts the cell that holds its overrides


def parameters(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The declared parameters' current values. A hand-made mapping declares all that it holds."""
    names = _declared(namespace) if "__name__" in namespace else list(namespace)
    return {
        name: _plain(namespace[name])
        for name in names
        if name in namespace and name not in NOT_SETTINGS and not name.startswith("_")
        if not isinstance(namespace[name], ModuleType)
    }


def results_folder(name: str, values: dict[str, Any]) -> Path:
    """runs/notebook/NAME, or a folder beside it if that one holds other parameters' results."""
    figures = published_folder()
    # A published notebook runs in its folder under figures/, which holds published results only.
    home = figures.parent if figures and Path.cwd().is_relative_to(figures) else Path()
    folder, mark = home / "runs/notebook" / name, _mark(values)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(".lock")):
        owner, earlier = folder / ".parameters", folder / "provenance.json"
        if not owner.exists():
            values = json.loads(earlier.read_bytes())["parameters"] if earlier.exists() else values
            write_text(owner, _mark(values))
        return folder if owner.read_text() == mark else folder.with_name(f"{name}-{mark}")


def _mark(values: dict[str, Any]) -> str:
    return f"{zlib.crc32(json.dumps(values).encode()):08x}"


def _declared(namespace: Mapping[str, Any]) -> list[str]:
    script = "".join(linecache.getlines(namespace.get("__file__", "")))
    cells = namespace.get("In") or re.split(r"(?m)^# %%.*\n", script)
    found = [cell for cell in reversed(cells) if "output_dir" in _assigned(cell)]
    written = [cell for cell in found if not cell.startswith(INJECTED)] or found
    return _assigned(written[0]) if written else []


def _assigned(cell: str) -> list[str]:
    try:
        statements = ast.parse(cell).body
    except SyntaxError:
        return []
    targets = [s.targets[0] for s in statements if isinstance(s, ast.Assign)]
    targets += [s.target for s in statements if isinstance(s, ast.AnnAssign)]
    return [t.id for t in targets if isinstance(t, ast.Name)]


def _plain(value: Any) -> Any:
    """A value as JSON can hold it. An object is known by its name or hash, never by its content."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    name = getattr(value, "__name__", type(value).__name__)
    with suppress(Unhashable):
        return f"{name} {content_hash(value)[:8]}"
    return name
