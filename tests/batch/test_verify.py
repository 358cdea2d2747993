"""`paravec verify` on a tiny record: it passes while that is true, and fails once it is not."""

import json
from pathlib import Path

import numpy as np
import pytest

from paravec.batch.verify import retraining_faults
from paravec.runs import record
from paravec.runs.provenance import origin

CELL = """
import numpy as np
from paravec.data import load_dataset
from paravec.experiments import Experiment, claims
from paravec.storage.locations import relative_address

experiment = Experiment("one", globals())

def run(size):
    correct = np.arange(len(load_dataset("demo_rt", limit=size).texts)) < 15
    drift = os.path.expandvars("$DRIFT")
    return {"accuracy": 100 * correct.mean(), "correct": correct, "drift": drift}

runs = experiment.grid(run, size=[20, 40])
experiment.table("scores", runs.frame[["accuracy"]], "Scores.")
experiment.claim("It works", "Ours", claims.above(runs.where(size=20).estimate(), 10))
experiment.say(f"See [the ledger]({relative_address(pathlib.Path('figures/claims.md'), out)}).")
experiment.finish()
"""


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def test_verify_passes_until_anything_published_changes(project, monkeypatch):
    project.add("one", CELL, parameters="replay = False")
    Path("README.md").write_text("<!-- findings -->\n<!-- end of findings -->\n")
    nothing = project.paravec("verify")
    assert nothing.exit_code and "no record" in nothing.output

    assert project.paravec("run", "standard", "--publish").exit_code == 0
    passed = project.paravec("verify")
    assert passed.exit_code == 0 and "2 retrained" in passed.output

    monkeypatch.setenv("DRIFT", "as if the library had changed, which the cache must not hide")
    edit("README.md", "<!-- end", "All its claims: 9 reproduced.\n<!-- end")
    edit("figures/claims.md", "holds", "fails")
    edit("figures/one/one.ipynb", "| 37.5 |", "| 38.5 |")
    edit("figures/one/scores.tex", "37.5", "38.5")
    edit("figures/one/provenance.json", '"seeds": []', '"seeds": [9]')
    pages = project.paravec("verify")
    assert "provenance.json" in pages.output
    assert pages.exit_code == 1 and "scores.csv" not in pages.output
    for name in ("README.md", "claims.md", "one.ipynb", "scores.tex", "drift is recorded as"):
        assert name in pages.output

    path = min(Path("figures/one/record").iterdir())
    run = json.loads(path.read_bytes())
    run["result"]["accuracy"] += 0.9
    for entry in run["inputs"]:  # so that no training can give it away
        entry["fingerprint"] = "another copy"
    path.write_text(json.dumps(run))
    altered = project.paravec("verify", "--minutes", "0")
    assert altered.exit_code == 1 and "runs.csv" in altered.output
    assert "its items give" in altered.output

    path.unlink()
    lost = project.paravec("verify")
    assert lost.exit_code == 1 and path.name in lost.output


@pytest.mark.parametrize("score", ["accuracy", "macro_f1", "semantic", "syntactic", "total"])
def test_a_score_must_agree_with_its_items(score):
    correct, is_semantic = np.array([1, 1, 1, 0], bool), np.array([1, 1, 0, 0], bool)
    texts = {"accuracy": 75.0, "macro_f1": 60.0, "macro_f1_by_item": np.float32([50, 70])}
    words = {"semantic": 100.0, "syntactic": 50.0, "total": 75.0}
    words |= {"is_semantic": is_semantic, "is_syntactic": ~is_semantic}
    row = (texts if score in texts else words) | {"correct": correct}
    assert not list(record.contradictions({"result": row}))
    row[score] += 0.01
    assert len(list(record.contradictions({"result": {"yielded": [row]}}))) == 1


def test_a_processors_name_alone_does_not_make_it_the_same_machine():
    def agrees(drift, **simd):
        machine = {key: value for key, value in origin()["machine"].items() if key != "simd"}
        old = {"result": {"accuracy": 10.0}, "origin": {"machine": machine | simd}}
        return not retraining_faults(old, {"result": {"accuracy": 10.0 + drift}})

    assert not agrees(1e-5, simd=origin()["machine"]["simd"])
    assert agrees(0.5, simd=["another chip's"])
    assert agrees(1e-5) and not agrees(0.01)  # a run that names no instruction sets
