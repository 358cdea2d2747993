"""`paravec train` and `paravec predict`: from a user's table to a classifier, and back."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from tqdm import tqdm

from paravec.classifier.text_classifier import TextClassifier
from paravec.data.readers import archives
from paravec.data.readers.columns import TEXT, Columns, Row, Table, is_called, words_of
from paravec.data.readers.formats import cleaned, read_table
from paravec.data.readers.limits import ReadError
from paravec.data.readers.reading import Texts, read_texts
from paravec.data.readers.streams import SAMPLE_ROWS
from paravec.data.readers.text_files import File
from paravec.data.tokenizers import tokenize
from paravec.saved_models import load
from paravec.storage.csv_cells import csv_literal
from paravec.storage.errors import existing
from paravec.storage.files import atomic_path

SMALL_FILE = 1 << 22  # bytes; such a file's encoding and quoting are judged by all of it
BATCH_CHARACTERS = 1 << 22
FEW_TEXTS = 5
_UNNAMED = re.compile(r"column \d+")  # what the readers call a column that has no heading
_CHOOSING = re.compile(r"Choose one with text=.*")
# The readers' advice names Python's arguments, where a command has flags.
_AS_FLAGS = {
    r" For no labels, pass label=False\.|, or pass label=False": "",
    r"Try read_texts": "Save it as CSV",
    r"\bcolumn=NAME": "text=NAME",
    r"\b(text|label|encoding)=(?=[\w'])": r"--\1 ",
    r"\b(text|label|encoding)=": r"--\1",
}

Say = Callable[[str], object]


def train_on_file(
    classifier: TextClassifier,
    path: Path,
    text: str,
    label: str,
    unlabelled: Path | None,
    encoding: str,
    say: Say,
) -> None:
    """Fit the classifier, and report on what was read and on the held-out texts."""
    read = partial(read_texts, encoding=encoding)
    with _in_flags():
        found = read(path, text, label)
        if found.labels is None:
            raise ReadError(
                f"{path.name} has no column that looks like labels, with two or more values that "
                "repeat. Add one, or choose it with label=NAME."
            )
        more = _unlabelled(unlabelled, found.text_column, encoding) if unlabelled else None
    skipped, extra = dict(found.skipped), list(more.texts) if more else []
    if skipped.pop("no label", 0):
        every = read(path, text or found.text_column, label=False)
        extra += (Counter(every.texts) - Counter(found.texts)).elements()
    for note in found.notes + [f"Skipped {n:,} ({why})." for why, n in skipped.items()]:
        say(_flagged(note))
    for note in more.notes if more else []:
        say(f"In the unlabelled file: {_flagged(note)}")
    if extra:
        say(f"{len(extra):,} texts have no label, so only the vectors learn from them.")

    texts, labels = np.array(found.texts, object), found.labels
    is_test = np.zeros(len(texts), bool) if found.is_test is None else found.is_test
    sizes = Counter(labels[~is_test].tolist())
    say("Training. The first time after installation takes a minute longer, to compile.")
    classifier.fit(texts[~is_test], labels[~is_test], unlabelled=extra)
    classifier.text_column_ = found.text_column
    say(f"Trained on {sizes.total():,} texts in {len(sizes):,} classes.")
    if rare := [repr(name) for name, size in sizes.items() if size < FEW_TEXTS]:
        say(
            f"With under {FEW_TEXTS} texts, these will seldom be predicted: {', '.join(rare):.300}."
        )

    held, majority = classifier.held_out(), max(sizes, key=sizes.__getitem__)
    answers: dict[str, Any] = {"Majority class": [majority] * len(held)}
    answers |= {"TF-IDF": classifier.held_out("tfidf")["predicted"]}
    answers |= {"This classifier": held["predicted"]}
    say(f"\nOn {len(held):,} texts, each held out while it was scored (%):")
    say(_scores(held["label"], answers))
    if classifier.class_weight is None and _at_the_floor(held, majority):
        say(
            "Beware: its accuracy is not clearly above that of always answering the majority "
            "class. Label more texts, or add --balanced if the small classes matter.\n"
        )
    if is_test.any():
        answers = {"Majority class": [majority] * is_test.sum()}
        answers |= {"This classifier": classifier.predict(texts[is_test])}
        say(f"On the {is_test.sum():,} texts of the data's own test part (%):")
        say(_scores(labels[is_test], answers))
        if seen := pd.Series(texts[is_test]).isin(texts[~is_test]).sum():
            say(f"{seen:,} of them are also training texts, which flatters the score.")


def label_file(model: Path, path: Path, out: Path, text: str, encoding: str, say: Say) -> None:
    """Write every row of a table, with its predicted label and that label's probability."""
    classifier = load(existing(model))
    if not isinstance(classifier, TextClassifier):
        raise ValueError(f"{model} holds vectors, not a classifier. Make one with `paravec train`.")
    path = existing(path)
    with _in_flags(), archives.blaming(f"Cannot read {path.name}. "):
        file = _table_file(path, text or classifier.text_column_ or "", encoding)
        # A first pass finds any fault before the slow work, and columns that only late rows have.
        table = read_table(file)
        columns = Columns(table, file.sample)
        total = sum(1 for _ in table.rows)
        position = columns.named(text, "text") if text else _find(columns, classifier.text_column_)
    for note in [*table.notes, *table.doubts, *file.doubts]:
        say(_flagged(note))

    header, empty, unknown = table.header, 0, 0
    blind = classifier.predict_proba([""])  # the answer when no word counts
    added = [_unused(name, header) for name in ("predicted", "probability")]
    with (
        atomic_path(out) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="replace", newline="") as written,
        tqdm(desc="Labelling", total=total, unit=" rows") as bar,
    ):
        writer = csv.writer(written)
        writer.writerow(map(csv_literal, header + added))
        for rows in _batches(read_table(file)):
            texts = [cleaned(row.get(position, "")) for row in rows]
            chances = classifier.predict_proba(texts)
            labels = classifier.classes_[chances.argmax(axis=1)].tolist()
            for row, found, label, chance in zip(rows, texts, labels, chances.max(1), strict=True):
                cells = [row.get(i, "") for i in range(len(header))]
                answer = [label, f"{chance:.4f}"] if found else ["", ""]
                writer.writerow(map(csv_literal, cells + answer))
            empty += texts.count("")
            unknown += (chances == blind).all(axis=1).sum() - texts.count("")
            bar.update(len(rows))
    say(f"Wrote {total:,} rows to {out}, labelled by their column {header[position]!r}.")
    if empty:
        say(f"{empty:,} of them have no text, and so no label.")
    if unknown:
        say(
            f"{unknown:,} of them have no word that the classifier uses, so their label is a guess."
        )


