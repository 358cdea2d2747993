"""What changes when an experiment runs on a reader's own texts: titles, settings and claims."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paravec.data.datasets.catalogue import DATASETS
from paravec.data.datasets.loading import Named, as_mapping, in_catalogue
from paravec.experiments import ledger
from paravec.experiments.claims import Check
from paravec.experiments.escaping import literal
from paravec.experiments.tables import pipe_table


def titled(named: Named, limit: int, taken: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A title that no other dataset in `taken` has, and all that `load_dataset` needs."""
    asked: dict[str, Any] = {"limit": limit} | as_mapping(named)
    if in_catalogue(asked):
        usual = DATASETS[name := asked["path"]].title
        if Path(name).exists():
            raise ValueError(
                f"{name} names both paravec's {usual} and your own {Path(name).absolute()}. "
                f"For yours, write ./{name}. For paravec's, rename yours or work in another folder."
            )
        title = asked.get("title", usual)
    else:
        path, usual = Path(asked["path"]).expanduser(), ""
        is_short = not path.is_absolute() and path.name and ".." not in path.parts
        title = asked.get("title") or (path.as_posix() if is_short else path.resolve().name)
        for key in asked.keys() & {"path", "test_path"}:  # a Dask worker may start elsewhere
            asked[key] = str(Path(asked[key]).expanduser().absolute())
    for candidate in [title, *(f"{title} ({number})" for number in range(2, len(taken) + 2))]:
        whole = asked if candidate == usual else asked | {"title": candidate}
        if taken.get(candidate, whole) == whole:
            break
    return candidate, whole


def suited(tokens: int) -> dict[str, Any]:
    """Settings for a corpus of this size. They follow from the size alone, never from a score."""
    return {
        # word2vec's own threshold. A lower one saves time, but leaves little of a small corpus.
        "sample": 1e-3 if tokens < 10_000_000 else 1e-4,
        # An SVD needs no rare words: one in 100,000 tokens is about what Zhao et al. keep.
        "min_count": max(2, tokens // 100_000),
        "shift": 1.0,  # plain positive PMI
    }


def answer(
    statement: str, where: str, checks: Mapping[str, Check], titles: list[str], note: str
) -> ledger.Claim:
    """A claim asked of a reader's data. It gets answers and no verdict, so no ledger counts it."""
    cells = [
        {"cell": str(label), "rule": check.rule, "printed": "", "measured": check.measured}
        | {"basis": check.basis, "verdict": None, "answer": check.here}
        for label, check in checks.items()
    ]
    answers = [cell["answer"] for cell in cells]
    tally = ", ".join(f"{each} ({answers.count(each)})" for each in dict.fromkeys(answers))
    overall = answers[0] if len(set(answers)) == 1 else f"mixed: {tally}"
    if any(check.printed for check in checks.values()):
        note = f"The printed size belongs to the paper's data, and is not asked for. {note}".strip()
    claim = {"claim": statement, "where": where, "data": titles, "verdict": None}
    return claim | {"answer": overall, "note": note, "cells": cells}


def describe(claim: ledger.Claim) -> str:
    """Such a claim, as its notebook shows it."""
    keys = ["cell", "rule", "measured", "basis", "answer"]
    rows = [[literal(cell[key]) for key in keys] for cell in claim["cells"]]
    table = pipe_table(["", "rule", "measured [95% interval]", "interval from", "answer"], rows)
    data = literal(" and ".join(claim["data"]))
    return (
        f"**The paper's claim ({literal(claim['where'])}).** {literal(claim['claim'])}\n\n"
        f"{table}\n\nOn {data}: **{claim['answer']}**. {literal(claim['note'])}"
    )
