import json
from pathlib import Path

import pandas as pd

from paravec.batch.outcomes import Outcome, Results
from paravec.batch.parameter_sweeps import combinations, gather
from paravec.batch.planning import plan
from paravec.batch.workspace import Workspace
from paravec.storage.files import write_text


def test_a_sweep_gathers_the_combinations_that_finish(project):
    project.add(
        "one",
        """
        assert epochs != 3
        rows = [f"001,{epochs},{seed},{10 * epochs + seed + base},0" for seed in (0, 2)]
        (out / "runs.csv").write_text("\\n".join(["method,epochs,seed,f1,accuracy", *rows]))
        noted = {"labels": ["method", "epochs", "seed"], "score": "f1"}
        (out / "provenance.json").write_text(json.dumps(noted))
        """,
        parameters="epochs = 1\nbase = 0",
    )
    Path("mine.yaml").write_text("base: 100")
    result = project.paravec(
        "run", "demo", "--params", "mine.yaml", "--sweep", "epochs=2,3,5", "--report"
    )

    assert result.exit_code == 1
    folder = Path("runs/demo/one.sweep")
    table = pd.read_csv(folder / "sweep.csv", dtype={"method": str}).round(2)
    assert list(table) == ["epochs", "method", "f1", "f1 sd", "runs"]
    assert table.to_numpy().tolist() == [[2, "001", 121, 1.41, 2], [5, "001", 151, 1.41, 2]]
    assert (folder / "epochs=3.failed").is_dir()
    assert "151.00" in (folder / "sweep.tex").read_text("utf-8")
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("151.00", "_images/sweep.png", "1 failed"))


def test_each_combination_has_a_folder_of_its_own(project):
    project.add("one", parameters='data = "imdb"\nseeds = [0]')
    sweeps = ["data=a/r.csv,a_r.csv,A_r.csv,{path: ../r.csv, text: body}", "seeds=0,[1, 2]"]
    _, tasks = combinations(plan(Workspace.find(), "demo"), sweeps)
    assert len({Path(task.name).name.lower() for task in tasks}) == 8
    assert tasks[0].settings == {"data": "a/r.csv", "seeds": [0]}
    assert tasks[-1].settings == {"data": {"path": "../r.csv", "text": "body"}, "seeds": [1, 2]}


def test_without_named_labels_the_text_columns_label_the_runs(tmp_path):
    outcomes = [Outcome(name, "demo", {"model": name}, 1, "") for name in ("a", "b", "c")]
    write_text(tmp_path / "a/runs.csv", "model,seed,total\nNA,0,1\nNA,1,3\n'=$x$,0,5\nunscored,0,")
    write_text(tmp_path / "b/runs.csv", "model,seed,total\nNA,0,7")
    write_text(tmp_path / "c/provenance.json", json.dumps({}))
    assert gather(Results(tmp_path), outcomes, ["model"])
    table = pd.read_csv(tmp_path / "sweep.csv", keep_default_na=False)
    found = table[["model", "model (run)", "total"]].to_numpy().tolist()
    assert found == [["a", "NA", 2], ["a", "'=$x$", 5], ["b", "NA", 7]]
    assert gather(Results(tmp_path), outcomes[2:], ["model"]) == ""


def test_accuracy_has_the_majority_class_beside_it(tmp_path):
    outcomes = [Outcome(name, "demo", {"data": name, "size": 8}, 1, "") for name in "ab"]
    write_text(tmp_path / "a/runs.csv", "seed,accuracy,majority\n0,70,50\n1,80,52")
    write_text(tmp_path / "b/runs.csv", "seed,accuracy,majority\n0,90,90")
    gather(Results(tmp_path), outcomes, ["data", "size"])
    table = pd.read_csv(tmp_path / "sweep.csv")[["data", "accuracy", "majority class"]]
    assert table.to_numpy().tolist() == [["a", 75, 51], ["b", 90, 90]]
