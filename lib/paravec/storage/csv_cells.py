"""Keep a cell such as `=1+1` as text when a spreadsheet opens a CSV file."""

import re

ADDED_APOSTROPHE = re.compile(r"^'(?=\s*[-=+@])")  # removing it undoes `csv_literal`
_DIGITS = r"(\d+([.,]\d+|['’ \xa0\u202f]\d{3})*[.,]?|[.,]\d+)"  # in any country's spelling
_NUMBER = re.compile(
    rf"[+-]?[$€£¥]?{_DIGITS}([eE][+-]?\d+)?([ \xa0]?[%$€£¥])?( ± [\d.]+| \[[-+\d., ]+\])?|-"
)


def csv_literal(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers stay."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(str(cell).strip()) else cell
