"""A reader sets `replay = True` in a real kernel, changes values, and makes slips."""

import contextlib
import json

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from paravec.cli import app

PARAMETERS = 'epochs = 1\nseeds = [0]\nreplay = False\noutput_dir = ""\njobs = 2'
REPLAY = PARAMETERS.replace("False", "True")
START = """
from paravec.data.argument_checks import whole
from paravec.experiments import Experiment
experiment = Experiment("one", globals())
"""
GRID = """
def run(method, seed):
    return {"accuracy": 10.0 * whole("epochs", epochs, high=99) + seed}

experiment.grid(run, method={"tried": 1}, seed=seeds[:1])
runs = experiment.grid(run, method={"chosen, tuned": 1}, seed=seeds)
experiment.finish()
print("scores", runs.frame["accuracy"].tolist())
"""


def paravec(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("replay")
    for folder in ("notebooks", "params/standard"):
        (root / folder).mkdir(parents=True)
    (root / "notebooks/jupytext.toml").touch()
    script = f'# %% tags=["parameters"]\n{PARAMETERS}\n# %%{START}# %%{GRID}'
    (root / "notebooks/one.py").write_text(script)
    (root / "params/standard/one.yaml").write_text("epochs: 5\nseeds: [0, 1]")
    with contextlib.chdir(root):
        assert paravec("run", "standard", "--publish").exit_code == 0
    return root


@pytest.fixture(scope="module")
def lab(workspace):
    """Runs cells in one kernel until one fails, and returns all that they show."""
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True)

    def run(*sources):
        shown = []
        for source in sources:
            client.nb.cells = [cell := nbformat.v4.new_code_cell(source)]
            client.execute_cell(cell, 0)
            for output in cell.outputs:
                shown += [output.get("text", ""), output.get("data", {}).get("text/markdown", "")]
                shown += output.get("traceback", [])
            if any(output.output_type == "error" for output in cell.outputs):
                break
        return "\n".join(filter(None, shown))

    with client.setup_kernel(cwd=str(workspace / "notebooks")):
        yield run


def test_replay_alone_gives_the_published_results_and_says_how(lab, workspace):
    shown = lab(REPLAY, START, GRID)
    assert "scores [50.0, 51.0]" in shown and "lacks" not in shown
    assert "epochs = 5" in shown and "seeds = [0, 1]" in shown
    assert str(workspace / "notebooks/runs/notebook/one") in shown
    assert lab(START, GRID).splitlines()[0] == shown.splitlines()[0]


@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        ([REPLAY.replace("[0]", "1")], "[51.0]"),
        ([PARAMETERS, "# Parameters\nreplay = True\nseeds = [0]\n"], "[50.0]"),
        ([REPLAY, "output_dir = 'elsewhere'"], "[50.0, 51.0]"),
        ([REPLAY, START, "seeds = [0]"], "[50.0]"),
        ([REPLAY, START, "replay = False"], "[10.0]"),
        ([REPLAY, START, PARAMETERS], "[10.0]"),
        ([PARAMETERS, START, REPLAY], "[50.0, 51.0]"),
    ],
)
def test_the_readers_values_count_in_any_order_of_cells(lab, cells, scores):
    assert f"scores {scores}" in lab(*cells, START, GRID)


@pytest.mark.parametrize("first", [REPLAY, PARAMETERS])
def test_the_demos_values_never_mix_with_a_replay(lab, first):
    lab(first, START)
    assert "has run again" in lab(REPLAY, GRID)


def test_a_replay_counts_what_it_lacks_before_it_trains(lab):
    failing = GRID.replace('tuned": 1', 'tuned": 2').replace("seed=seeds[:1]", "seed=[]")
    shown = lab(REPLAY.replace("epochs = 1", "epochs = 100"), START, failing)
    assert shown.index("lacks 2 of these 2 runs") < shown.index("ValueError")
    assert "lacks 1 of these 2 runs" in lab(REPLAY.replace("[0]", "[0, 7]"), START, GRID)


@pytest.mark.parametrize(
    ("cells", "cure"),
    [
        ([PARAMETERS.replace("epochs = 1", "epochs = 0")], "1 or more"),
        ([PARAMETERS.replace("[0]", "'x'")], "whole number"),
        ([PARAMETERS, "# Parameters\nepocs = 3\n"], "Did you mean 'epochs'?"),
        ([PARAMETERS, "# Parameters\nepochs = 2.5\n"], "whole number"),
        ([PARAMETERS, START, "experiment.datasets('imbd')"], "imdb"),
    ],
)
def test_a_wrong_parameter_is_one_line_with_its_cure(lab, cells, cure):
    [line] = lab(*cells, START, GRID).splitlines()
    assert cure in line


@pytest.mark.parametrize(
    "bug",
    ["int('x')", "whole('n', 1, low='x')", "experiment.grid(lambda seed: int('x'), seed=[0, 1])"],
)
def test_a_bug_keeps_its_traceback(lab, bug):
    assert "Traceback" in lab(PARAMETERS, START, bug)


def test_a_refusals_traceback_can_be_asked_for(lab):
    assert "Traceback" in lab(PARAMETERS, START, "whole('n', 0)") + lab("%tb")


def test_a_warning_names_no_file(lab):
    assert lab(PARAMETERS, START, "import warnings; warnings.warn('Mind.')") == "Note: Mind.\n"


def test_a_batch_keeps_its_profiles_values_and_says_what_it_lacks(workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    said = paravec("run", "demo", "--replay", "--set", "seeds=3").output
    assert "lacks 1 of these 1 runs" in said
    assert set(pd.read_csv("runs/demo/one/runs.csv")["accuracy"]) == {13}


def test_a_row_leads_to_its_run_which_is_filed_under_all_its_labels(workspace):
    rows = pd.read_csv(workspace / "figures/one/runs.csv")
    [row] = rows.query("method == 'chosen, tuned' and seed == 0").itertuples()
    run = json.loads((workspace / f"figures/one/record/{row.record}.json").read_bytes())
    assert (row.epochs, run["result"]["accuracy"]) == (5, 50)
    assert run["labels"] == {"method": ["tried", "chosen, tuned"], "seed": 0}
    assert not any(str(workspace) in p.read_text() for p in workspace.glob("figures/one/*.*"))


def test_verify_retrains_just_the_runs_that_are_picked(workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    done = paravec("verify", "one", "--where", "method=chosen", "seed=1", "epochs=5.0")
    assert done.exit_code == 0 and "1 retrained" in done.output
    assert ["accuracy", "51", "51"] in [line.split() for line in done.output.splitlines()]
    for where, hint in [("metod=chosen", "'method'"), ("method=chose", "'tried'")]:
        refused = paravec("verify", "one", "--where", where)
        assert refused.exit_code == 2 and hint in refused.output
    assert paravec("verify", "--where", "seed=0").exit_code == 2
