"""One file to a table. Its format is known by its content first, and by its name second."""

import io
import re

from paravec.data.readers import archives
from paravec.data.readers.choices import Choices
from paravec.data.readers.delimited import read_plain
from paravec.data.readers.headers import with_header
from paravec.data.readers.json_records import JsonSyntaxError, read_json
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.tables import Grid, Table
from paravec.data.readers.text_files import File
from paravec.data.readers.typed_files import read_parquet, read_workbook

_CSV, _JSON = {".csv", ".tsv", ".tab", ".psv"}, {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = _CSV | _JSON | {".parquet", ".pq", ".xlsx", ".xlsm"}
# What a failed download or a word processor leaves, under any name.
_MARKUP = re.compile(r"\s*(<!doctype html|<\?xml|\{\\rtf|version https://git-lfs)", re.I)


def read_table(file: File, choices: Choices, *, with_embeddings: bool = False) -> Table:
    """Parquet's lists of floats are no texts or labels, and slow to read, so they are optional."""
    if is_parquet(file):
        return read_parquet(file, with_embeddings)
    rows = _read_rows(file, choices)
    return with_header(rows, choices) if isinstance(rows, Grid) else rows


def is_parquet(file: File) -> bool:
    return file.read(4) == b"PAR1"


def _read_rows(file: File, choices: Choices) -> Grid | Table:
    start, suffix = file.read(512), archives.suffix(file.name)
    if start.startswith(b"PK\3\4") and archives.is_workbook(io.BytesIO(file.read())):
        return read_workbook(file, choices)
    if archives.archive_kind(start):
        raise ReadError("It is an archive inside another, or in a folder. Unpack it first.")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReadError("It is an old or password-protected Office file. Save it as xlsx or CSV.")
    beginning = "".join(file.first_lines[:3])
    if not beginning:
        raise EmptyError("It is empty.")
    if markup := _MARKUP.match(beginning):
        raise ReadError(
            f"It starts with {markup[1]!r}, so it is no table or plain text. Save it as CSV, "
            "or download it again."
        )
    if suffix in {".html", ".htm", ".xml", ".yaml", ".yml", ".arff"}:
        raise ReadError(f"{suffix} files are not read. Save it as CSV, JSON or plain text.")
    if suffix in _JSON or re.match(r'\s*(\[\s*[\[{"]|\{\s*")', beginning):
        try:
            return read_json(file, choices, is_lines=suffix in _JSON - {".json"})
        except JsonSyntaxError:
            if suffix in _JSON or re.match(r'[\s\[]*\{\s*"', beginning):
                raise
    return read_plain(file, choices, is_csv=suffix in _CSV)
