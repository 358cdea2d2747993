"""The demo profile's results, made once for all the tests' processes, with no data folder.

Bounds on them leave room for another BLAS, and stay well clear of chance.
"""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def python(shared):
    """Runs Python in a folder, on the demo's cache."""
    environment = {key: value for key, value in os.environ.items() if key != "PARAVEC_DATA"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    environment["PARAVEC_CACHE"] = str(shared / "demo-cache")
    environment["PYTHONSTARTUP"] = str(Path(__file__).with_name("check_legends.py"))

    def call(*arguments, folder):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]

    return call


@pytest.fixture(scope="session")
def demo_of(shared, python):
    """Gives the demo's folder, once these notebooks have run."""
    out = shared / "demo"

    def run(*names):
        with FileLock(shared / "demo.lock"):
            if left := [name for name in names if not (out / name / "provenance.json").exists()]:
                python(
                    "-m", "paravec.cli", "run", "demo", "--out", out, "--only", *left, folder=ROOT
                )
        return out

    return run


@pytest.fixture
def table(demo_of):
    """Reads NOTEBOOK/TABLE."""

    def read(name, index=0):
        return pd.read_csv(demo_of(name.partition("/")[0]) / f"{name}.csv", index_col=index)

    return read
