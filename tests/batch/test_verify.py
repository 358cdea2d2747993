"""`paravec verify` on a tiny record: it passes while that is true, and fails once it is not."""

import json
from pathlib import Path

CELL = """
from paravec.data import load_dataset
from paravec.experiments import Experiment

experiment = Experiment("one", globals())

def run(size):
    texts = load_dataset("demo_rt", limit=size).texts
    return {"accuracy": len(texts) / 2 + float(os.environ.get("DRIFT", 0))}

experiment.table("scores", experiment.grid(run, size=[20, 40]).frame[["accuracy"]], "Scores.")
experiment.finish()
"""


def test_verify_passes_until_the_record_or_the_result_changes(project, monkeypatch):
    project.add("one", CELL, parameters="replay = False")
    nothing = project.paravec("verify")
    assert nothing.exit_code and "no record" in nothing.output

    assert project.paravec("run", "standard", "--publish").exit_code == 0
    passed = project.paravec("verify")
    assert passed.exit_code == 0 and "2 retrained" in passed.output

    with (
        monkeypatch.context() as patch
    ):  # as if the library had changed: the cache must not hide it
        patch.setenv("DRIFT", "0.5")
        drifted = project.paravec("verify")
    assert drifted.exit_code == 1 and "recorded as 10, and is now 10.5" in drifted.output

    Path("figures/one/scores.tex").write_text("99.9")
    path = min(Path("figures/one/record").iterdir())
    run = json.loads(path.read_bytes())
    run["result"]["accuracy"] += 3
    for entry in run["inputs"]:  # so that only the published table can give it away
        entry["fingerprint"] = "another copy"
    path.write_text(json.dumps(run))
    altered = project.paravec("verify")
    assert altered.exit_code == 1 and "runs.csv" in altered.output
    assert "scores.tex" in altered.output
    assert "differs from the record's" in altered.output

    path.unlink()
    lost = project.paravec("verify")
    assert lost.exit_code == 1 and path.name in lost.output


def test_a_processors_name_alone_does_not_make_it_the_same_machine(project, monkeypatch):
    project.add("one", CELL, parameters="replay = False")
    assert project.paravec("run", "standard", "--publish").exit_code == 0
    monkeypatch.setenv("DRIFT", "1e-5")
    assert project.paravec("verify").exit_code == 1  # the very same machine has no allowance

    def agrees(drift, simd):
        for path in Path("figures/one/record").iterdir():
            run = json.loads(path.read_bytes())
            run["origin"]["machine"].pop("simd", None)
            run["origin"]["machine"] |= simd
            path.write_text(json.dumps(run))
        monkeypatch.setenv("DRIFT", str(drift))
        return project.paravec("verify").exit_code == 0

    assert agrees(0.5, {"simd": ["another chip's"]})
    assert agrees(1e-5, {}) and not agrees(0.01, {})  # a run that names no instruction sets
