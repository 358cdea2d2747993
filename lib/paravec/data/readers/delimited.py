"""Plain text to rows: CSV with any separator, fastText's lines, or one text a line."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from paravec.data.readers import limits
from paravec.data.readers.choices import Choices
from paravec.data.readers.headings import holds, is_heading
from paravec.data.readers.limits import ReadError, question
from paravec.data.readers.tables import Grid, Lines, Row, Table
from paravec.data.readers.text_files import File

_ONE_COLUMN = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?.*', re.IGNORECASE)  # Excel's first line
_UNQUOTED = {"quoting": csv.QUOTE_NONE}
_Cells = list[list[str]]


class QuotingError(ReadError):
    """A quote is not where the CSV standard puts it."""


def read_plain(file: File, choices: Choices, *, is_csv: bool) -> Grid | Table:
    """`is_csv` says that the file's name promises a table; otherwise its content must show one."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    lines, separator, quote = file.first_lines, choices.separator, choices.quote
    if separator is None and (declared := _DECLARED.fullmatch(lines[0])):
        separator = declared[1]
    labelled = [line for line in lines if re.search(r'(?<![^\s"])__label__\S', line)]
    if not separator and len(labelled) > len(lines) / 2:
        separator = next((mark for mark in "\t;|," if _are_cells(file, mark, is_csv)), None)
        if not separator:
            return _read_fasttext(file, labelled)
    if separator is None:
        separator = _find_separator(file, choices, is_csv)
    if separator or is_csv or quote:
        return Grid(_rows(file, separator or _ONE_COLUMN, quote, file.sample), is_separated=True)
    if choices.header:
        return Grid(_parse(file, _ONE_COLUMN, _UNQUOTED))
    rows = ({0: line.rstrip("\n")} for line in file.lines())
    return Table(["text"], rows, ["Each line was read as one text."])


def _find_separator(file: File, choices: Choices, is_csv: bool) -> str:
    """The mark that makes a table of the first rows, or "" if they are single texts."""
    evidence = {}
    for mark in filter("".join(file.first_lines).__contains__, "\t;|,"):
        rows = _first_rows(file, mark, choices.quote)
        start, share = _shape(rows)
        is_headed = any(_names_columns(row, choices) for row in rows[: start + 1])
        is_cut = sum(len(row) > 1 for row in rows[start:]) > len(rows[start:]) / 2
        is_table = is_csv or mark == "\t" or is_headed or _ends_in_labels(rows[start:])
        if is_table and is_cut or is_headed and is_csv:
            evidence[mark] = share == 1, is_headed, start == 0, mark == "\t", share
    if not evidence:
        return ""
    best = max(evidence, key=evidence.__getitem__)
    is_even, is_headed, _, _, share = evidence[best]
    lines = file.first_lines
    has_one_heading = is_heading(lines[0], choices.expected) or holds(lines[:1], choices.named)
    is_prose = all(line.count(best) == line.count(f"{best} ") for line in lines)
    if has_one_heading and not is_headed and (is_prose or not is_even):
        return ""
    is_alone = list(evidence.values()).count(evidence[best]) == 1
    if is_alone and (is_headed or share > 0.9):
        return best
    marks = " or ".join('separator="tab"' if m == "\t" else f'separator="{m}"' for m in evidence)
    raise question(
        "It is not clear what separates its columns",
        lines,
        f'Give {marks}, or separator="none" if each line is one text. If texts that hold the '
        """separator have single quotes around them, add quote="'".""",
    )


def _first_rows(file: File, separator: str, quote: str | None) -> _Cells:
    try:
        lines = list(islice(_rows(file, separator, quote, 200), 200))
    except QuotingError:
        lines = list(islice(_parse(file, separator, _UNQUOTED), 200))
    return [row for _, row in lines if any(row)]


def _shape(rows: _Cells) -> tuple[int, float]:
    """How many narrower rows, such as titles, come first, and the commonest width's share after."""
    widths = [len(row) for row in rows]
    counts = Counter(width for width in widths if width > 1) or Counter([1])
    usual = max(counts, key=lambda width: (counts[width], width))
    start = next((i for i, width in enumerate(widths[:30]) if width >= usual), 0)
    start = start if start <= 3 * counts[usual] - 3 else 0  # one row is no table
    return start, widths[start:].count(usual) / max(len(widths) - start, 1)


def _names_columns(row: list[str], choices: Choices) -> bool:
    usual = sum(is_heading(cell.strip(), choices.expected) for cell in row)
    is_brief = all(len(cell.split()) <= 4 for cell in row)
    return len(row) > 1 and (holds(row, choices.named) or usual > (0 if is_brief else 1))


def _ends_in_labels(rows: _Cells) -> bool:
    """Whether lines that may be prose all start, or all end, with one of a few single words."""
    ends = ({row[end].strip() for row in rows[1:]} for end in (0, -1))
    return any(
        1 < len(values) <= len(rows) / 3 and all(re.fullmatch(r"[\w+-]+", v) for v in values)
        for values in ends
    )


