"""One file to a table. Its format is known by its content first, and by its name second."""

import re

from paravec.data.readers.archives import archive_kind, suffix
from paravec.data.readers.delimited import read_plain
from paravec.data.readers.json_records import read_json
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.parquet_files import is_parquet, read_parquet
from paravec.data.readers.tables import Table
from paravec.data.readers.text_files import File
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.workbooks import read_workbook

_CSV, _JSON = {".csv", ".tsv", ".tab", ".psv"}, {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = _CSV | _JSON | {".parquet", ".pq", ".xlsx", ".xlsm"}
# What a failed download or a word processor leaves, under any name.
_MARKUP = re.compile(r"\s*(<!doctype html|<\?xml|\{\\rtf|version https://git-lfs)", re.I)
_JSON_START = re.compile(r'\s*[\[{][\s\[{]*(\d+,\s*)?"')


def read_table(file: File, choices: Choices, *, with_embeddings: bool = False) -> Table:
    """Parquet's lists of floats are no texts or labels, and slow to read, so they are optional."""
    if is_parquet(file):
        return read_parquet(file, with_embeddings)
    with file.open() as stream:
        kind = archive_kind(stream)
    if kind == "workbook":
        return read_workbook(file, choices)
    if kind:
        raise ReadError("It is an archive inside another, or in a folder. Unpack it first.")
    if file.read(4) == b"\xd0\xcf\x11\xe0":
        raise ReadError("It is an old or password-protected Office file. Save it as xlsx or CSV.")
    start, ending = "".join(file.first_lines[:3]), suffix(file.name)
    if not start:
        raise EmptyError("It is empty.")
    if _MARKUP.match(start) or ending in {".html", ".htm", ".xml", ".yaml", ".yml", ".arff"}:
        raise ReadError(f"It is no table ({start[:30]!r}). Save it as CSV, or download it again.")
    if ending in _JSON or choices.separator is None and _JSON_START.match(start):
        return read_json(file, choices, is_lines=ending in _JSON - {".json"})
    return read_plain(file, choices, is_csv=ending in _CSV)
