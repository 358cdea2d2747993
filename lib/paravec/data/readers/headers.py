"""A grid to a table: which row is the header, and which rows under it are records."""

import re
from collections.abc import Iterator
from itertools import chain
from statistics import median, median_high, median_low
from typing import Any

from paravec.data.readers.choices import Choices
from paravec.data.readers.headings import holds, is_heading
from paravec.data.readers.labels import is_missing, is_number
from paravec.data.readers.limits import EmptyError, ReadError, question
from paravec.data.readers.tables import Filler, Grid, Lines, Row, Table, as_text

_FASTTEXT = "__label__"
_LABEL_VALUE = re.compile("pos|neg|positive|negative|neutral|spam|ham|true|false|__label__.+", re.I)
_TOTAL = re.compile("(total|grand total|sum|summe|gesamt|toplam|итого|合计)s?:?", re.I)
_MOST_TITLES = 30

Cells = list[str]


def with_header(grid: Grid, choices: Choices) -> Table:
    ahead, first = [], {}  # the rows looked at; and those that hold anything, by line
    for line, values in grid.lines:
        ahead.append((line, values))
        if any(cells := list(map(as_text, values))):
            first[line] = cells
        if len(first) == 1000:
            break
    if not first:
        raise EmptyError("It is empty.")
    start = _header_line(first, choices)
    header = first.get(start, [])
    body = [row for line, row in first.items() if line > start and row != header]
    if not body:
        raise EmptyError(f"It has a header ({', '.join(header):.200}) but no rows.")

    if not header:
        typical = sorted(body, key=len)[len(body) // 2]
        names = ["label" if cell.startswith(_FASTTEXT) else "" for cell in typical]
    elif all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for row in body):
        names = ["", *header]  # R writes row numbers with no heading
    else:
        names = header
    table = Table([name or f"column {i}" for i, name in enumerate(names, 1)], doubts=grid.doubts)
    table.skipped["above the header"] = sum(line < start for line in first)
    if not header:
        table.notes.append("It has no header, so the columns are named by position.")
    above = start or min(first) - 1
    lines: Lines = chain((pair for pair in ahead if pair[0] > above), grid.lines)
    if grid.is_separated:
        lines = _of_one_width(lines, body, table)
    table.rows = _marked(lines, header, body, table)
    return table


