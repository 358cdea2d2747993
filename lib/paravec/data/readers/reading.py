"""A user's file, folder or archive to texts and labels."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Literal

import numpy as np

from paravec.data.readers import archives, folders
from paravec.data.readers.columns import Columns
from paravec.data.readers.formats import read_table
from paravec.data.readers.labels import as_label, meaning_none, unified_labels
from paravec.data.readers.limits import EmptyError, ReadError, check_record
from paravec.data.readers.tables import SPLIT, Table, as_text
from paravec.data.readers.text_files import File, NotTextError
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.usual_names import folded, side
from paravec.storage.errors import existing
from paravec.storage.files import PathLike
from paravec.storage.run_inputs import note_file

_MAIL_HEADER = re.compile(r"([A-Z][\w-]+: .*\n){2}")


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
    text: str | int | None = None,
    label: str | int | Literal[False] | None = None,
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
    choices = Choices(text, label, header, separator, quote)
    with archives.blaming(f"Cannot read {found.resolve().name}. "):
        reading = _Reading(archives.contents(found), choices, encoding)
        if archives.is_collection(found):
            reading.add_folder()
        else:
            reading.add_table(PurePosixPath(found.name), folders.Place())
        return reading.result(missing)


@dataclass
class _Reading:
    """Gathers rows from one file or many."""

    files: dict[PurePosixPath, bytes]
    choices: Choices
    encoding: str | None
    rows: list[tuple[str, str, bool | None]] = field(default_factory=list)  # text, label, is_test
    taken: dict[str, tuple[str, str | None]] = field(default_factory=dict)  # columns, by file
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)

    def file(self, name: PurePosixPath) -> File:
        content = self.files[name]
        return File(str(name), lambda: io.BytesIO(content), self.encoding, guesses=self.guesses)

    def add_folder(self) -> None:
        places, are_documents = folders.layout(self.files)
        if are_documents and (self.choices.text or self.choices.label):
            raise ReadError("It holds a file for each text, so leave out text= and label=.")
        add = self.add_document if are_documents else self.add_table
        for name, place in places.items():
            try:
                with archives.blaming(f"In {name}: "):
                    add(name, place)
            except EmptyError:
                self.skipped["empty file"] += 1
        if sum(bool(_MAIL_HEADER.match(row[0])) for row in self.rows) > len(self.rows) / 2:
            self.notes.append("Most texts start with mail headers, which may give the labels away.")
        unused = self.files.keys() - places.keys() - {place.labels for place in places.values()}
        if left_out := sorted(map(str, unused)):
            self.skipped["other file"] += len(left_out)
            self.notes.append(f"These files were left out: {', '.join(left_out):.500}.")

    def add_document(self, name: PurePosixPath, place: folders.Place) -> None:
        try:
            text = as_text("".join(self.file(name).lines()))
            self.rows.append((text, as_text(place.label), place.is_test))
            self.notes.append("Each file was read as one text.")
        except NotTextError:
            self.skipped["not a text file"] += 1

    def add_table(self, name: PurePosixPath, place: folders.Place) -> None:
        choices = self.choices
        if place.labels:
            pairs = zip_longest(self.file(name).lines(), self.file(place.labels).lines())
            note = f"{place.labels} labels the lines of {name}."
            table = Table(["text", "label"], (dict(enumerate(pair)) for pair in pairs), [note])
        else:
            table = read_table(self.file(name), choices)
        columns, header = Columns(table, None), table.header
        labels = columns.named(choices.label, "label") if choices.label else None
        texts = columns.text(choices.text, labels)
        if choices.wants_labels and not choices.label:
            labels = columns.label(texts)
        if texts == labels:
            raise ReadError(f"text= and label= both name {header[texts]!r}. Change one.")
        split = header.index(SPLIT) if SPLIT in header else None
        for row in table.records():
            label = as_label(place.label if labels is None else row.get(labels))
            is_test = place.is_test if split is None else side(row.get(split, ""))
            self.rows.append((as_text(row.get(texts)), label, is_test))
        self.taken[str(name)] = header[texts], None if labels is None else header[labels]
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
        rows = [row for row in self.rows if row[0]]
        self.skipped["no text"] = len(self.rows) - len(rows)
        if not rows:
            cure = f"Is {text!r} the right column?" if text else "Save them as CSV or plain text."
            raise ReadError(f"It holds no texts (skipped: {dict(+self.skipped)}). {cure}")
        check_record(max(len(row[0]) for row in rows))

        distinct = {row[1] for row in rows if self.choices.wants_labels}
        classes = distinct - {""} - meaning_none(distinct, missing)
        if self.choices.label and not classes:
            raise ReadError(f"Its column {label!r} has no labels. Choose another with label=.")
        unlabelled = [row[0] for row in rows if classes and row[1] not in classes]
        self.skipped["no label"] = len(unlabelled)
        rows = [row for row in rows if row[1] in classes or not classes]

        notes = [*dict.fromkeys(self.notes), _on_columns(text, label, bool(classes))]
        if len(self.taken) > 1:
            notes.append(f"These files were joined: {', '.join(self.taken):.500}.")
        is_test = labels = None
        if {row[2] for row in rows} == {False, True}:
            rows.sort(key=lambda row: bool(row[2]))
            is_test = np.array([row[2] for row in rows])
            notes.append(f"By their parts' names, the last {is_test.sum():,} texts are a test set.")
        if classes:
            unified, mergers = unified_labels([row[1] for row in rows])
            labels = np.array(unified)
            notes += mergers[:10]
            if is_test is not None and not np.isin(labels[is_test], labels[~is_test]).all():
                notes.append("Some test labels never occur in training.")
        guesses = [f"In {n:,} file(s): {guess}" for guess, n in Counter(self.guesses).items()]
        notes += guesses
        texts, skipped = [row[0] for row in rows], dict(+self.skipped)
        return Texts(texts, labels, is_test, text, label, skipped, notes, guesses, unlabelled)


def _on_columns(text: str | None, label: str | None, has_labels: bool) -> str:
    if text and label:
        return f"The texts come from the column {text!r}, and the labels from {label!r}."
    on_labels = "The labels come from the paths." if has_labels else "No labels were taken."
    return f"The texts come from the column {text!r}. {on_labels}" if text else on_labels
