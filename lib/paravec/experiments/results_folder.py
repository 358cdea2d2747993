"""Where a notebook writes if it is given no `output_dir`."""

import json
import zlib
from pathlib import Path
from typing import Any

from filelock import FileLock

from paravec.experiments.published_results import published_folder
from paravec.storage.files import write_text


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
