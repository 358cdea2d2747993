import json
import linecache
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from paravec.experiments import Experiment

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Runs a notebook of ours in this process, with other parameters and with lines edited."""
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    said = []
    monkeypatch.setattr(Experiment, "say", lambda self, text: said.append(text))
    monkeypatch.setattr(Experiment, "figure", lambda *given, **_: plt.close(given[2].figure))

    def run(name, edits=(), **parameters):
        [path] = ROOT.glob(f"notebooks/**/{name}.py")
        overrides = "".join(f"{key} = {value!r}\n" for key, value in parameters.items())
        source = re.sub(r"(?m)^jobs = .*\n", lambda m: m[0] + overrides, path.read_text("utf-8"))
        for old, new in edits:
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        (tmp_path / path.name).write_text(source, "utf-8")
        linecache.clearcache()
        said.clear()
        names = runpy.run_path(str(tmp_path / path.name))
        folder = names["experiment"].folder
        return SimpleNamespace(
            names=names,
            folder=folder,
            said="\n".join(said),
            claims=json.loads((folder / "claims.json").read_text("utf-8")),
            table=lambda name, index=0: pd.read_csv(folder / f"{name}.csv", index_col=index),
        )

    return run
