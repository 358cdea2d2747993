"""What each notebook would cost on the `paper` profile, from its published standard run.

These are projections: the standard runs' CPU times, multiplied by how much more each setting asks.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from paravec.batch.planning import Task, plan
from paravec.batch.workspace import Workspace

ROOT = Path(__file__).resolve().parents[1]


class Size(NamedTuple):
    tokens: float
    documents: float
    words: float


class Measured(NamedTuple):
    slowdown: float  # an epoch's time for a token on the largest corpus, over that on the smallest
    counts: np.ndarray  # of each word, to tell how many tokens survive subsampling
    beyond: dict[str, int]  # bytes beyond the model and the corpus, by corpus


# Assumed, since the full corpora are not at hand. "others" bounds the papers' other corpora.
SIZES = {
    "wikipedia_full": Size(1e9, 3.5e6, 1e6),
    "yelp_full": Size(790e6, 6e6, 3e5),
    "ngrams": Size(70e6, 110e3, 2e6),
    "others": Size(30e6, 130e3, 300e3),
}
SAMPLE_TOKENS = {"wikipedia_full": 50.4e6, "yelp_full": 14.6e6}
SAMPLE_REVIEWS = 110_792
# A list whose every entry is more runs, or a count of the reviews that each run reads.
GRIDS = {
    "figure3_relatedness": "weights",
    "figure4_global_weight": "global_weights",
    "nonnegative": "decays",
    "penalty_strength": "swept",
    "specification_curve": "reviews_limit",
    "table5_sentiment": "global_weights",
}
# A column of runs.csv that only the runs of a notebook's large model fill.
LARGE = {"centring": "wordsim353", "ngrams": "part"}
DEFAULTS = {"window": 5, "negative": 5, "ngrams": 1, "sample": 1e-3, "epochs": 10}

Settings = dict[str, Any]


def projections(measured: Measured) -> Iterator[tuple[str, str, str, str]]:
    """Each notebook's name, standard hours, projected hours, and projected GB for one run."""
    workspace = Workspace(ROOT)
    standards = {task.name: _settings(task) for task in plan(workspace, "standard")}
    for task in plan(workspace, "paper"):
        name, paper = task.name, _settings(task)
        largest = _large_model(name, paper) if name in LARGE else paper
        published, hours = ROOT / "figures" / name / "provenance.json", ("not published", "")
        if published.is_file():
            seconds = json.loads(published.read_text("utf-8"))["run_cpu_seconds"]
            hours = (
                _hours(seconds),
                _hours(_scaled(name, seconds, standards[name], paper, measured)),
            )
        yield f"`{name}`", *hours, f"{_bytes_of_a_run(largest, measured) / 1e9:.1f}"


def _settings(task: Task) -> Settings:
    return {name: p.default for name, p in task.parameters.items()} | task.settings


def _scaled(
    name: str, seconds: float, standard: Settings, paper: Settings, measured: Measured
) -> float:
    large = 0.0
    if name in LARGE:
        runs = pd.read_csv(ROOT / "figures" / name / "runs.csv").dropna(subset=LARGE[name])
        large = runs["seconds"].unique().sum()  # a run's rows all carry the same seconds
        seconds -= large
        large *= _work(_large_model(name, paper), measured)
        large /= _work(_large_model(name, standard), measured)
    seconds *= _work(paper, measured) / _work(standard, measured)
    if name in GRIDS:
        seconds *= _amount(paper[GRIDS[name]]) / _amount(standard[GRIDS[name]])
    return (seconds + large) * _repeats(paper) / _repeats(standard)


def _amount(setting: list[Any] | int) -> int:
    """A limit of 0 takes every review of the sample."""
    return len(setting) if isinstance(setting, list) else setting or SAMPLE_REVIEWS


def _repeats(settings: Settings) -> int:
    return len(settings.get("seeds", [])) or settings.get("repeats") or 1


def _large_model(name: str, settings: Settings) -> Settings:
    """Its own settings. The companions of `ngrams` are taken to grow as its final model does."""
    if name == "ngrams":
        return settings["final"]
    return {k.removeprefix("word_"): v for k, v in settings.items() if k.startswith("word_")}


def _work(settings: Settings, measured: Measured) -> float:
    """A number that one run's time is proportional to. A setting of 0 means the default."""
    window, negative, ngrams, sample, epochs = (settings.get(k) or v for k, v in DEFAULTS.items())
    share = sample * measured.counts.sum() / measured.counts
    tokens = ngrams * measured.counts @ np.minimum(np.sqrt(share) + share, 1)
    if (dataset := settings.get("dataset")) in SAMPLE_TOKENS:
        tokens *= measured.slowdown * SIZES[dataset].tokens / SAMPLE_TOKENS[dataset]
    # PV-DBOW with words makes window + 1 steps for the neighbours, and one for the document.
    return tokens * epochs * (window + 2) * (negative + 1) * _width(settings)


def _bytes_of_a_run(settings: Settings, measured: Measured) -> float:
    """W and C, a trained and a pooled vector for each document, the corpus, and the rest."""
    kind = "ngrams" if settings.get("ngrams", 1) > 1 else settings.get("dataset", "")
    size = SIZES.get(kind, SIZES["others"])
    model = 4 * _width(settings) * 2 * (size.words + size.documents)
    return model + 4 * size.tokens + measured.beyond.get(kind, measured.beyond["others"])


def _width(settings: Settings) -> int:
    """The widest vectors, padded as the engine does."""
    size = max(settings.get("vector_sizes") or [settings.get("vector_size") or 100])
    return size + -size % 16


def _hours(seconds: float) -> str:
    return f"{float(f'{seconds / 3600:.2g}'):,g}"
