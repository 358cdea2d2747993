"""A notebook's parameters are checked, and they alone are recorded, whatever its kernel holds."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from paravec.experiments import Experiment
from paravec.runs.parameter_types import from_python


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


@pytest.mark.parametrize(
    ("value", "default", "expected"),
    [
        ("rts", ["imdb"], ["rts"]),
        ("", ["imdb"], []),
        (3, [0], [3]),
        (1, [0.5], [1.0]),
        ("0,1", [0], [0, 1]),
        ("imdb", [["rts"]], [["imdb"]]),
        ({"path": "a.csv", "header": False}, [], [{"path": "a.csv", "header": False}]),
        (Path("a.csv"), [], [Path("a.csv")]),
        (["001"], ["111"], ["001"]),
        ("1e-3", 0.1, 0.001),
        ("true", False, True),
        (range(3), [0], range(3)),
        (None, 0.1, None),
    ],
)
def test_a_cells_value_takes_the_type_of_its_default(value, default, expected):
    assert repr(from_python(value, default, "key")) == repr(expected)


@pytest.mark.parametrize(
    ("key", "value", "default"),
    [
        ("seeds", "x", [0]),
        ("seeds", [], [0]),
        ("epochs", 2.5, 5),
        ("epochs", [5], 5),
        ("dataset", "", "imdb"),
        ("replay", 1, False),
        ("models", ["PV-DM", 32], [["PV-DBOW", 32]]),
    ],
)
def test_an_ill_typed_value_in_a_cell_is_refused(key, value, default):
    with pytest.raises(ValueError):
        from_python(value, default, key)
