"""Only a notebook's declared parameters are recorded, whatever else its kernel holds."""

import json
import runpy
from pathlib import Path

import numpy as np

from paravec.experiments import Experiment


def test_a_kernel_records_its_parameters_cell_alone(tmp_path):
    cells = ["path = 'a.csv'\noutput_dir = ''", "texts = ['secret']", "path = 'b.csv'"]
    kernel = {"__name__": "__main__", "In": cells, "texts": ["secret"], "path": "b.csv"}
    Experiment("mine", kernel | {"output_dir": str(tmp_path)}).finish()
    assert json.loads((tmp_path / "provenance.json").read_text())["parameters"] == {"path": "b.csv"}


def test_a_script_records_its_parameters_cell_alone(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        f'# %% tags=["parameters"]\noutput_dir = {str(tmp_path)!r}\nepochs = 3\n'
        "# %%\nfrom paravec.experiments import Experiment\ntexts = ['secret']\n"
        "Experiment('mine', globals()).finish()\n"
    )
    runpy.run_path(str(script))
    assert json.loads((tmp_path / "provenance.json").read_text())["parameters"] == {"epochs": 3}


def test_parameters_that_are_not_plain_values_keep_results_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = [Path("a/r.csv"), Path("b/r.csv"), range(2), np.linspace(0, 1, 3)]
    values += [{"path": "r.csv", "tokenizer": cut} for cut in (lambda t: [t], lambda t: [*t])]
    assert len({Experiment("one", {"value": value}).folder for value in values}) == len(values)
