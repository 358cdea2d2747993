"""What is kept beside a run's result: the data that it read, and where it was made."""

import functools
import platform
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info

from paravec.data.datasets import load_dataset
from paravec.data.datasets.downloads import file_digest
from paravec.runs.hashing import content_hash
from paravec.runs.source_hashing import LIBRARY, Unhashable, software
from paravec.storage.run_inputs import noting

# A "file", a "folder" that was listed, a network "address", or a "dataset" with its description.
Input = dict[str, Any]

MISSING = "missing"  # the stamp of a file that was looked for in vain


def stamp(entry: Input) -> str:
    """A hash of what reading this input would give now, or "" if nothing can tell."""
    with noting(), suppress(OSError, ValueError, Unhashable):
        if "file" in entry:
            return _content_stamp(Path(entry["file"]).expanduser())
        if "folder" in entry:
            folder = Path(entry["folder"])
            return content_hash(sorted(folder.iterdir())) if folder.exists() else MISSING
        if "dataset" in entry:
            data = load_dataset(entry["dataset"])
            return content_hash((data.fingerprint, data.tokenizer))
    return ""


def are_public(inputs: list[Input]) -> bool:
    """Whether nothing was read but the catalogue's datasets."""
    found = [entry for entry in inputs if entry["stamp"] != MISSING]
    return all(entry.get("role", "user") != "user" for entry in found)


def _content_stamp(path: Path) -> str:
    if not path.exists():
        return MISSING
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return content_hash([(str(file), file_digest(file)) for file in files if file.is_file()])


@functools.cache
def origin() -> dict[str, Any]:
    """The library's commit, and all that decides a classifier's last digits on this machine."""
    cpu, commit = platform.processor() or platform.machine(), ""
    with suppress(OSError, IndexError):
        cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    if (LIBRARY.parents[1] / ".git").exists():
        with suppress(OSError):
            command = ["git", "rev-parse", "--short", "HEAD"]
            commit = subprocess.run(command, cwd=LIBRARY, capture_output=True, text=True).stdout
    blas = sorted({pool.get("architecture") or "" for pool in threadpool_info()} - {""})
    # Virtual machines give several chips one name, and NumPy's exp and log differ between them.
    simd = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    machine = {"cpu": cpu, "blas": blas, "simd": simd, **software()}
    return {"commit": commit.strip(), "machine": machine}
