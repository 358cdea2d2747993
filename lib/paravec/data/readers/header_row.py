"""Rows to a table: which of them is the header, and which under it are records."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from statistics import median, median_high, median_low

from paravec.data.readers.labels import is_missing, is_number
from paravec.data.readers.limits import EmptyError, ReadError, question
from paravec.data.readers.tables import Filler, Lines, Row, Table, as_text
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.usual_names import CLASS, TOTAL, folded, holds, is_heading

_MOST_TITLES = 30

Cells = list[str]


def with_header(lines: Lines, choices: Choices, *, is_separated: bool = False) -> Table:
    """In a file that `is_separated`, a cell too many means that a text has been cut in two."""
    ahead = list(islice(dropwhile(lambda line: not as_text(line[1]), lines), 1000))
    first = {line: list(map(as_text, values)) for line, values in ahead if as_text(values)}
    if not first:
        raise EmptyError("It is empty.")
    start = _header_line(first, choices)
    header = first.get(start, [])
    body = [row for line, row in first.items() if line > start and row != header]
    if not body:
        raise EmptyError(f"It has a header ({', '.join(header):.200}) but no rows.")

    typical = sorted(body, key=len)[len(body) // 2]
    names = header or ["label" if cell.startswith("__label__") else "" for cell in typical]
    if all(len(row) == len(names) + 1 and row[0].isdigit() and row[-1] for row in body):
        names = ["", *names]  # R writes row numbers with no heading
    table = Table([name or f"column {i}" for i, name in enumerate(names, 1)])
    table.skipped["above the header"] = sum(line < start for line in first)
    if not header:
        table.notes.append("It has no header, so the columns are named by position.")
    lines = dropwhile(lambda line: line[0] <= start, chain(ahead, lines))
    lines = _of_one_width(lines, body, table) if is_separated else lines
    if not header and "label" in names:
        lines = ((n, [as_text(cell).removeprefix("__label__") for cell in row]) for n, row in lines)
    table.rows = _marked(lines, header, body, table)
    return table


def _header_line(first: dict[int, Cells], choices: Choices) -> int:
    """The header's line, or 0 if there is none. Only narrower rows above it can be titles."""
    if type(choices.header) is int and choices.header not in first:
        raise ReadError(f"No row starts on line {choices.header}. Give header= another line.")
    if choices.header is not None and choices.header is not True:
        return choices.header
    lines, rows = list(first), list(first.values())
    widths = [max(i for i, cell in enumerate(row, 1) if cell) for row in rows]
    usual = median_low(widths[len(widths) // 2 :])
    start = next((i for i, width in enumerate(widths[:_MOST_TITLES]) if width >= usual), 0)
    scores = [_headings(i, rows, choices) for i in range(len(rows[:_MOST_TITLES]))]

    def may_head(i: int) -> bool:
        if i <= start:  # some columns may have no heading
            return i == start or sum(map(bool, rows[i])) > 1 or holds(rows[i], choices.named)
        is_rival = scores[i] >= min(2, widths[i]) and not _is_like_the_rest(rows[i], rows)
        return not choices.header and (is_rival or holds(rows[i], choices.named))

    rivals = (i for i, score in enumerate(scores) if score > scores[start] and may_head(i))
    best = start if holds(rows[start], choices.named) else next(rivals, start)
    if best > start and not max(widths[:best]) == 1 < widths[best]:
        raise _ask(lines[best], first)  # a row above it is no mere title
    needed = 2 if any(map(_is_sentence, rows[best])) else 1
    if choices.header or scores[best] >= needed:
        return lines[best]
    verdict = _is_header(rows[best:])
    if verdict is None or scores[best]:
        raise _ask(lines[best], first)
    if verdict and _is_header(rows[best + 1 :]):
        raise _ask(lines[best + 1], first)  # there seem to be two headers
    if not verdict and best and _is_header(rows) is not False:
        raise _ask(lines[best - 1], first)
    return lines[best] if verdict else 0


def _ask(line: int, first: dict[int, Cells]) -> ReadError:
    return question(
        f"It is not clear whether line {line} is the header",
        [f"{number}: {' | '.join(row)}" for number, row in first.items()],
        f"Give header={line} if it is, which leaves out any rows above it. Or else give the "
        "header's line, or header=False for none.",
    )


def _headings(index: int, rows: list[Cells], choices: Choices) -> int:
    """How many of a row's cells are headings. One that comes again in its column is a label."""
    row = rows[index]
    usual = [i for i, cell in enumerate(row) if is_heading(cell, choices.expected)]
    count = sum(row[i] not in _column(i, rows[index + 1 :], row) for i in usual)
    return len(row) + 1 if holds(row, choices.named) else count  # what the user names decides


def _column(position: int, rows: list[Cells], other_than: Cells) -> Cells:
    cells = (row[position] for row in rows if position < len(row) and row != other_than)
    return list(filter(None, cells))


def _is_like_the_rest(row: Cells, rows: list[Cells]) -> bool:
    """Whether a row has a cell that comes again in its column, if only with other digits."""
    return any(_form(cell) in map(_form, _column(i, rows, row)) for i, cell in enumerate(row))


def _form(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", folded(cell[:100]))


def _is_sentence(cell: str) -> bool:
    return len(cell) > 200 or " " in cell and cell[-1] in ".!"


def _is_header(rows: list[Cells]) -> bool | None:
    """Whether a first row with no usual heading is a header. None if the evidence is at odds."""
    if len(rows) < 2:
        return False
    row = rows[0]
    if len(row) > 1 and list(filter(None, row)) == [str(i) for i in range(sum(map(bool, row)))]:
        return True  # pandas numbers the columns that have no name
    is_brief = all(len(cell) < 40 and len(cell.split()) <= 3 for cell in row)
    are_names = is_brief or any(cell.endswith("?") for cell in row)  # as a survey's are
    is_record = any(map(_is_sentence, row)) or _is_like_the_rest(row, rows)
    columns = [(cell, below) for i, cell in enumerate(row) if (below := _column(i, rows, row))]
    columns = [(cell, below) for cell, below in columns if cell and not is_missing(cell)]
    typical = median if len(row) > 1 else min
    tops_texts = any(typical(map(len, below)) > 2 * len(cell) + 5 for cell, below in columns)
    is_unlike = is_brief and tops_texts or any(_tops_numbers(*column) for column in columns)
    if is_record or any(map(CLASS.fullmatch, row)):
        return None if is_unlike else False
    classes = [Counter(below) for _, below in columns if 2 * len(set(below)) <= len(below)]
    # Where every class is common, a value that never comes again is no class.
    if is_unlike or are_names and any(min(sizes.values()) >= 5 for sizes in classes):
        return True
    return None if is_brief or classes else False


def _tops_numbers(cell: str, below: Cells) -> bool:
    """Whether a name stands over nothing but numbers, dates or ids."""
    below = [other for other in below if not is_missing(other)] or [cell]
    are_codes = all(re.search(r"\d", other) and len(other.split()) <= 2 for other in below)
    are_numbers = all(map(is_number, below))
    return are_numbers and not is_number(cell) or are_codes and not re.search(r"\d", cell)


def _of_one_width(lines: Lines, body: list[Cells], table: Table) -> Lines:
    width, usual = len(table.header), median_high(map(len, body))
    # Where the last column is mostly empty, a row that has slipped to the right still ends so.
    ends_empty = usual == width and sum(not row[-1] for row in body) > len(body) / 2
    short, fewest = [], min(width, usual)
    for line, row in lines:
        if len(row) > width and as_text(row[width - ends_empty :]):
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
        if held and name:
            yield from (dict(each) if each.reason == "total row" else each for each in held)
            held = []
        if not name:
            held.append(Filler("empty row", row))
        elif name == first_heading and list(map(as_text, row)) == header:
            yield Filler("repeated header", row)
        elif header and TOTAL.fullmatch(name) and _is_total(list(map(as_text, row)), name, body):
            held.append(Filler("total row", row))
        else:
            yield dict(enumerate(row))
    while held and not held[-1]:
        held.pop()
    yield from held


def _is_total(row: Cells, name: str, body: list[Cells]) -> bool:
    sums = list(filter(None, row))[1:]
    is_label = name in _column(row.index(name), body, row)
    return len(row) > 1 and all(map(is_number, sums)) and not is_label
