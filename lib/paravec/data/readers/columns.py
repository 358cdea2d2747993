"""Which of a table's columns hold the texts and the labels."""

import re
from collections import Counter
from functools import cache
from itertools import chain
from statistics import fmean

from paravec.data.default_tokenizer import tokenize
from paravec.data.readers.headings import (
    CERTAIN_LABEL,
    LABEL,
    NEVER_LABEL,
    TEXT,
    ends_with,
    folded,
    is_called,
    words_of,
)
from paravec.data.readers.labels import is_number, label_key
from paravec.data.readers.limits import EmptyError, ReadError
from paravec.data.readers.tables import Table, as_text

_MOST_GUESSED_CLASSES = 100


class Columns:
    """Chooses columns by their headings and by the first `sample` rows, or all for None."""

    def __init__(self, table: Table, sample: int | None) -> None:
        self.rows, self.header = table.first_records(sample), table.header
        if not any(self.rows):
            raise EmptyError("It holds no records.")
        self.cells = cache(self._cells)

    def _cells(self, i: int) -> list[str]:
        """A column's filled cells."""
        return list(filter(None, map(as_text, [row[i] for row in self.rows if i in row])))

    def _filled(self, other_than: int | None) -> list[int]:
        """The columns to guess among, which JSON's rare keys are not."""
        counts = Counter(chain.from_iterable(self.rows))
        common = (i for i in sorted(counts) if 10 * counts[i] >= len(self.rows))
        return [i for i in common if i != other_than and self.cells(i) and not self.is_spill(i)]

    def is_spill(self, i: int) -> bool:
        """Whether a column has no heading and few cells, as when a stray separator cuts a text."""
        is_unnamed = i < len(self.header) and is_called(self.header[i], r"(column|unnamed) \d+")
        return is_unnamed and 0 < 4 * len(self.cells(i)) <= len(self.rows)

    def named(self, name: str, role: str) -> int:
        """The column that the user asked for, by heading or by position from 1."""
        for same in (str.strip, folded, words_of):
            found = [i for i, heading in enumerate(self.header) if same(heading) == same(name)]
            if len(found) > 1:
                raise self._undecided(f"Several columns are called {name!r}", role)
            if found:
                return found[0]
        position = name.removeprefix("column ")
        if position.isdecimal() and 1 <= int(position) <= len(self.header):
            return int(position) - 1
        raise self._undecided(f"There is no column {name!r}", role)

    def text(self, label: int | None = None) -> int:
        """The column with a usual name for texts, or else the only one with prose."""
        header = self.header
        plain = [i for i, name in enumerate(header) if i != label and words_of(name) == "text"]
        if plain:
            return self._only("text", plain)
        words = {i: _mean_words(self.cells(i)) for i in self._filled(label)}
        phrases = [i for i in words if words[i] > 1]
        prose = [i for i in phrases if words[i] >= 3] or phrases
        if named := [i for i in phrases or words if ends_with(header[i], TEXT)]:
            # A `product_description` must not win over far longer answers under another heading.
            most = max(words[i] for i in named)
            return self._only("text", named + [i for i in prose if words[i] > 4 * most > 0])
        # Names and titles are several words long too, but far shorter than the texts.
        prose = [i for i in prose if 10 * len(self.cells(i)) >= len(self.rows)] or prose
        prose = [i for i in prose if words_of(header[i]) != "label"] or prose
        most = max((words[i] for i in prose), default=0)
        found = [i for i in prose if 4 * words[i] > most] or [
            i for i in words if words[i] and not (is_called(header[i], LABEL) or self._repeats(i))
        ]
        if not found:
            raise self._undecided("No column looks like texts", "text")
        return self._only("text", found)

    def label(self, text: int) -> int | None:
        """The column with a usual name for labels, or else the only one with a few values."""
        names = {i: name for i, name in enumerate(self.header) if i != text}
        certain = [i for i, name in names.items() if is_called(name, CERTAIN_LABEL)]
        usual = [i for i, name in names.items() if ends_with(name, LABEL) and self.cells(i)]
        found = [i for i in usual if i in certain]
        found = found or [i for i in usual if is_called(names[i], LABEL) or self._repeats(i)]
        if not found and not certain:  # or else the labels' column is there, and empty
            never = f"(.* )?({NEVER_LABEL})( .*)?"
            possible = [i for i in self._filled(text) if not is_called(names[i], never)]
            found = list(filter(self._repeats, possible))
        return self._only("label", found) if found else None

    def _repeats(self, i: int) -> bool:
        """Whether a column has a few repeated values, as classes are."""
        cells, values = self.cells(i), set(self.cells(i))
        if len(values) > 10 * _MOST_GUESSED_CLASSES or len(cells) < len(self.rows) / 10:
            return False
        counts_up = len(cells) > 2 and len(values) == len(cells) and all(map(is_number, values))
        most = min(_MOST_GUESSED_CLASSES, max(3, 0.6 * len(cells)))
        return 2 <= len(set(map(label_key, values))) <= most and not counts_up

    def _only(self, role: str, found: list[int]) -> int:
        if len(found) > 1:
            listed = " or ".join(repr(self.header[i]) for i in found)
            raise self._undecided(f"The {role}s could be in {listed:.2000}", role)
        return found[0]

    def _undecided(self, problem: str, role: str) -> ReadError:
        columns = ", ".join(
            f"{name!r:.80} (such as {''.join(self.cells(i)[:1])[:30]!r})"
            for i, name in enumerate(self.header[:50])
        )
        return ReadError(
            f"{problem}. The columns are {columns}. Choose one with {role}=NAME or its position "
            f"from 1." + " For no labels, pass label=False." * (role == "label")
        )


def _mean_words(cells: list[str]) -> float:
    return fmean(_count_words(cell[:2000]) for cell in cells[:: 1 + len(cells) // 200])


def _count_words(cell: str) -> int:
    if re.fullmatch(r"[!-~]+://\S+", cell):
        return 0
    if re.fullmatch(r"[!-~]*[a-zA-Z][!-~]*", cell):  # an id, however many hyphens it has
        return 1
    return sum(token[0].isalpha() for token in tokenize(cell))