def _header_line(first: dict[int, Cells], choices: Choices) -> int:
    """The header's line, or 0 if there is none. Only narrower rows above it can be titles."""
    if choices.header is False:
        return 0
    if choices.header is not None and choices.header is not True:
        if choices.header not in first:
            raise ReadError(f"No row starts on line {choices.header}. Give header= another line.")
        return choices.header
    lines, rows = list(first), list(first.values())
    widths = [max(i for i, cell in enumerate(row, 1) if cell) for row in rows]
    usual = median_low(widths[len(widths) // 2 :])
    start = next((i for i, width in enumerate(widths[:_MOST_TITLES]) if width >= usual), 0)
    if named := [i for i in range(start + 1) if holds(rows[i], choices.named)]:
        return lines[named[-1]]

    def ask(problem: str, cure: str) -> ReadError:
        return question(problem, [f"{line}: {' | '.join(first[line])}" for line in lines[:4]], cure)

    counts = [_count_headings(i, rows, choices) for i in range(min(len(rows), _MOST_TITLES))]
    if start and counts[start - 1] > counts[start] and sum(map(bool, rows[start - 1])) > 1:
        return lines[start - 1]  # some columns have no heading
    if choices.header:
        return lines[start]
    for i in range(start + 1, len(counts)):
        is_rival = counts[i] > counts[start] and counts[i] >= min(2, widths[i])
        if holds(rows[i], choices.named) or is_rival and not _is_like_the_rest(i, rows):
            if max(widths[:i]) == 1 < widths[i]:
                return lines[i]
            raise ask(
                f"Line {lines[i]} looks like the header, but a row above it is no mere title",
                f"Give header={lines[i]} to leave out the rows above it, or else "
                f"header={lines[start]} or header=False.",
            )
    verdict = _is_header(rows[start:], counts[start])
    if verdict and not counts[start] and rows[start + 1 :] and _is_header(rows[start + 1 :], 0):
        raise ask(
            "It seems to have two headers", f"Give header={lines[start + 1]}, or another line."
        )
    if verdict:
        return lines[start]
    if verdict is False and (start == 0 or _is_header(rows, counts[0]) is False):
        return 0
    line = lines[start if verdict is None else start - 1]
    raise ask(
        f"It is not clear whether line {line} is a header",
        f"Give header={line} if it is, or else the header's line, or header=False for none.",
    )


def _count_headings(index: int, rows: list[Cells], choices: Choices) -> int:
    """A heading that comes again in its column is a label that looks like one."""
    row = rows[index]
    usual = [i for i, cell in enumerate(row) if is_heading(cell, choices.expected)]
    return sum(row[i] not in _column(i, rows[index + 1 :], row) for i in usual)


def _column(position: int, rows: list[Cells], other_than: Cells) -> Cells:
    cells = (row[position] for row in rows if position < len(row) and row != other_than)
    return list(filter(None, cells))


def _is_like_the_rest(index: int, rows: list[Cells]) -> bool:
    """Whether a row has a cell that comes again in its column, if only with other digits."""
    row = rows[index]
    forms = [{_form(cell) for cell in _column(i, rows, row)} for i in range(len(row))]
    return any(cell and _form(cell) in others for cell, others in zip(row, forms, strict=True))


def _form(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", cell[:100])


def _is_header(rows: list[Cells], headings: int) -> bool | None:
    """Whether the first row is a header, or None if the evidence is missing or at odds."""
    row = rows[0]
    has_sentence = any(len(cell) > 200 or " " in cell and cell[-1] in ".!" for cell in row)
    numbered = [str(i) for i in range(sum(map(bool, row)))]  # pandas' names for unnamed columns
    if len(numbered) > 1 and list(filter(None, row)) == numbered:
        return True
    if headings:
        return None if has_sentence and headings == 1 else True
    if len(rows) == 1:
        return False
    columns = [(cell, _column(i, rows, row)) for i, cell in enumerate(row) if cell]
    columns = [(cell, below) for cell, below in columns if below]
    is_brief = all(len(cell) < 40 and len(cell.split()) <= 3 for cell in row) and not has_sentence
    lengths = [(2 * len(cell) + 5, list(map(len, below))) for cell, below in columns if is_brief]
    tops_texts = any(median(sizes) > least for least, sizes in lengths)
    tops_classes = any(c not in below and 2 * len(set(below)) <= len(below) for c, below in columns)
    is_unlike = (
        any(_tops_numbers(cell, below) for cell, below in columns)
        or any(min(sizes) > least and len(sizes) > 1 for least, sizes in lengths)
        or (tops_texts and tops_classes)
    )
    if has_sentence or _is_like_the_rest(0, rows) or any(map(_LABEL_VALUE.fullmatch, row)):
        return None if is_unlike or tops_texts else False
    return True if is_unlike else None if is_brief or tops_classes else False


def _tops_numbers(cell: str, below: Cells) -> bool:
    """Whether a name stands over nothing but numbers, dates or ids."""
    below = [other for other in below if not is_missing(other)]
    if is_missing(cell) or is_number(cell) or not below:
        return False
    are_codes = all(re.search(r"\d", other) and len(other.split()) <= 2 for other in below)
    return all(map(is_number, below)) or (are_codes and not re.search(r"\d", cell))


def _of_one_width(lines: Lines, body: list[Cells], table: Table) -> Lines:
    width, usual = len(table.header), median_high(map(len, body))
    # Where the last column is mostly empty, a row that has slipped to the right still ends so.
    ends_empty = usual == width and sum(not row[-1] for row in body) > len(body) / 2
    short, fewest = [], min(width, usual)
    for line, row in lines:
        if len(row) > width and any(map(as_text, row[width - ends_empty :])):
            raise ReadError(
                f"Line {line} has {len(row)} cells, not {width}: {row!r:.150}. Put double quotes "
                "around a text that holds the separator, or name the file's own with separator= "
                "or quote=."
            )
        if len(row) < fewest and any(row):
            short.append(line)
        yield line, row[:width] if len(row) > width else row
    if short:
        table.doubts.append(
            f"{len(short):,} row(s) have too few cells, first on line {short[0]}. If a text "
            "holds a line break, it needs double quotes around it."
        )


def _marked(lines: Lines, header: Cells, body: list[Cells], table: Table) -> Iterator[Row]:
    """Every row but the blank lines at the end. Those that are no records are `Filler`s."""
    first_heading = next(filter(None, header), None)
    held: list[Filler] = []  # until it is known whether a record follows
    for _, row in lines:
        while len(table.header) < len(row):
            table.header.append(f"column {len(table.header) + 1}")
        name = next(filter(None, map(as_text, row)), "")
        if not name:
            held.append(Filler("empty row", row))
            continue
        if held:
            yield from (dict(each) if each.reason == "total row" else each for each in held)
            held = []
        if not header:
            yield {i: _without_prefix(value) for i, value in enumerate(row)}
        elif name == first_heading and list(map(as_text, row)) == header:
            yield Filler("repeated header", row)
        elif _TOTAL.fullmatch(name) and _is_total(list(map(as_text, row)), name, body):
            held.append(Filler("total row", row))
        else:
            yield dict(enumerate(row))
    while held and not held[-1]:
        held.pop()
    yield from held


def _without_prefix(value: Any) -> Any:
    return value.removeprefix(_FASTTEXT) if type(value) is str else value


def _is_total(row: Cells, name: str, body: list[Cells]) -> bool:
    sums = list(filter(None, row))[1:]
    is_label = name in _column(row.index(name), body, row)
    return len(row) > 1 and all(map(is_number, sums)) and not is_label
