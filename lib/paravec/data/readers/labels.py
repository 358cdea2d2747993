"""One spelling for each label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from paravec.data.readers import limits
from paravec.data.readers.limits import ReadError
from paravec.data.readers.tables import as_text
from paravec.data.readers.usual_names import folded

_MISSING = re.compile(r"n/?a|n\.a\.|<na>|nan|-?inf|null|none|\\n|[?-]|#n/a|#[\w/]+[!?]", re.I)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[+\u2212-]?\d+([.,]\d+)?([eE][+-]\d\d?)?", cell))


def is_missing(cell: str) -> bool:
    """Whether a cell is what programs write for no value, or a spreadsheet for an error."""
    return bool(_MISSING.fullmatch(cell))


def as_label(value: Any) -> str:
    label = as_text(value)
    if isinstance(value, list) and len(value) > 1 and label:
        raise ReadError(f"A text has several labels, {value!r:.80}. Keep one, or pass label=False.")
    return label


def label_key(label: str) -> str:
    """What all the spellings of one label share. `1.1` and `1.10` may be two sections."""
    label = re.sub(r"(?<=\w)\.$", "", folded(label)).replace("\u2212", "-")
    # 007 is a code, and 1,000 may be one or a thousand.
    if not is_number(label) or len(label) >= 20 or re.fullmatch(r"0\d+|.*,\d{3}", label):
        return label
    number = Decimal(label.replace(",", "."))
    return str(int(number)) if number == int(number) else label.replace(",", ".").lstrip("+")


def unified_labels(labels: list[str]) -> tuple[list[str], list[str]]:
    """Each label in its class's commonest spelling, and a note on each merger."""
    counts = Counter(labels)
    if len(longest := max(counts, key=len)) > limits.LABEL_CHARACTERS:
        raise ReadError(f"{longest[:60]!r}... is too long for a label. Choose with label=.")
    classes: dict[str, list[str]] = {}
    for label in sorted(counts, key=lambda label: (counts[label], label), reverse=True):
        classes.setdefault(label_key(label), []).append(label)
    are_whole = not any(is_number(key) and "." in key for key in classes)
    shown: dict[str, str] = {}
    notes = []
    for key, group in classes.items():
        typed = " ".join(unicodedata.normalize("NFC", group[0]).replace("\u200b", "").split())
        spelling = key if are_whole and is_number(key) else typed  # pandas writes 2 as 2.0
        shown |= dict.fromkeys(group, spelling)
        if len(group) > 1:
            notes.append(f"The labels {str(group)[1:-1]} were read as one, {spelling!r}.")
    return [shown[label] for label in labels], notes


def meaning_none(labels: Collection[str], missing: str | int | None) -> set[str]:
    """Those of these distinct labels that stand for no label: the ones that `missing` lists."""
    if missing not in (None, ""):
        listed = [] if str(missing).lower() == "false" else str(missing).split(",")
        return {label for label in labels if label_key(label) in map(label_key, listed)}
    doubtful = sorted(filter(is_missing, labels))
    others = {label_key(label) for label in labels if label and label not in doubtful}
    are_codes = all(map(is_number, others)) or others == {"true", "false"}
    if doubtful and len(others) > 1 and are_codes:
        raise ReadError(
            f"Among labels such as {min(others)} and {max(others)}, {doubtful[0]!r} may be a class "
            f'or mean no label. Give missing="{",".join(doubtful)}" to leave those texts '
            "unlabelled, or missing=False to keep it as a class."
        )
    return set()
