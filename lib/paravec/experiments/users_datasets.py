"""Titles for the datasets that a reader names, and settings that suit their size."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paravec.data.datasets.catalogue import DATASETS
from paravec.data.datasets.loading import Named, as_mapping, in_catalogue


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


def vector_size_for(texts: int) -> int:
    """One dimension for every five texts, up to the papers' 100."""
    return min(max(texts // 5, 2), 100)


def folds_for(texts: int) -> int:
    """Five folds, unless those would leave under a thousand texts for validation."""
    return 10 if texts < 2500 else 5
