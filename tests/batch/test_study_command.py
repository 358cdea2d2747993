"""`paravec study`, as a reader types it."""

import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from paravec import load
from paravec.cli import app
from paravec.data import load_dataset
from paravec.experiments.ledger.entries import claims_of


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = load_dataset("demo_rt", limit=80)
    frame = pd.DataFrame({"said": data.texts, "shop": ["a", "b"] * 40, "verdict": data.labels})
    frame[::2].to_csv("my reviews.csv", index=False)
    frame[1::2].to_csv("later.csv", index=False)


def study(*arguments):
    return CliRunner().invoke(app, ["study", *arguments], catch_exceptions=False)


def test_the_terminal_and_the_report_open_with_the_same_answers():
    columns = ["--text", "said", "--label", "3", "--test", "later.csv"]
    done = study("my reviews.csv", *columns, "--report", "--jobs", "1", "--set", "epochs=2")
    assert done.exit_code == 0, done.output
    [report] = Path("runs").resolve().glob("study-my_reviews-*/index.html")
    folder = report.parent / "your_data"
    summary = (folder / "summary.txt").read_text("utf-8")
    assert done.output.index("minute") < done.output.index(summary) < done.output.index(str(report))

    page = report.read_text("utf-8")
    opening = page[page.index("<h1") : page.index('id="the-experiment"')]
    held_out = pd.read_csv(folder / "held_out.csv")["accuracy"]
    assert any(f"{score:.1f}%" in summary and f"{score:.1f}%" in opening for score in held_out)
    assert summary.partition(".")[0] in opening
    claims = claims_of(folder)
    assert len(claims) == 6 and all(claim["claim"] in summary for claim in claims)
    assert {claim["answer"] for claim in claims} == {"cannot tell"}  # nothing has been learned
    assert set(load(folder / "private/classifier.paravec").classes_) == {"neg", "pos"}

    [command] = [line for line in done.output.splitlines() if "paravec predict" in line]
    Path("new.csv").write_text("said\nA fine film.\n", encoding="utf-8")
    assert CliRunner().invoke(app, shlex.split(command)[1:]).exit_code == 0
    assert len(pd.read_csv("labelled.csv")) == 1


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["absent.csv"], "absent.csv"),
        (["my reviews.csv", "--label", "stars"], "verdict"),
        (["my reviews.csv", "--label", "verdict", "--test", "absent.csv"], "absent.csv"),
        (["my reviews.csv", "--set", "metric=f1"], "macro_f1"),
        (["my reviews.csv", "--set", "epoch=3"], "epochs"),
    ],
)
def test_bad_input_is_explained_before_anything_runs(arguments, cure):
    done = study(*arguments)
    assert done.exit_code == 2 and cure in done.output
    assert not Path("runs").exists()
