"""A user's file, folder or archive to texts and labels."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

import numpy as np

from paravec.data.readers import archives, folders, limits
from paravec.data.readers.archives import blaming
from paravec.data.readers.choices import Choices
from paravec.data.readers.columns import Columns
from paravec.data.readers.formats import read_table
from paravec.data.readers.headings import folded, side
from paravec.data.readers.labels import meaning_none, unified_labels
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.tables import SPLIT, Table, as_text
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


class _Row(NamedTuple):
    text: str
    label: str
    is_test: bool | None


@dataclass
class _Reading:
    """Gathers rows from one file or many."""

    choices: Choices
    encoding: str | None
    rows: list[_Row] = field(default_factory=list)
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
        if sum(bool(_MAIL_HEADER.match(row.text)) for row in self.rows) > len(self.rows) / 2:
            self.notes.append("Most texts start with mail headers, which may give the labels away.")
        used = {*places, *(place.labels for place in places.values())}
        if left_out := sorted(str(name) for name in files if name not in used):
            self.skipped["other file"] += len(left_out)
            self.notes.append(f"These files were left out: {', '.join(left_out):.500}.")

    def add_document(self, file: File, place: folders.Place) -> None:
        try:
            text = as_text("".join(file.lines()))
            self.rows.append(_Row(text, as_text(place.label), place.is_test))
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
        split = table.header.index(SPLIT) if SPLIT in table.header else None
        for row in table.records():
            label = place.label if labels is None else row.get(labels)
            if isinstance(label, list) and len(label) > 1 and as_text(label):
                raise ReadError(
                    f"One text has several labels ({label!r:.80}). Keep one, or pass label=False."
                )
            is_test = place.is_test if split is None else side(row.get(split, ""))
            self.rows.append(_Row(as_text(row.get(texts)), as_text(label), is_test))
        self.taken[file.name] = (
            table.header[texts],
            None if labels is None else table.header[labels],
        )
        self.skipped += table.skipped
        self.notes += table.doubts + table.notes
        if columns.is_spill(texts + 1):
            count = len(columns.cells[texts + 1])
            self.notes.append(f"{count:,} text(s) may go on in the next column, which is not read.")

    def result(self, missing: str | int | None) -> Texts:
        if len({(folded(text), folded(label or "")) for text, label in self.taken.values()}) > 1:
            found = "; ".join(f"{name} has {pair}" for name, pair in self.taken.items())
            raise ReadError(f"Its tables differ in columns: {found:.500}. Give one file's path.")
        text, label = next(iter(self.taken.values()), (None, None))
        rows = [row for row in self.rows if row.text]
        self.skipped["no text"] += len(self.rows) - len(rows)
        limits.check_record(max((len(row.text) for row in rows), default=0))
        distinct = {row.label for row in rows} if self.choices.wants_labels else set()
        no_labels = {""} | meaning_none(distinct, missing)
        labelled = bool(distinct - no_labels)
        if self.choices.label and rows and not labelled:
            raise ReadError(f"Its column {label!r} has no labels. Choose another with label=.")
        unlabelled = [row.text for row in rows if labelled and row.label in no_labels]
        if unlabelled:
            self.skipped["no label"] = len(unlabelled)
            rows = [row for row in rows if row.label not in no_labels]
        skipped = dict(+self.skipped)
        if not rows:
            why = f" (skipped: {skipped})" if skipped else ""
            cure = f"Is {text!r} the right column?" if text else "Save them as CSV or plain text."
            raise ReadError(f"It holds no texts{why}. {cure}")
        notes = list(dict.fromkeys(self.notes))
        if text and label:
            notes.append(f"The texts come from the column {text!r}, and the labels from {label!r}.")
        else:
            notes += [f"The texts come from the column {text!r}."] if text else []
            notes.append("The labels come from the paths." if labelled else "No labels were taken.")
        if len(self.taken) > 1:
            notes.append(f"These files were joined: {', '.join(self.taken):.500}.")
        guesses = [f"In {n:,} file(s): {guess}" for guess, n in Counter(self.guesses).items()]
        is_test = labels = None
        if {row.is_test for row in rows} == {False, True}:
            rows.sort(key=lambda row: bool(row.is_test))
            is_test = np.array([row.is_test for row in rows])
            notes.append(f"By their parts' names, the last {is_test.sum():,} texts are a test set.")
        if labelled:
            unified, mergers = unified_labels([row.label for row in rows])
            labels = np.array(unified)
            notes += mergers[:10]
        if labels is not None and is_test is not None:
            notes += _on_unlearnable(labels, is_test)
        texts = [row.text for row in rows]
        notes += guesses
        return Texts(texts, labels, is_test, text, label, skipped, notes, guesses, unlabelled)


def _line_for_line(texts: File, labels: File) -> Table:
    rows = (dict(enumerate(pair)) for pair in zip_longest(texts.lines(), labels.lines()))
    return Table(["text", "label"], rows, [f"{labels.name} labels the lines of {texts.name}."])


def _on_unlearnable(labels: np.ndarray, is_test: np.ndarray) -> list[str]:
    unknown = np.setdiff1d(labels[is_test], labels[~is_test]).tolist()
    return [f"{len(unknown):,} test label(s) never occur in training."] if unknown else []
