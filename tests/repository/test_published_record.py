"""The committed record gives the published tables, and today's code gives the record."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from paravec.batch.pairs import read_cells
from paravec.batch.workspace import Workspace
from paravec.cli import app
from paravec.data.datasets.catalogue import DATASETS
from paravec.experiments.ledger import provenance

ROOT = Path(__file__).resolve().parents[2]
RECORDED = sorted(path.name for path in ROOT.glob("figures/*") if "record" in provenance(path))


def paravec(*arguments):
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def claims(folder):
    """Less the mark that only a reader's replay has."""
    text = (folder / "claims.json").read_text("utf-8")
    return json.loads(re.sub(r" ?Replayed from the published record\.", "", text))


def test_replay_alone_gives_the_published_tables_and_claims_with_no_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARAVEC_DATA", raising=False)
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/downloads").touch()  # with a file in the folder's place, nothing is fetched
    out = tmp_path / "runs/notebook"
    replay = [sys.executable, Path(__file__).with_name("replay_notebooks.py"), *RECORDED]
    done = subprocess.run(replay, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert not list(tmp_path.glob("cache/runs/*.npz")), "nothing is trained"
    for name in RECORDED:
        published = ROOT / "figures" / name
        for path in published.glob("*.csv"):
            assert (out / name / path.name).read_text("utf-8") == path.read_text("utf-8"), path
        assert claims(out / name) == claims(published), name
        assert all((out / name / path.name).exists() for path in published.glob("*.png"))


def test_the_wheel_replays_outside_a_clone(tmp_path):
    pytest.importorskip("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    carried = (tmp_path / "site/paravec/bundled").glob("figures/*/*")
    assert {path.name for path in carried} == {"record", "parameters.yaml"}

    # In a folder of the user's own. With no cache to write to, nothing can be fetched or trained.
    (tmp_path / "no cache").touch()
    places = {"PYTHONPATH": str(tmp_path / "site"), "PARAVEC_CACHE": str(tmp_path / "no cache")}
    name, command = "table6_small_data", [sys.executable, "-m", "paravec.cli"]
    subprocess.run([*command, "init", "mine"], cwd=tmp_path, env=os.environ | places, check=True)
    [source] = tmp_path.glob(f"mine/notebooks/*/{name}.ipynb")
    replay = [sys.executable, "-m", "papermill", source, "replayed.ipynb", "-p", "replay", "True"]
    subprocess.run(replay, cwd=tmp_path / "mine", env=os.environ | places, check=True)
    assert claims(tmp_path / "mine/runs/notebook" / name) == claims(ROOT / "figures" / name)


def test_the_cheapest_recorded_runs_come_out_the_same_when_trained_again(monkeypatch):
    if not os.environ.get("PARAVEC_DATA") or not DATASETS["subj"].find():
        pytest.skip("needs the Subj dataset in PARAVEC_DATA")
    monkeypatch.chdir(ROOT)
    output = paravec("verify", "--minutes", "0.2", "--only", "figure4_global_weight")
    assert ": 0 retrained" not in output


@pytest.mark.parametrize("name", Workspace(ROOT).notebooks())
def test_a_published_notebook_was_executed_from_its_current_source(name):
    published = read_cells(ROOT / "figures" / name / f"{name}.ipynb").cells
    ran = [cell for cell in published if "injected-parameters" not in cell.metadata.get("tags", [])]
    source = read_cells(Workspace(ROOT).notebooks()[name].with_suffix(".py")).cells
    stale = f"paravec run standard --replay --publish --only {name}"
    assert code(ran) == code(source), stale
    assert prose(ran) == prose(source), stale


def code(cells):
    return [cell.source for cell in cells if cell.cell_type == "code"]


def prose(cells):
    """Without the addresses of links, which publishing redirects."""
    return [re.sub(r"\]\(.*?\)", "]", c.source) for c in cells if c.cell_type == "markdown"]


@pytest.mark.parametrize("name", RECORDED)
def test_an_answer_has_three_seeds_and_a_failure_its_diagnosis(name):
    for claim in claims(ROOT / "figures" / name):
        assert not claim["answer"] or len(provenance(ROOT / "figures" / name)["seeds"]) >= 3
        if any(part.get("answer") == "does not hold" for part in claim["parts"]):
            assert claim.get("diagnosis"), claim["claim"]
