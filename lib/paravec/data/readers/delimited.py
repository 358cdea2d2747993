"""Plain text to rows: CSV with any separator, fastText's lines, or one text a line."""

import csv
import re
from contextlib import suppress
from itertools import chain, islice
from statistics import multimode
from typing import Any

from paravec.data.readers import limits
from paravec.data.readers.header_row import with_header
from paravec.data.readers.limits import ReadError, question
from paravec.data.readers.tables import Lines, Row, Table
from paravec.data.readers.text_files import File
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.usual_names import holds, is_heading

_MARKS, _ONE_COLUMN = "\t;|,", "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?.*', re.IGNORECASE)  # Excel's first line
_UNQUOTED: dict[str, Any] = {"quoting": csv.QUOTE_NONE}


def read_plain(file: File, choices: Choices, *, is_csv: bool) -> Table:
    """`is_csv` says that the file's name promises a table; otherwise its content must show one."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    lines, separator = file.first_lines, choices.separator
    labelled = [line for line in lines if re.search(r'(^"?| )__label__\S', line)]
    if not separator and len(labelled) > len(lines) / 2:
        end = next((mark for mark in _MARKS if _ends_labels(mark, labelled, is_csv)), "")
        if separator == "" or not (end and _are_cells(labelled, file, end)):
            return _read_fasttext(file, end)
        separator = end
    if separator is None:
        separator = _separator(file, choices, is_csv)
    if separator or is_csv or choices.quote or choices.header:
        quote = choices.quote if separator or is_csv else choices.quote or ""
        rows = _rows(file, separator or _ONE_COLUMN, quote, file.sample)
        return with_header(rows, choices, is_separated=True)
    texts = ({0: line.rstrip("\n")} for line in file.lines())
    return Table(["text"], texts, ["Each line was read as one text."])


def _separator(file: File, choices: Choices, is_csv: bool) -> str:
    """The mark that makes a table of the first rows, or "" if they are single texts."""
    lines, evidence = file.first_lines, {}
    if declared := _DECLARED.fullmatch(lines[0]):
        return declared[1]
    has_one_heading = is_heading(lines[0], choices.expected) or holds(lines[:1], choices.named)
    for mark in filter("".join(lines).__contains__, _MARKS):
        rows = _first_rows(file, mark, choices.quote)
        titles, share = _shape(rows)
        is_headed = any(_names_columns(row, choices) for row in rows[: titles + 1])
        is_cut = sum(len(row) > 1 for row in rows[titles:]) > len(rows[titles:]) / 2
        is_prose = share < 1 or not re.search(rf"\D[{mark}]\S|[{mark}][^\s\d]", "\n".join(lines))
        is_table = is_csv or mark == "\t" or _are_records(rows[titles:], not is_prose)
        is_table = is_table and is_cut and not (has_one_heading and is_prose)
        if is_table or is_headed and (is_cut or is_csv):
            evidence[mark] = share == 1, is_headed, not titles, mark == "\t", share
    best = [mark for mark in evidence if evidence[mark] == max(evidence.values())]
    if not best or len(best) == 1 and (evidence[best[0]][1] or evidence[best[0]][-1] > 0.9):
        return "".join(best)
    options = " or ".join(f'separator="{mark}"'.replace("\t", "tab") for mark in evidence)
    cure = f'Give {options}, or separator="none" if each line is one text. If texts that hold '
    cure += """the separator have single quotes around them, add quote="'"."""
    raise question("It is not clear what separates its columns", lines, cure)


def _first_rows(file: File, separator: str, quote: str | None) -> list[list[str]]:
    try:
        lines = list(islice(_rows(file, separator, quote, 200), 200))
    except ReadError:  # the separator is still needed, to blame the right line
        lines = list(islice(_parse(file, separator, **_UNQUOTED), 200))
    return [row for _, row in lines if any(row)]


def _shape(rows: list[list[str]]) -> tuple[int, float]:
    """How many narrower rows, such as titles, come first, and the commonest width's share after."""
    widths = [len(row) for row in rows]
    usual = max(multimode(width for width in widths if width > 1), default=1)
    titles = next((i for i, width in enumerate(widths[:30]) if width >= usual), 0)
    titles = titles if titles <= 3 * widths.count(usual) - 3 else 0  # one row is no table
    return titles, widths[titles:].count(usual) / max(len(widths) - titles, 1)


def _names_columns(row: list[str], choices: Choices) -> bool:
    usual = sum(is_heading(cell.strip(), choices.expected) for cell in row)
    is_brief = all(len(cell.split()) <= 4 for cell in row)
    return len(row) > 1 and (holds(row, choices.named) or usual > (0 if is_brief else 1))


