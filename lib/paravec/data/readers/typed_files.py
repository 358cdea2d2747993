"""Parquet files and Excel workbooks to rows. Their values keep their types."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from paravec.data.readers import limits
from paravec.data.readers.choices import Choices
from paravec.data.readers.headings import holds, is_heading
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.tables import Grid, Number, Row, Table, as_text
from paravec.data.readers.text_files import File


def read_parquet(file: File, with_embeddings: bool) -> Table:
    import pyarrow as pa

    def values(column: Any) -> list[Any]:
        kind = column.type
        is_embedding = pa.types.is_floating(getattr(kind, "value_type", pa.null()))
        if is_embedding and pa.types.is_nested(kind) and not with_embeddings:
            return [None] * len(column)
        if pa.types.is_temporal(kind):  # Python's dates have a narrower range
            column = column.cast(pa.string())
        if pa.types.is_float32(kind):  # 0.1, not 0.10000000149
            column = column.cast(pa.string()).cast(pa.float64())
        return column.to_pylist()

    def rows() -> Iterator[Row]:
        try:
            for part in parquet_parts(file):
                while any(map(pa.types.is_struct, part.schema.types)):
                    part = part.flatten()
                header[:] = part.column_names
                for row in zip(*map(values, part.columns), strict=True):
                    yield dict(enumerate(row))
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise ReadError(f"It is not a whole Parquet file ({error}). Copy it again.") from error

    header: list[str] = []
    return Table(header, rows())


def parquet_parts(file: File) -> Iterator[Any]:
    """A Parquet file as Arrow tables of a few rows each."""
    import pyarrow as pa
    from pyarrow import parquet

    with file.open() as stream:
        size, packed = 0, stream.seek(0, io.SEEK_END)
        source = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        for batch in source.iter_batches(256, use_threads=False):
            size += 0 if file.sample else batch.nbytes + 8 * batch.num_rows
            limits.check_unpacked(size, packed)
            yield pa.table(batch)


def read_workbook(file: File, choices: Choices) -> Grid:
    """The first visible sheet with a heading for the texts, or else the one with most rows."""
    content = file.read()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()), len(content))
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        has_formulas = any(b"</f>" in part for part in parts)
    sheets = _sheets(content, computed=True)
    # A text that starts with "=" or "-" is stored as a formula, with no value or an error.
    for title, written in _sheets(content, computed=False).items() if has_formulas else ():
        for row, sources in zip(sheets[title], written, strict=True):
            row[:] = [s if v in (None, "#NAME?") else v for v, s in zip(row, sources, strict=True)]
    for row in (row for rows in sheets.values() for row in rows):
        while row and row[-1] is None:  # such cells have only a style
            row.pop()
    sizes = {title: size for title, rows in sheets.items() if (size := sum(map(bool, rows)))}
    if not sizes:
        raise EmptyError("It is empty.")

    def rank(title: str) -> tuple[bool, int, int]:
        rows = [list(map(as_text, row)) for row in sheets[title][:30]]
        usual = max(sum(is_heading(cell, choices.expected) for cell in row) for row in rows)
        return (
            any(holds(row, choices.named) for row in rows),
            min(usual, 2),
            usual > 0 or sizes[title],
        )

    title = max(sizes, key=rank)
    grid = Grid(enumerate(sheets[title], 1))
    if others := [repr(other) for other in sizes if other != title]:
        grid.doubts.append(f"Only the sheet {title!r} was read, not {', '.join(others)}.")
    return grid


def _sheets(content: bytes, computed: bool) -> dict[str, list[list[Any]]]:
    """pandas' read_excel would turn cells such as `#N/A` into NaN, and show hidden sheets."""
    import openpyxl
    from openpyxl.utils.escape import unescape

    sheets: dict[str, list[list[Any]]] = {}
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # some programs record a wrong size
                rows = sheets[sheet.title] = []
                for row in sheet.iter_rows():
                    rows.append(
                        [unescape(c.value) if type(c.value) is str else _shown(c) for c in row]
                    )
                    limits.check_cells(len(rows) * max(len(row), 100))
    except ReadError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML parsers raise
        raise ReadError(f"It is not an xlsx workbook ({error}). Save it as CSV.") from error
    return sheets


def _shown(cell: Any) -> Any:
    """A cell's value, with the zeros that its format adds: Excel stores `00501` as 501."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format:
        return value.date()
    if type(value) not in (int, float) or not cell.has_style:
        return value
    form = cell.number_format.replace("\\", "")
    if re.fullmatch(r"0+(\.0+)?", form):
        shown = f"{value:0{len(form) + (value < 0)}.{len(form.partition('.')[2])}f}"
        return Number(shown) if float(shown) == value else value
    if re.fullmatch("0+([ -]0+)+", form) and len(digits := str(value)) <= form.count("0"):
        padded = digits.zfill(form.count("0"))
        return form.replace("0", "{}").format(*padded) if digits.isdecimal() else value
    return value
