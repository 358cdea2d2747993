"""Which column holds the texts and which the labels, and one spelling for each label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from statistics import fmean

from paravec.data import names
from paravec.data.limits import ReadError
from paravec.data.tables import Table, is_number
from paravec.data.tokenizers import tokenize

_MOST_GUESSED_CLASSES = 100


def named_column(table: Table, name: str, role: str) -> int:
    """The column that the user asked for, by heading or by position from 1."""
    for same in (str.strip, names.folded, names.parts):
        found = [i for i, heading in enumerate(table.header) if same(heading) == same(name)]
        if len(found) > 1:
            raise _undecided(table, f"Several columns are called {name!r}", role)
        if found:
            return found[0]
    position = name.removeprefix("column ")
    if position.isdecimal() and 1 <= int(position) <= len(table.header):
        return int(position) - 1
    raise _undecided(table, f"There is no column {name!r}", role)


def text_column(table: Table, label: int | None) -> int:
    """The column with a usual name for texts, or else the only one with prose."""
    filled = [i for i, column in enumerate(table.columns) if i != label and any(column)]
    words = {i: _mean_words(table.columns[i]) for i in filled}
    phrases = [i for i in filled if words[i] > 1]
    prose = [i for i in filled if words[i] >= 3] or phrases
    plain = [
        i for i, name in enumerate(table.header) if i != label and names.parts(name) == ["text"]
    ]
    named = [i for i in phrases or filled if names.ends_with(table.header[i], names.TEXT)]
    # A `product_description` must not win over far longer answers under an unusual heading.
    named += [i for i in prose if named and words[i] > 4 * max(words[j] for j in named)]
    # Names and titles are several words long too, but far shorter than the texts.
    longest = [i for i in prose if 4 * words[i] > max(words.values())]
    worded = [i for i in filled if words[i] and not _is_surely_labels(table, i)]
    for found in (plain, named, longest, worded):
        if len(found) > 1:
            raise _undecided(table, f"The texts could be in {_listed(table, found)}", "text")
        if found:
            return found[0]
    raise _undecided(table, "No column looks like texts", "text")


def label_column(table: Table, text: int) -> int | None:
    """The column with a usual name for labels, or else the only one with a few repeated values."""
    header = table.header
    filled = [i for i, column in enumerate(table.columns) if i != text and any(column)]
    certain = [i for i in filled if names.is_one_of(header[i], names.CERTAIN_LABEL)]
    repeated = [i for i in filled if _has_classes(table.columns[i])]
    named = [i for i in filled if names.is_one_of(header[i], names.LABEL)]
    named += [i for i in repeated if i not in named and names.ends_with(header[i], names.LABEL)]
    guessed = [i for i in repeated if names.NEVER_LABEL.isdisjoint(names.parts(header[i]))]
    if any(names.is_one_of(name, names.CERTAIN_LABEL) for name in header):
        guessed = []  # the labels' column is there, and empty
    for found in (certain, named, guessed):
        if len(found) > 1:
            raise _undecided(table, f"The labels could be in {_listed(table, found)}", "label")
        if found:
            return found[0]
    return None


def _is_surely_labels(table: Table, i: int) -> bool:
    return names.is_one_of(table.header[i], names.LABEL) or _has_classes(table.columns[i])


def _mean_words(column: list[str]) -> float:
    cells = [cell[:2000] for cell in column[:: 1 + len(column) // 200] if cell]
    counts = [
        0
        if re.fullmatch(r"[!-~]+://\S+", cell)
        else 1
        if re.fullmatch(r"[!-~]*[a-zA-Z][!-~]*", cell)  # an id, however many hyphens it has
        else sum(token[0].isalpha() for token in tokenize(cell))
        for cell in cells
    ]
    return fmean(counts or [0])


def _has_classes(column: list[str]) -> bool:
    cells = [cell for cell in column if cell]
    values = set(cells)
    if len(values) > 10 * _MOST_GUESSED_CLASSES or len(cells) < len(column) / 10:
        return False
    counts_up = len(cells) > 2 and len(values) == len(cells) and all(map(is_number, values))
    most = min(_MOST_GUESSED_CLASSES, max(3, 0.6 * len(cells)))
    return 2 <= len(set(map(_label_key, values))) <= most and not counts_up


def _listed(table: Table, found: Sequence[int]) -> str:
    return " or ".join(repr(table.header[i]) for i in found[:20])


def _undecided(table: Table, problem: str, role: str) -> ReadError:
    columns = ", ".join(
        f"{name!r:.80} (such as {next(filter(None, column), '')[:30]!r})"
        for name, column in zip(table.header[:50], table.columns, strict=False)
    )
    cure = f"Choose one with {role}=NAME or its position from 1, or call it {role!r} in the file."
    cure += " For no labels, pass label=False." if role == "label" else ""
    return ReadError(f"{problem}. The columns are {columns}. {cure}")


def _spelling(label: str) -> str:
    """A label as it is shown: `1.0` and `+1` are `1`, and `4,5` is `4.5`."""
    label = " ".join(unicodedata.normalize("NFC", label).replace("\u200b", "").split())
    number = label.replace("\u2212", "-")
    # 007 is a code, and 1,000 may be one or a thousand.
    if is_number(number) and len(number) < 20 and not re.fullmatch(r"0\d+|.*,\d{3}", number):
        return format(Decimal(number.replace(",", ".")).normalize() + 0, "f")
    return label


def _label_key(label: str) -> str:
    return re.sub(r"(?<=\w)\.$", "", names.folded(_spelling(label)))


def unified_labels(labels: list[str]) -> tuple[list[str], list[str]]:
    """Each label in its class's commonest spelling, and a note on each merger."""
    counts = Counter(labels)
    classes: dict[str, list[str]] = {}
    for label in sorted(counts, key=lambda label: (counts[label], label), reverse=True):
        classes.setdefault(_label_key(label), []).append(label)
    shown = {label: _spelling(group[0]) for group in classes.values() for label in group}
    notes = [
        f"The labels {', '.join(map(repr, group))} were read as one, {shown[group[0]]!r}."
        for group in classes.values()
        if len(group) > 1
    ]
    return [shown[label] for label in labels], notes
