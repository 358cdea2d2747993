"""Excel workbooks to rows. pandas would turn cells such as `#N/A` into NaN, and `00501` to 501."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from typing import Any

from paravec.data.readers import limits
from paravec.data.readers.header_row import with_header
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.tables import Number, Table, as_text
from paravec.data.readers.text_files import File
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.usual_names import holds, is_heading


def read_workbook(file: File, choices: Choices) -> Table:
    """The first visible sheet with a heading for the texts, or else the one with most rows."""
    content = file.read()
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_unpacked(sum(part.file_size for part in archive.infolist()), len(content))
    sheets = _sheets(content, computed=True)
    # A text that starts with "=" or "-" is stored as a formula, with no value or an error.
    if any(b"</f>" in archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        for title, written in _sheets(content, computed=False).items():
            for row, typed in zip(sheets[title], written, strict=True):
                pairs = zip(row, typed, strict=True)
                row[:] = [text if value in (None, "#NAME?") else value for value, text in pairs]
    sizes = {title: size for title, rows in sheets.items() if (size := sum(map(any, rows)))}
    if not sizes:
        raise EmptyError("It is empty.")

    def rank(title: str) -> tuple[bool, int, int]:
        rows = [list(map(as_text, row)) for row in sheets[title][:30]]
        is_named = any(holds(row, choices.named) for row in rows)
        usual = max(sum(is_heading(cell, choices.expected) for cell in row) for row in rows)
        return is_named, min(usual, 2), 0 if usual else sizes[title]

    title = max(sizes, key=rank)
    table = with_header(enumerate(map(_trimmed, sheets[title]), 1), choices)
    if others := [repr(other) for other in sizes if other != title]:
        table.doubts.append(f"Only the sheet {title!r} was read, not {', '.join(others)}.")
    return table


def _sheets(content: bytes, computed: bool) -> dict[str, list[list[Any]]]:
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
                    cells = [unescape(c.value) if type(c.value) is str else _shown(c) for c in row]
                    rows.append(cells)
                    limits.check_cells(len(rows) * max(len(row), 100))
    except ReadError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML parsers raise
        raise ReadError(f"It is not an xlsx workbook ({error}). Save it as CSV.") from error
    return sheets


def _trimmed(row: list[Any]) -> list[Any]:
    while row and row[-1] is None:  # such cells have only a style
        row.pop()
    return row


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
    digits = str(value).zfill(form.count("0"))
    if re.fullmatch("0+([ -]0+)+", form) and digits.isdecimal() and len(digits) == form.count("0"):
        return form.replace("0", "{}").format(*digits)
    return value
