"""`paravec predict`: a user's table, copied with a predicted label for each row."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path

from tqdm import tqdm

from paravec.classifier.advice_as_flags import flagged, in_flags
from paravec.classifier.table_writers import WRITERS, Labelled
from paravec.classifier.text_classifier import TextClassifier
from paravec.data.default_tokenizer import tokenize
from paravec.data.readers.archives import blaming
from paravec.data.readers.columns import Columns
from paravec.data.readers.formats import read_table
from paravec.data.readers.streams import streamed_file
from paravec.data.readers.tables import UNNAMED, Filler, Row, as_text
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.usual_names import TEXT, is_called, words_of
from paravec.model_loading import load
from paravec.storage.errors import existing
from paravec.storage.files import atomic_path

BATCH_CHARACTERS = 1 << 22


def label_file(
    model: Path,
    path: Path,
    out: Path,
    text: str,
    encoding: str,
    layout: dict[str, str],
    say: Callable[[str], object],
) -> None:
    """Write every row of a table, with its predicted label and that label's probability."""
    if not (write := WRITERS.get(out.suffix.lower())):
        raise ValueError(f"End --out with one of {', '.join(WRITERS)}, unlike {out.name}.")
    classifier = load(existing(model))
    if not isinstance(classifier, TextClassifier):
        raise ValueError(f"{model} holds vectors, not a classifier. Make one with `paravec train`.")
    path, trained_on = existing(path), classifier.text_column_ or ""
    with in_flags(), blaming(f"Cannot read {path.name}. "):
        choices = Choices(text, False, **layout)
        choices.expected = trained_on
        file = streamed_file(path, encoding)
        # A first pass finds any fault before the slow work, and columns that only late rows have.
        table = read_table(file, choices)
        columns = Columns(table, file.sample)
        position = columns.text(text) if text else _find(columns, trained_on)
        total = sum(1 for _ in table.rows)
    for note in [*table.notes, *table.doubts, *file.guesses]:
        say(flagged(note))
    if titles := table.skipped["above the header"]:
        say(f"Left out {titles:,} row(s) above the header.")

    tally: Counter[str] = Counter()
    added = [_unused(name, table.header) for name in ("predicted", "probability")]
    rows = read_table(file, choices, with_embeddings=True).rows
    with atomic_path(out) as scratch, tqdm(rows, "Labelling", total, unit=" rows") as progress:
        answers = _answers(classifier, progress, position, tally)
        write(Labelled(file, table.header, added, total, answers), scratch)
    say(f"Wrote {total:,} rows to {out}, labelled by their column {table.header[position]!r}.")
    if tally["empty"]:
        say(f"{tally['empty']:,} of them have no text, and so no label.")
    if tally["unknown"]:
        say(
            f"{tally['unknown']:,} of them have no word that the classifier uses, so they get what "
            "it expects of any text."
        )


def _answers(
    classifier: TextClassifier, rows: Iterable[Row], position: int, tally: Counter[str]
) -> Iterator[tuple[Row, str | None, float | None]]:
    blind = classifier.predict_proba([""])  # the answer when no word counts
    for batch in _batches(rows):
        texts = ["" if isinstance(row, Filler) else as_text(row.get(position)) for row in batch]
        chances = classifier.predict_proba(texts)
        labels = classifier.classes_[chances.argmax(axis=1)].tolist()
        tally["empty"] += texts.count("")
        tally["unknown"] += (chances == blind).all(axis=1).sum() - texts.count("")
        highest = chances.max(axis=1).round(4).tolist()
        for row, text, label, chance in zip(batch, texts, labels, highest, strict=True):
            yield (row, label, chance) if text else (row, None, None)


def _find(columns: Columns, trained_on: str) -> int:
    """The column that has the training texts' heading, or else one that plainly holds texts."""
    if not trained_on or UNNAMED.fullmatch(trained_on):
        return columns.text()
    if words_of(trained_on) not in map(words_of, columns.header):
        if len(usual := [i for i, name in enumerate(columns.header) if is_called(name, TEXT)]) == 1:
            return usual[0]
        if all(map(UNNAMED.fullmatch, columns.header)):
            cells = columns.cells(position := columns.text())[:100]
            words = sum(len(tokenize(cell)) for cell in cells)
            if words > 2 * len(cells):  # or they may be ids
                return position
    return columns.text(trained_on)


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += 100 + sum(len(value) for value in row.values() if isinstance(value, (str, list)))
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _unused(name: str, header: list[str]) -> str:
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(name for name in names if name not in header)