def _are_records(rows: list[list[str]], is_tight: bool) -> bool:
    """Whether lines are no prose: they are cut evenly with no spaces, or end in a few labels."""
    ends = ({row[end].strip() for row in rows[1:]} for end in (0, -1))
    few = (values for values in ends if 1 < len(values) <= len(rows) / 3)
    return is_tight and len(rows) > 4 or any(" " not in "".join(values) for values in few)


def _rows(file: File, separator: str, quote: str | None, sample: int | None) -> Lines:
    """By the first way of quoting that gives the rows one width, or else by the standard."""
    may_be_unquoted = separator == "\t" and quote is None
    standard: dict = {"strict": True, "quotechar": quote or '"', "refuse_joins": may_be_unquoted}
    for dialect in [] if quote == "" else _dialects(file.first_lines, separator, quote, standard):
        with suppress(ReadError):
            rest = _parse(file, separator, **dialect)
            first = list(islice(rest, sample))
            if _shape([row for _, row in first if any(row)])[1] == 1:
                return chain(first, rest)
    return _parse(file, separator, **(_UNQUOTED if quote == "" else standard))


def _dialects(lines: list[str], separator: str, quote: str | None, standard: dict) -> list[dict]:
    """The ways of quoting that are open to a file with these first lines, the likeliest first."""

    def count(pattern: str) -> int:
        return sum(bool(re.search(pattern, f"{separator}{line}{separator}")) for line in lines)

    mark, single = re.escape(separator), standard | {"quotechar": "'"}
    dialects = [standard, standard | {"escapechar": "\\"}]
    if count(f"{re.escape(standard['quotechar'])} +{mark}") > 1:
        dialects.append(standard | {"strict": False})  # which allows padding after a quote
    is_doubled = count(f"{mark}'[^']+''")  # as in 'it''s late'
    if quote is None and (is_doubled or count(f"{mark} *'(?!')") >= len(lines) / 2):
        dialects.insert(0, single)
    if quote is None and (separator == "\t" or count(f'{mark} *"(?!")') < len(lines) / 2):
        dialects += [_UNQUOTED, standard | {"refuse_joins": False}, single]
    return dialects


def _parse(file: File, separator: str, refuse_joins: bool = False, **dialect: Any) -> Lines:
    """In a TSV without quoting, two stray quotes would join all the rows between them."""
    lines = file.lines()
    if _DECLARED.fullmatch(file.first_lines[0]):
        lines = chain([""], islice(lines, 1, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", **dialect)
    line = 1
    try:
        for row in reader:
            if refuse_joins and any("\n" in cell and "\t" in cell for cell in row):
                raise csv.Error("""it has swallowed rows; if they are one text, give quote='"'""")
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            limits.check_record(limits.RECORD_BYTES + 1)
        raise ReadError(
            f"The row that starts on line {line} has a quote that is not closed, or is not at the "
            f"end of its cell ({error}). Double a quote that is inside a quoted text or, if the "
            'file has no quoting, give quote="none".'
        ) from error


def _ends_labels(mark: str, lines: list[str], is_csv: bool) -> bool:
    """The comma ends the label of `__label__very good,tea`, but not of `__label__a good,tea`."""
    starts = {line.partition(mark)[0].strip() for line in lines}
    may_be_long = is_csv and (mark == "\t" or len(starts) <= len(lines) / 3)
    label = r'"?__label__' + ("(?!.*__label__).+" if may_be_long else r"\S+")
    return all(mark in line for line in lines) and all(re.fullmatch(label, s) for s in starts)


def _are_cells(lines: list[str], file: File, mark: str) -> bool:
    """Whether a CSV writer saved these lines, unlike `__label__a,good tea, really`."""
    rows = _first_rows(file, mark, None)
    is_prose = len(rows[-1]) > 2 and all(f"{mark} " in line and '"' not in line for line in lines)
    return _shape(rows)[1] == 1 and not is_prose and f"{mark}__label__" not in "".join(lines)


def _read_fasttext(file: File, end: str) -> Table:
    """`__label__pos some text`. A label ends at a space, or at the mark `end`."""
    label = re.compile(rf"(?<![^\s{end}])__label__([^\s{end}]+)(?:\s+,(?=\s)|\S)?")

    def row(line: str) -> Row:
        if whole := re.fullmatch(r'"(__label__(?:[^"]|"")*+)"\s*', line):  # by a CSV writer
            line = whole[1].replace('""', '"')
        found = sorted({name.rstrip(",") for name in label.findall(line)})
        return {0: label.sub("", line).strip(), 1: found[0] if len(found) == 1 else found or ""}

    return Table(["text", "label"], map(row, file.lines()), ["It was read as fastText's lines."])
