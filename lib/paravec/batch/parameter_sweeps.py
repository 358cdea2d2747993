"""`--sweep`: one task for each combination of values, and one table and plot from them all."""

import itertools
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
import yaml

from paravec.batch.outcomes import Outcome, Results
from paravec.batch.parameters import typed
from paravec.batch.planning import Task, check_names, split
from paravec.experiments import plots, table_formats
from paravec.experiments.ledger import provenance
from paravec.runs.parameter_types import parse
from paravec.storage.csv_cells import ADDED_APOSTROPHE
from paravec.storage.files import write_text


def combinations(tasks: list[Task], sweeps: Sequence[str]) -> tuple[list[str], list[Task]]:
    """The swept names, and the one notebook's task for each combination, named after it."""
    if len(tasks) != 1:
        raise ValueError("--sweep runs one notebook. Name it with --only NAME.")
    task, texts = tasks[0], split(sweeps, "--sweep")
    if len(texts) < len(sweeps):
        raise ValueError("--sweep names a parameter twice. Give all its values at once: NAME=A,B.")
    check_names(texts, task.parameters, task.name)
    swept = {}
    for values in itertools.product(*(_values(task, key, text) for key, text in texts.items())):
        chosen = dict(zip(texts, values, strict=True))
        title = ",".join(f"{key}={_shown(value)}" for key, value in chosen.items())
        name = re.sub(r"[^a-z0-9_.,=-]+", "_", title.lower())[:80]
        if name != title:  # two values must never share a folder
            name += f"-{zlib.crc32(title.encode()):08x}"
        settings, overrides = task.settings | chosen, task.overrides | chosen
        swept[name] = replace(task, name=name, settings=settings, overrides=overrides)
    return list(texts), list(swept.values())


def _values(task: Task, key: str, text: str) -> list[Any]:
    nodes = parse(f"[{text}]").value
    if not nodes:
        raise ValueError(f"{key} needs values, as in --sweep {key}=A,B.")
    if isinstance(task.parameters[key].default, list | tuple):  # seeds=0,1 is [0], then [1]
        nodes = [n if n.id == "sequence" else yaml.SequenceNode("", [n]) for n in nodes]
    return [typed({key: node}, task.parameters, task.name)[key] for node in nodes]


def _shown(value: Any) -> str:
    if isinstance(value, list) and len(value) == 1:
        return _shown(value[0])
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def gather(results: Results, outcomes: list[Outcome], swept: list[str]) -> str:
    """Write sweep.csv, .md, .tex, .svg and .png. Returns the Markdown; "" if there is no score."""
    frames = []
    for run in outcomes:
        if not (scores := _scores(results.folder(run))).empty:
            scores = scores.rename(columns={key: f"{key} (run)" for key in swept})
            frames.append(scores.assign(**{key: _shown(run.overrides[key]) for key in swept}))
    if not frames:
        return ""
    rows, score = pd.concat(frames, ignore_index=True), frames[0].columns[0]
    others = [name for name in rows if name not in (score, "majority", *swept)]
    varying = [
        name for name in others if any(f[name].nunique(False) > 1 for f in frames if name in f)
    ]
    # A notebook's own column of a swept name is only kept if it says more than the swept value.
    labels = [name for name in others if name in varying or not name.endswith(" (run)")]
    groups = rows.groupby([*swept, *labels], sort=False, dropna=False)
    table = groups[score].agg(**{score: "mean", f"{score} sd": "std", "runs": "count"})
    if score == "accuracy" and "majority" in rows:
        table.insert(2, table_formats.FLOOR, groups["majority"].mean())
    caption = f"The mean {score} and its standard deviation, over the runs that share a row."
    if missing := len(outcomes) - len(frames):
        caption += f" Of {len(outcomes)} combinations, {missing} failed or gave no score."
    markdown = table_formats.to_markdown(table, caption, 2)
    write_text(results.root / "sweep.csv", table_formats.to_csv(table))
    write_text(results.root / "sweep.md", markdown)
    write_text(results.root / "sweep.tex", table_formats.to_latex(table, caption, 2, label="sweep"))
    _plot(rows.fillna(table_formats.BLANK), score, [*swept, *varying], results.root)
    return markdown


def _scores(folder: Path) -> pd.DataFrame:
    """A notebook's main score, its floor, and the labels of its runs but for the seed."""
    path, noted = folder / "runs.csv", provenance(folder)
    if not path.exists() or not path.read_bytes().strip():
        return pd.DataFrame()
    as_text = dict.fromkeys(noted.get("labels", []), str)
    runs = pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=[""])
    runs = runs.replace(ADDED_APOSTROPHE, "", regex=True)
    score = next((name for name in (noted.get("score"), "accuracy", "total") if name in runs), None)
    if score is None:
        return pd.DataFrame()
    runs = runs.dropna(subset=score).dropna(axis="columns", how="all")
    labels = noted.get("labels", runs.select_dtypes(exclude="number").columns)
    return runs.filter([score, "majority", *(name for name in labels if name != "seed")])


def _plot(rows: pd.DataFrame, score: str, axes: list[str], folder: Path) -> None:
    """The first axis runs along the bottom, the second is the colour, and the rest are panels."""
    x, hue, rest = axes[0], axes[1] if axes[1:] else None, axes[2:]
    panels = rows[rest].apply(lambda row: ", ".join(f"{k}: {v}" for k, v in row.items()), axis=1)
    layout: dict[str, Any] = (
        {"col": panels, "col_wrap": min(3, panels.nunique())} if rest else {"aspect": 1.5}
    )
    layout["dodge"] = 0.2 if hue and rows[hue].nunique() > 1 else False  # parts the error bars
    if hue:
        layout["markers"] = plots.markers(rows[hue].nunique())
    plots.use_style()
    plt.rcParams["figure.constrained_layout.use"] = False  # seaborn lays its grids out itself
    grid = sns.catplot(rows, kind="point", x=x, y=score, hue=hue, errorbar="sd", height=4, **layout)
    grid.set_titles("{col_name}")
    if rows[x].str.len().max() > 8:
        grid.set_xticklabels(rotation=30, ha="right")
    plots.save(grid.figure, folder, "sweep")
    plt.close(grid.figure)