def _unlabelled(path: Path, column: str | None, encoding: str) -> Texts:
    """Read the column that has the labelled texts' heading, or else the plain choice."""
    if column and not _UNNAMED.fullmatch(column):
        with suppress(ReadError):
            return read_texts(path, column, False, encoding)
    try:
        return read_texts(path, None, False, encoding)
    except ReadError as error:  # --text is for the labelled file, so it is no cure here
        raise ReadError(_CHOOSING.sub("Call the texts' column 'text'.", str(error))) from error


def _at_the_floor(held: pd.DataFrame, majority: str) -> bool:
    """Whether the lead over the majority class, text by text, is within its 95% margin."""
    leads = (held["predicted"] == held["label"]).astype(int) - (held["label"] == majority)
    return bool(leads.mean() <= 1.96 * leads.sem())


def _table_file(path: Path, column: str, encoding: str) -> File:
    if not path.is_file() or archives.is_archive(path):
        raise ReadError("It is not one table. Give a single file, unpacked from any archive.")
    is_json = archives.suffix(path.name) == ".json"  # may be one value, which cannot be streamed
    sample = None if is_json or path.stat().st_size < SMALL_FILE else SAMPLE_ROWS
    wanted = [column] if column and not column.isdecimal() else []
    opened = partial(archives.opened, path)
    return File(path.name, opened, encoding, wanted, sample=sample, every_row=True)


def _find(columns: Columns, trained_on: str | None) -> int:
    """The column that has the training texts' heading, or else one that plainly holds texts."""
    if not trained_on or _UNNAMED.fullmatch(trained_on):
        return columns.text()
    if words_of(trained_on) not in map(words_of, columns.header):
        if len(usual := [i for i, name in enumerate(columns.header) if is_called(name, TEXT)]) == 1:
            return usual[0]
        if all(map(_UNNAMED.fullmatch, columns.header)):
            cells = columns.cells[position := columns.text()][:100]
            if sum(len(tokenize(cell)) for cell in cells) > 2 * len(cells):  # or they may be ids
                return position
    return columns.named(trained_on, "text")


def _batches(table: Table) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in table.rows:
        batch.append(row)
        size += 100 + sum(map(len, row.values()))
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _unused(name: str, header: list[str]) -> str:
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(name for name in names if name not in header)


def _scores(truth: np.ndarray, answers: dict) -> str:
    f1 = partial(f1_score, truth, labels=np.unique(truth), average="macro")
    rows = {name: [np.mean(np.array(said) == truth), f1(said)] for name, said in answers.items()}
    table = 100 * pd.DataFrame(rows, ["accuracy", "macro F1"]).T
    return table.to_string(float_format="{:.1f}".format) + "\n"


@contextmanager
def _in_flags() -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(_flagged(str(error))) from error


def _flagged(message: str) -> str:
    for advice, instead in _AS_FLAGS.items():
        message = re.sub(advice, instead, message)
    return message
