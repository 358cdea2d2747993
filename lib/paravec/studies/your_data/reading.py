"""A user's files, made ready for a fair comparison: what can be scored, and what cannot."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paravec.data import Dataset, load_dataset, read_texts
from paravec.data.argument_checks import one_of, whole
from paravec.data.corpus import LONGEST_NGRAM
from paravec.data.datasets.catalogue import DATASETS
from paravec.data.readers.labels import label_key
from paravec.runs.hashing import content_hash

FEWEST_IN_A_CLASS = 5  # unless the reader sets the folds, and then one for each
FEWEST_TEXTS = 10
MOST_TESTED = 50_000  # with more texts, one fold gives narrow enough intervals
MOST_NUMERIC_CLASSES = 20


@dataclass
class OwnData:
    """Every text gets a vector. Only the rows in `scored` and `held_out` meet a classifier."""

    main: Dataset
    test: Dataset | None
    extra: Dataset | None
    sources: list[Dataset]  # as they were read, for provenance
    notes: list[str]  # how the files were read, and what was left out
    problem: str = ""  # why there is nothing to classify, if so
    scored: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # rows of `main`
    held_out: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # rows of `test`
    text_column: str | None = None

    @property
    def parts(self) -> dict[str, Dataset]:
        named = {"main": self.main, "held-out": self.test, "unlabelled": self.extra}
        return {name: part for name, part in named.items() if part is not None}

    def documents(self) -> pd.DataFrame:
        """A row for each text: its `part`, `label` and `text`, and whether it is `scored`."""
        parts = [
            pd.DataFrame({"part": name, "label": part.labels, "text": part.texts})
            for name, part in self.parts.items()
        ]
        table = pd.concat(parts, ignore_index=True)
        scored = [*self.scored, *(len(self.main.texts) + self.held_out)]
        return table.assign(scored=table.index.isin(scored))


def read_own_data(
    path: str,
    *,
    text: str | int | None = "",
    label: str | int | None = "",
    encoding: str = "",
    header: bool | int | str = "",
    separator: str = "",
    quote: str = "",
    missing: str | int = "",
    test_path: str = "",
    unlabelled_path: str = "",
    folds: int = 0,
    demo_size: int = 0,
) -> OwnData:
    """Read the files, or `demo_size` demo reviews if there is no `path`, and check the labels."""
    layout = {"header": header, "separator": separator, "quote": quote}
    is_described = any(value != "" for value in [*layout.values(), missing])
    if not path and (text or label or encoding or is_described or test_path or unlabelled_path):
        raise ValueError("Give `path` too: without it the demo data is used, and not your files.")
    if folds and folds < 2:
        raise ValueError(f"folds must be at least 2, not {folds}.")
    notes: list[str] = []
    columns: dict[str, Any] = {"text": text, "label": label}
    if str(label).casefold() == "false":  # a notebook's parameter may be text
        columns["label"] = False
    read = partial(_read, notes=notes, encoding=encoding, missing=missing)
    if path:
        main, columns = read(path, [columns | layout])
    else:
        main = load_dataset("demo_imdb", limit=demo_size)
    own = OwnData(main, None, None, [main], notes, text_column=columns["text"] or None)

    # The other files are tried with the same columns first, but need not have them.
    if test_path:
        own.test, taken = read(test_path, [columns | layout, columns, layout, {}])
        if columns["label"] and taken["label"] != columns["label"] and not _shares(main, own.test):
            own.test = replace(own.test, labels=None)  # some other column was taken for labels
        own.sources.append(own.test)
        if main.is_test is not None:
            notes.append("Since test_path is given, the main data's own test part is not held out.")
    elif main.is_test is not None and 0 < main.is_test.sum() < len(main.is_test):
        own.main = rows_of(main, ~main.is_test)
        own.test = rows_of(main, main.is_test)
        notes.append("The data has a test part of its own, which is held out.")
    if unlabelled_path:
        same = {"text": columns["text"]}
        own.extra, _ = read(unlabelled_path, [same, same | layout, {}, layout], label=False)
        own.sources.append(own.extra)
    own.sources = _named_apart(own.sources)

    if len(own.main.texts) < FEWEST_TEXTS:
        raise ValueError(
            f"Only {len(own.main.texts)} texts were read, and {FEWEST_TEXTS} are needed. Give a "
            "row, a line or a file for each text."
        )
    _choose_scored(own, folds or FEWEST_IN_A_CLASS)
    if own.test is not None and not own.problem:
        _choose_held_out(own, own.test)
    return own


def check_parameters(given: Mapping[str, Any]) -> None:
    """Name a slip in the notebook's parameters before anything is trained."""
    one_of("metric", given["metric"], ["accuracy", "macro_f1"])
    one_of("nonnegative", given["nonnegative"], [True, False])
    whole("folds", given["folds"] or 2, low=2)
    whole("ngrams", given["ngrams"], high=LONGEST_NGRAM)
    for name in ["groups", "vector_size", "epochs", "min_count", "repeats", "demo_size"]:
        whole(name, given[name] or 0, low=0)


def rows_of(dataset: Dataset, keep: np.ndarray) -> Dataset:
    """The texts where `keep` is true, with their labels and no split."""
    return replace(
        dataset,
        fingerprint=content_hash((dataset.fingerprint, keep)),
        texts=list(compress(dataset.texts, keep)),
        labels=None if dataset.labels is None else dataset.labels[keep],
        is_test=None,
        folds=None,
    )