def _rows(file: File, separator: str, quote: str | None, sample: int | None) -> Lines:
    """By the first way of quoting that gives the rows one width, or else by the standard."""
    failure, standard = None, None
    for dialect in _dialects(file, separator, quote, sample):
        is_standard = dialect == {"strict": True, "quotechar": quote or '"'}
        if dialect is _UNQUOTED and standard and not _joins_rows(standard[0], separator):
            continue
        rest = _parse(file, separator, dialect)
        try:
            first = list(islice(rest, sample))
        except QuotingError as error:
            failure = error if is_standard else failure
            continue
        is_doubtful = dialect is not _UNQUOTED and quote is None and _joins_rows(first, separator)
        if quote is None and separator == "\t":
            rest = _refusing_joins(rest)
        is_even = _shape([row for _, row in first if any(row)])[1] == 1
        if quote == "" or is_even and not is_doubtful:
            return chain(first, rest)
        standard = (first, rest) if is_standard else standard
    if standard is None:
        raise failure or QuotingError()
    return chain(*standard)


def _dialects(
    file: File, separator: str, quote: str | None, sample: int | None
) -> Iterator[dict[str, Any]]:
    """The ways of quoting that the file shows signs of, the likeliest first."""
    mark = re.escape(separator)

    def wraps_most(sign: str) -> bool:
        opening = re.compile(f"{mark} *{sign}(?!{sign})")
        return sum(bool(opening.search(separator + line)) for line in lines) >= len(lines) / 2

    lines = file.first_lines
    if quote is None and wraps_most("'"):
        yield {"strict": True, "quotechar": "'"}
    if quote != "":
        sign = quote or '"'
        yield {"strict": True, "quotechar": sign}
        if any(f"\\{sign}" in line for line in islice(file.lines(), sample)):
            yield {"strict": True, "quotechar": sign, "escapechar": "\\"}
        if sum(bool(re.search(f"{re.escape(sign)} +({mark}|$)", line)) for line in lines) > 1:
            yield {"quotechar": sign}  # `strict` refuses padding after a quote
    if quote == "" or quote is None and (separator == "\t" or not wraps_most('"')):
        yield _UNQUOTED
    if quote is None:
        yield {"strict": True, "quotechar": "'"}


def _joins_rows(lines: list[tuple[int, list[str]]], separator: str) -> bool:
    """In a TSV without quoting, two stray quotes would join all the lines between them."""
    cells = (cell for _, row in lines for cell in row)
    return separator == "\t" and any("\n" in cell and "\t" in cell for cell in cells)


def _refusing_joins(lines: Lines) -> Lines:
    for line in lines:
        if _joins_rows([line], "\t"):
            raise QuotingError(
                f"A quote on line {line[0]} has swallowed the rows after it. Give "
                """quote="none" or, if they are one text, quote='"'."""
            )
        yield line


def _parse(file: File, separator: str, dialect: dict[str, Any]) -> Lines:
    lines = file.lines()
    if _DECLARED.fullmatch(file.first_lines[0]):
        lines = chain([""], islice(lines, 1, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", **dialect)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            limits.check_record(limits.RECORD_BYTES + 1)
        raise QuotingError(
            f"The row that starts on line {line} has a quote that is not closed, or is not at the "
            f"end of its cell ({error}). Double a quote that is inside a quoted text or, if the "
            'file has no quoting, give quote="none".'
        ) from error


def _are_cells(file: File, separator: str, is_csv: bool) -> bool:
    """Whether fastText's labels fill a column of a table, as a CSV writer saves them."""
    rows = _first_rows(file, separator, None)
    if len(rows[-1]) < 2 or _shape(rows)[1] < 1:
        return False
    labels = [cell.strip() for row in rows for cell in row if "__label__" in cell]
    # In `__label__very good,tea` the label has two words; in `__label__a good,tea` it has one.
    may_be_long = is_csv and (separator == "\t" or len(set(labels)) <= len(labels) / 3)
    label = "__label__(?!.*__label__)" + (".+" if may_be_long else r"\S+")
    content = "".join(file.first_lines)
    is_prose = len(rows[-1]) > 2 and '"' not in content and f"{separator} " in content
    is_prose = is_prose and rows[0][0].startswith("__label__")  # __label__a,good tea, really
    are_whole = len(labels) <= len(rows) and all(re.fullmatch(label, cell) for cell in labels)
    return are_whole and not is_prose


def _read_fasttext(file: File, labelled: list[str]) -> Table:
    """`__label__pos some text`. A label ends at a space, or at a mark that follows them all."""
    ends = (m for m in ",;|" if all(re.match(rf"__label__\S+[{m}]", line) for line in labelled))
    end = next(ends, "")
    label = re.compile(rf"(?<![^\s{end}])__label__([^\s{end}]+)(?:\s+,(?=\s)|\S)?")

    def row(line: str) -> Row:
        if whole := re.fullmatch(r'"(__label__(?:[^"]|"")*+)"\s*', line):  # by a CSV writer
            line = whole[1].replace('""', '"')
        found = sorted({name.rstrip(",") for name in label.findall(line)})
        return {0: label.sub("", line).strip(), 1: found[0] if len(found) == 1 else found or ""}

    return Table(["text", "label"], map(row, file.lines()), ["It was read as fastText's lines."])
