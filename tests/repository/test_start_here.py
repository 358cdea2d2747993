"""The words that a reader types into start_here are matched or named, never dropped."""

from pathlib import Path

import pandas as pd
import pytest

from paravec.batch.pairs import read_cells
from paravec.experiments import Experiment

NOTEBOOK = Path(__file__).resolve().parents[2] / "notebooks/start_here.py"


@pytest.mark.parametrize(
    ("words", "matched", "named"),
    [
        (["Film", "GOOD!", "film", "zzyzx", "bad film"], ["film", "good"], ["zzyzx", "bad film"]),
        (["<zzyzx>"], [], ["&lt;zzyzx&gt;"]),
    ],
)
def test_each_word_is_matched_or_named(words, matched, named, tmp_path, monkeypatch):
    said, names, table = [], {}, tmp_path / "context.csv"
    monkeypatch.setattr(Experiment, "say", lambda self, markdown: said.append(markdown))
    small = {"limit": 60, "vector_size": 4, "epochs": 1, "jobs": 1, "output_dir": str(tmp_path)}
    for cell in read_cells(NOTEBOOK).cells:
        if cell.cell_type == "code" and not table.exists():
            exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", []):
                names |= small | {"words": words}

    neighbours = tmp_path / "neighbours.csv"
    listed = list(pd.read_csv(neighbours).dropna()["word"]) if neighbours.exists() else []
    assert listed == matched
    context = pd.read_csv(table, index_col=0)
    assert "global: CCD" in context.index and context.notna().all(axis=None)
    assert all(any(word in line for line in said) for word in named)
