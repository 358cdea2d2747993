"""What the steps hand on: a table, and the values in it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

UNNAMED = re.compile(r"column \d+")  # what a column without a heading is called
SPLIT = "(split)"  # heads the column that names the part of a file which a row came from

Row = dict[int, Any]  # values by position, as the file has them; an empty one may be absent
Lines = Iterator[tuple[int, list[Any]]]  # each row's line number, and its values


class Number(str):
    """A number from a file with types, in the digits that it was written in."""


class Filler(Row):
    """A row that is no record, such as an empty one."""

    def __init__(self, reason: str, values: list[Any]) -> None:
        super().__init__(enumerate(values))
        self.reason = reason


@dataclass
class Table:
    """Every row under the header, parsed when it is asked for. The other fields grow meanwhile."""

    header: list[str]
    rows: Iterator[Row] = iter(())
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes that something may be missing
    skipped: Counter[str] = field(default_factory=Counter)

    def records(self) -> Iterator[Row]:
        for row in self.rows:
            if type(row) is Filler:
                self.skipped[row.reason] += 1
            else:
                yield row


def as_text(value: Any) -> str:
    """The words in a value. Half an emoji, as a cut tweet leaves, could be written to no file."""
    if isinstance(value, str):
        if not value.isascii():
            value = value.replace("\xa0", " ").encode("utf-16", "surrogatepass")
            value = value.decode("utf-16", "replace")
        if "\r" in value:
            value = value.replace("\r\n", "\n").replace("\r", "\n")
        return value.replace("\0", "").strip()
    if isinstance(value, bytes):
        return as_text(value.decode("utf-8", "replace"))
    if isinstance(value, list):
        return " ".join(map(as_text, value)).strip()
    return "" if value is None or isinstance(value, dict) or value != value else str(value)
