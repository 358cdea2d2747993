"""A labelled table as CSV, xlsx, Parquet or JSON Lines, with every value as it was read."""

import csv
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from paravec.data.readers.parquet_files import is_parquet, parquet_parts
from paravec.data.readers.tables import Number, Row
from paravec.data.readers.text_files import File
from paravec.storage.csv_cells import csv_literal

SHEET_ROWS, CELL_CHARACTERS = 1_048_576, 32_767  # Excel's limits
_PARQUET_GROUP = 10_000  # rows
_JSON_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?")


@dataclass
class Labelled:
    source: File
    header: list[str]
    added: list[str]  # the headings of the label and its probability
    size: int
    answers: Iterator[tuple[Row, Any, float | None]]

    def rows(self) -> Iterator[list[Any]]:
        for row, label, chance in self.answers:
            yield [*map(row.get, range(len(self.header))), label, chance]

    def distinct_names(self) -> list[str]:
        """For the formats in which a repeated heading would hide a column."""
        names = self.header + self.added
        counts = Counter(names)
        return [f"{name} ({i})" if counts[name] > 1 else name for i, name in enumerate(names, 1)]


def write_csv(table: Labelled, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(csv_literal, table.header + table.added))
        for *values, chance in table.rows():
            probability = "" if chance is None else f"{chance:.4f}"
            writer.writerow([*map(csv_literal, map(_spelt, values)), probability])


def write_json_lines(table: Labelled, path: Path) -> None:
    names = table.distinct_names()
    # An escape is also how JSON writes half an emoji.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row in table.rows():
            print(_as_json(dict(zip(names, row, strict=True))), file=file)


def write_parquet(table: Labelled, path: Path) -> None:
    parts = _typed_parts(table) if is_parquet(table.source) else _text_parts(table)
    group = [next(parts)]
    with parquet.ParquetWriter(path, group[0].schema) as writer:
        for part in parts:
            if sum(map(len, group)) >= _PARQUET_GROUP:
                writer.write_table(pa.concat_tables(group))
                group = []
            group.append(part)
        writer.write_table(pa.concat_tables(group))


def _typed_parts(table: Labelled) -> Iterator[pa.Table]:
    """A Parquet file's own columns, which so keep their types."""
    for part in parquet_parts(table.source):
        yield _with_answers(part, table.added, list(islice(table.rows(), len(part))))


def _text_parts(table: Labelled) -> Iterator[pa.Table]:
    names = table.distinct_names()[:-2]
    while rows := list(islice(table.rows(), 1000)):
        columns = [
            pa.array([_utf8(row[i]) for row in rows], pa.string()) for i in range(len(names))
        ]
        yield _with_answers(pa.table(columns, names), table.added, rows)


def _with_answers(part: pa.Table, names: list[str], rows: list[list[Any]]) -> pa.Table:
    part = part.append_column(names[0], pa.array([_utf8(row[-2]) for row in rows], pa.string()))
    return part.append_column(names[1], pa.array([row[-1] for row in rows], pa.float64()))


def write_workbook(table: Labelled, path: Path) -> None:
    import openpyxl

    if table.size >= SHEET_ROWS:
        raise ValueError(f"A sheet cannot hold {table.size:,} rows. End --out with .csv instead.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    try:
        sheet.append([_cell(sheet, name) for name in table.header + table.added])
        for row in table.rows():
            sheet.append([_cell(sheet, value) for value in row])
    finally:
        book.save(path)  # which also deletes openpyxl's temporary copy of the rows


def _cell(sheet: Any, value: Any) -> Any:
    """A value that Excel shows unchanged, or else a cell of text, which is never a formula."""
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Number) and re.fullmatch(r"-?[1-9]\d{0,14}|0", value):
        return int(value)
    if isinstance(value, Number) and str(float(value)) == value:
        value = float(value)
    if isinstance(value, int | float) and math.isfinite(value) and float(f"{value:.15g}") == value:
        return value
    if value in (None, "") or isinstance(value, date | time | timedelta):
        return value or None
    # XML has no control characters, so Excel escapes them, and whatever looks like an escape.
    risky = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    text = re.sub(risky, lambda found: f"_x{ord(found[0]):04X}_", (_utf8(value) or b"").decode())
    if len(text) > CELL_CHARACTERS:
        raise ValueError(
            f"A sheet's cell cannot hold {text[:30]!r}... End --out with .csv instead."
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"
    return cell


def _spelt(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple, dict)):
        return _as_json(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    return "" if value is None else str(value)


def _utf8(value: Any) -> bytes | None:
    return None if value is None else _spelt(value).encode(errors="replace")


def _as_json(value: Any) -> str:
    """Unlike `json.dumps`, this keeps a number's digits: 1.10 does not become 1.1."""
    if isinstance(value, dict):
        pairs = (f"{_as_json(str(key))}: {_as_json(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, Number) and _JSON_NUMBER.fullmatch(value):
        return value
    is_plain = value is None or isinstance(value, (int, float)) and math.isfinite(value)
    return json.dumps(value if is_plain else _spelt(value), ensure_ascii=False)


WRITERS: dict[str, Callable[[Labelled, Path], None]] = {
    ".csv": write_csv,
    ".xlsx": write_workbook,
    ".parquet": write_parquet,
    ".jsonl": write_json_lines,
}
