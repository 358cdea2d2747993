"""A user's file, folder or archive to texts and labels."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Literal

import numpy as np

from paravec.data.readers import archives, folders, limits
from paravec.data.readers.archives import blaming
from paravec.data.readers.choices import Choices
from paravec.data.readers.columns import Columns
from paravec.data.readers.formats import read_table
from paravec.data.readers.headings import folded, side
from paravec.data.readers.labels import meaning_none, unified_labels
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.tables import SPLIT, Row, Table, as_text
from paravec.data.readers.text_files import File, NotTextError
from paravec.storage.errors import existing
from paravec.storage.files import PathLike
from paravec.storage.inputs import note_file

_MAIL_HEADER = re.compile(r"([A-Z][\w-]+: .*\n){2}")

Column = str | int | None


@dataclass(frozen=True, eq=False)
class Texts:
    """What `read_texts` found, and how."""

    texts: list[str] = field(repr=False)
    labels: np.ndarray | None = field(repr=False)  # strings
    is_test: np.ndarray | None = field(repr=False)  # from train and test folders or files
    text_column: str | None
    label_column: str | None
    skipped: dict[str, int]  # rows or files, by reason
    notes: list[str]
    guesses: list[str] = field(default_factory=list)  # those of the notes that are on encodings
    unlabelled: list[str] = field(default_factory=list, repr=False)  # skipped for "no label"


def read_texts(
    path: PathLike,
    text: Column = None,
    label: Column | Literal[False] = None,
    encoding: str | None = None,
    *,
    header: bool | int | str | None = None,
    separator: str | None = None,
    quote: str | None = None,
    missing: str | int | None = None,
) -> Texts:
    """Read a table, a file of lines, a folder for each class, or an archive of any of these.

    An ordinary file needs only its path. Where one is unclear, an error names the argument to add.

    text, label: columns, by heading or by position from 1. `label=False` reads the texts alone.
    encoding: such as "cp1250".
    header: True, False, or the header's line, counted from 1.
    separator, quote: a single mark, or "none". The separator may be "tab".
    missing: labels that mean no label, such as "NA" or "NA,-1". False if all are classes.
    """
    found = existing(path)
    note_file(path)
    reading = _Reading(Choices.given(text, label, header, separator, quote), encoding)
    with blaming(f"Cannot read {found.resolve().name}. "):
        files = archives.contents(found)
        if found.is_dir() or archives.is_archive(found):
            reading.add_folder(files)
        else:
            reading.add_table(reading.file(found.name, files.popitem()[1]), folders.Place())
        return reading.result(missing)


@dataclass
class _Reading:
    """Gathers rows from one file or many."""

    choices: Choices
    encoding: str | None
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    sides: list[bool | None] = field(default_factory=list)  # whether each text is for testing
    taken: dict[str, tuple[str, str | None]] = field(default_factory=dict)  # columns, by file
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # notes on encodings

    def file(self, name: object, content: bytes) -> File:
        return File(str(name), lambda: io.BytesIO(content), self.encoding, guesses=self.guesses)

    def add_folder(self, files: dict[PurePosixPath, bytes]) -> None:
        places, are_documents = folders.layout(files)
        if are_documents and (self.choices.text or self.choices.label):
            raise ReadError("It holds a file for each text, so leave out text= and label=.")
        for name, place in places.items():
            file = self.file(name, files[name])
            labels = self.file(place.labels, files[place.labels]) if place.labels else None
            try:
                with blaming(f"In {name}: "):
                    if are_documents:
                        self.add_document(file, place)
                    else:
                        self.add_table(file, place, labels)
            except EmptyError:
                self.skipped["empty file"] += 1
        if are_documents:
            self.notes.append("Each file was read as one text.")
        if sum(bool(_MAIL_HEADER.match(text)) for text in self.texts) > len(self.texts) / 2:
            self.notes.append("Most texts start with mail headers, which may give the labels away.")
        used = {*places, *(place.labels for place in places.values())}
        if left_out := sorted(str(name) for name in files if name not in used):
            self.skipped["other file"] += len(left_out)
            self.notes.append(f"These files were left out: {', '.join(left_out):.500}.")

    def add_document(self, file: File, place: folders.Place) -> None:
        try:
            self.texts.append(as_text("".join(file.lines())))
            self.labels.append(as_text(place.label))
            self.sides.append(place.is_test)
        except NotTextError:
            self.skipped["not a text file"] += 1

    def add_table(self, file: File, place: folders.Place, beside: File | None = None) -> None:
        choices = self.choices
        table = _line_for_line(file, beside) if beside else read_table(file, choices)
        columns = Columns(table, None)
        labels = columns.named(choices.label, "label") if choices.label else None
        texts = columns.named(choices.text, "text") if choices.text else columns.text(labels)
        if choices.wants_labels and not choices.label:
            labels = columns.label(texts)
        if texts == labels:
            raise ReadError(f"text= and label= both name {table.header[texts]!r}. Change one.")
        rows, header = list(table.records()), table.header
        self.texts += [as_text(row.get(texts)) for row in rows]
        self.labels += _labels(rows, labels, place.label)
        if SPLIT in header:
            self.sides += [side(row.get(header.index(SPLIT), "")) for row in rows]
        else:
            self.sides += [place.is_test] * len(rows)
        self.taken[file.name] = header[texts], None if labels is None else header[labels]
        self.skipped += table.skipped
        self.notes += table.doubts + table.notes
        if columns.is_spill(texts + 1):
            count = len(columns.cells(texts + 1))
            self.notes.append(f"{count:,} text(s) may go on in the next column, which is not read.")

    def result(self, missing: str | int | None) -> Texts:
        if len({(folded(text), folded(label or "")) for text, label in self.taken.values()}) > 1:
            found = "; ".join(f"{name} has {pair}" for name, pair in self.taken.items())
            raise ReadError(f"Its tables differ in columns: {found:.500}. Give one file's path.")
        text, label = next(iter(self.taken.values()), (None, None))
        limits.check_record(max(map(len, self.texts), default=0))
        kept = [i for i, found in enumerate(self.texts) if found]
        self.skipped["no text"] = len(self.texts) - len(kept)
        if not kept:
            why = f" (skipped: {dict(+self.skipped)})" if +self.skipped else ""
            cure = f"Is {text!r} the right column?" if text else "Save them as CSV or plain text."
            raise ReadError(f"It holds no texts{why}. {cure}")

        distinct = {self.labels[i] for i in kept} if self.choices.wants_labels else set()
        classes = distinct - {""} - meaning_none(distinct, missing)
        if self.choices.label and not classes:
            raise ReadError(f"Its column {label!r} has no labels. Choose another with label=.")
        unlabelled = [self.texts[i] for i in kept if classes and self.labels[i] not in classes]
        self.skipped["no label"] = len(unlabelled)
        kept = [i for i in kept if self.labels[i] in classes] if classes else kept

        notes = [*dict.fromkeys(self.notes), _on_columns(text, label, bool(classes))]
        if len(self.taken) > 1:
            notes.append(f"These files were joined: {', '.join(self.taken):.500}.")
        is_test = labels = None
        if {self.sides[i] for i in kept} == {False, True}:
            kept.sort(key=lambda i: bool(self.sides[i]))
            is_test = np.array([self.sides[i] for i in kept])
            notes.append(f"By their parts' names, the last {is_test.sum():,} texts are a test set.")
        if classes:
            unified, mergers = unified_labels([self.labels[i] for i in kept])
            labels = np.array(unified)
            notes += mergers[:10]
        if labels is not None and is_test is not None:
            if unknown := len(np.setdiff1d(labels[is_test], labels[~is_test])):
                notes.append(f"{unknown:,} test label(s) never occur in training.")
        guesses = [f"In {n:,} file(s): {guess}" for guess, n in Counter(self.guesses).items()]
        notes += guesses
        texts, skipped = [self.texts[i] for i in kept], dict(+self.skipped)
        return Texts(texts, labels, is_test, text, label, skipped, notes, guesses, unlabelled)


def _labels(rows: list[Row], column: int | None, otherwise: str) -> list[str]:
    if column is None:
        return [as_text(otherwise)] * len(rows)
    values = [row.get(column) for row in rows]
    for value in values:
        if isinstance(value, list) and len(value) > 1 and as_text(value):
            raise ReadError(
                f"One text has several labels ({value!r:.80}). Keep one, or pass label=False."
            )
    return list(map(as_text, values))


def _on_columns(text: str | None, label: str | None, has_labels: bool) -> str:
    if text and label:
        return f"The texts come from the column {text!r}, and the labels from {label!r}."
    on_labels = "The labels come from the paths." if has_labels else "No labels were taken."
    return f"The texts come from the column {text!r}. {on_labels}" if text else on_labels


def _line_for_line(texts: File, labels: File) -> Table:
    rows = (dict(enumerate(pair)) for pair in zip_longest(texts.lines(), labels.lines()))
    return Table(["text", "label"], rows, [f"{labels.name} labels the lines of {texts.name}."])