def _read(
    path: str, attempts: list[dict[str, Any]], notes: list[str], **always: Any
) -> tuple[Dataset, dict[str, Any]]:
    """The dataset, and the columns that it was read from."""
    if path in DATASETS and not Path(path).exists():  # a user's own "imdb" folder comes first
        named = load_dataset(path)
        return replace(named, texts=list(named.texts)), {"text": None, "label": None}
    found = None
    for columns in attempts[:-1]:
        with suppress(ValueError):
            found = found or read_texts(path, **always, **columns)
    found = found or read_texts(path, **always, **attempts[-1])
    name = Path(path).expanduser().resolve().name
    notes += [f"{name}: {note}" for note in found.notes]
    notes += [f"{name}: skipped {count:,} ({why})." for why, count in found.skipped.items()]
    fingerprint = content_hash((found.texts, found.labels, found.is_test))
    dataset = Dataset(
        name, name, "your files", "user", fingerprint, found.texts, found.labels, found.is_test
    )
    return dataset, {"text": found.text_column, "label": found.label_column}


def _shares(a: Dataset, b: Dataset) -> bool:
    """Whether two datasets have a label in common."""
    if a.labels is None or b.labels is None:
        return False
    return not set(map(label_key, set(a.labels))).isdisjoint(map(label_key, set(b.labels)))


def _named_apart(datasets: list[Dataset]) -> list[Dataset]:
    """train/data.csv and test/data.csv must both appear in the provenance."""
    named: list[Dataset] = []
    for number, dataset in enumerate(datasets, start=1):
        is_taken = any(dataset.name == earlier.name for earlier in named)
        named.append(replace(dataset, name=f"{dataset.name} ({number})") if is_taken else dataset)
    return named


def _keys(dataset: Dataset) -> pd.Series:
    """Texts that differ only in case or spacing count as the same."""
    return pd.Series([" ".join(text.casefold().split()) for text in dataset.texts])


def _choose_scored(own: OwnData, folds: int) -> None:
    if own.main.labels is None:
        own.problem = "No labels were found. If a column holds them, set label to its name."
        return
    labels = pd.Series(own.main.labels)
    keys = _keys(own.main)
    repeats = keys.duplicated().sum()
    if repeats:
        disputed = (labels.groupby(keys).nunique() > 1).sum()
        own.notes.append(
            f"Repeats of an earlier text: {repeats:,}. Only the first copy is scored, so that no "
            f"text is on both sides of a fold. Texts whose copies differ in label: {disputed:,}."
        )
    labels = labels[~keys.duplicated()]
    own.problem = _label_problem(labels, folds)
    if own.problem:
        return
    sizes = labels.value_counts()
    rare = sizes[sizes < folds]
    if len(rare):
        own.notes.append(
            f"Not scored, because their classes have fewer than {folds} texts: "
            f"{rare.sum():,}, {_rows(labels.index[labels.isin(rare.index)])}."
        )
    own.scored = labels.index[~labels.isin(rare.index)].to_numpy()


def _label_problem(labels: pd.Series, folds: int) -> str:
    sizes = labels.value_counts()
    usable = sizes[sizes >= folds]
    numbers = pd.to_numeric(sizes.index.str.replace(",", "."), errors="coerce")
    if len(sizes) == 1:
        return f"Every text has the label {_some(sizes.index)}. A comparison needs two classes."
    mostly_rare = usable.sum() < len(labels) / 2
    measured = (numbers % 1 != 0).any() or mostly_rare
    if len(sizes) > MOST_NUMERIC_CLASSES and numbers.notna().all() and measured:
        return (
            f"The labels are {len(sizes):,} different numbers, like "
            "measurements or ids. Group them into a few classes, or set label to another column."
        )
    if mostly_rare and len(sizes) > len(labels) / 2:
        return (
            f"There are {len(sizes):,} different labels for {len(labels):,} texts, "
            "like ids or titles. Set label to a column of classes."
        )
    if len(usable) < 2 or mostly_rare:
        return (
            f"Only {len(usable):,} of the {len(sizes):,} classes have the {folds} texts that "
            f"{folds} folds need. Add texts, merge classes, or set fewer folds."
        )
    return ""


def _choose_held_out(own: OwnData, test: Dataset) -> None:
    if test.labels is None or own.main.labels is None:
        own.notes.append("The held-out texts have no labels, so they get vectors and no score.")
        return
    classes = np.unique(own.main.labels[own.scored]).tolist()
    spelling = {label_key(label): label for label in classes}
    labels = pd.Series(test.labels).map(lambda label: spelling.get(label_key(label), label))
    known = labels.isin(classes)
    seen = _keys(test).isin(_keys(own.main))
    if not known.any() and labels.nunique() > 1:  # one label stands in for hidden ones, as -1 does
        raise ValueError(
            f"The held-out labels ({_some(labels.unique())}) match none of the main file's "
            f"({_some(classes)}). Use the same labels in both."
        )
    if not known.all():
        own.notes.append(
            f"Held-out texts not scored, because no classifier learns their label: "
            f"{(~known).sum():,}, {_rows(len(own.main.texts) + labels.index[~known])}."
        )
    if seen.any():
        own.notes.append(f"Held-out texts not scored, being among the main ones: {seen.sum():,}.")
    own.test = replace(test, labels=labels.to_numpy(str))
    if (known & ~seen).sum() > 1:  # one text has no interval
        own.held_out = np.flatnonzero(known & ~seen)


def _rows(numbers: pd.Index) -> str:
    """A rare label may be anything, even a text that has slipped a column, so it is not quoted."""
    listed = ", ".join(map(str, numbers[:4]))
    return f"such as row {listed} of private/documents.csv"


def _some(labels: Any) -> str:
    names = [f"“{label[:30]}”" for label in labels]
    listed = ", ".join(names[:4])
    return f"{listed} and {len(names) - 4:,} more" if len(names) > 4 else listed
