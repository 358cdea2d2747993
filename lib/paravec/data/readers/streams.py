"""Files too large for memory, read a record at a time by the steps that `read_texts` takes."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from paravec.data.readers import archives
from paravec.data.readers.columns import Columns
from paravec.data.readers.formats import read_table
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.parquet_files import is_parquet
from paravec.data.readers.tables import as_text
from paravec.data.readers.text_files import File
from paravec.data.readers.users_choices import Choices
from paravec.storage.errors import existing
from paravec.storage.files import PathLike
from paravec.storage.run_inputs import note_file

SMALL_FILE = 1 << 22  # bytes; such a file is judged by all its rows
SAMPLE_ROWS = 1000  # and a larger one by these


@dataclass(frozen=True)
class TextStream:
    """Texts that are read from their file again on every pass."""

    open: Callable[[], Iterator[str]]
    size: int | None = None

    def __iter__(self) -> Iterator[str]:
        return self.open()

    def __len__(self) -> int:
        if self.size is None:
            raise TypeError("These texts are streamed. Encode them, and take len() of the Corpus.")
        return self.size


def stream_texts(
    path: PathLike,
    column: str | int | None = None,
    encoding: str | None = None,
    *,
    header: bool | int | str | None = None,
    separator: str | None = None,
    quote: str | None = None,
) -> TextStream:
    """The texts of a single file, as `read_texts` finds them, or another of its columns.

    A missing value is "", so two columns of one file, such as texts and labels, stay in step.
    A pass ends with a warning that counts such values.
    """
    found = existing(path).resolve()
    note_file(path)
    texts = partial(_column, found, encoding, Choices(column, False, header, separator, quote))
    next(texts(), None)  # a wrong file or column fails here, and not later
    return TextStream(texts)


def streamed_file(path: Path, encoding: str | None) -> File:
    if not path.is_file() or archives.is_collection(path):
        raise ReadError("It is not one ordinary file. For a folder or archive, use read_texts.")
    file = File(path.name, partial(archives.opened, path), encoding)
    start = file.read(SMALL_FILE)
    is_one_value = archives.suffix(path.name) == ".json" and b"\n" not in start
    is_small = len(start) < SMALL_FILE and not is_parquet(file)  # which packs many rows
    file.sample = None if is_one_value or is_small else SAMPLE_ROWS
    return file


def _column(path: Path, encoding: str | None, choices: Choices) -> Iterator[str]:
    with archives.blaming(f"Cannot read {path.name}. "):
        file = streamed_file(path, encoding)
        try:
            table = read_table(file, choices)
            position = Columns(table, file.sample).text(choices.text)
        except EmptyError as error:
            warnings.warn(f"{path.name}: {error}", stacklevel=2)
            return
        except ReadError as error:
            raise ReadError(str(error).replace("text=NAME", "column=NAME")) from error
        missing = 0
        for row in table.records():
            text = as_text(row.get(position))
            missing += not text
            yield text
    del table.skipped["empty row"]
    doubts = [f"Skipped {count:,} ({why})." for why, count in (+table.skipped).items()]
    if missing:
        heading = table.header[position]
        doubts.append(f"{missing:,} record(s) have no {heading!r}, and gave an empty text.")
    if doubts := doubts + table.doubts + file.guesses:
        warnings.warn(f"{path.name}: {' '.join(doubts)}", stacklevel=2)
