"""Which of a table's columns hold the texts and the labels."""

import re
from collections import Counter
from functools import cache
from itertools import chain, islice
from statistics import fmean

from paravec.data.default_tokenizer import tokenize
from paravec.data.readers import usual_names as usual
from paravec.data.readers.labels import is_number, label_key
from paravec.data.readers.limits import EmptyError, ReadError, check_cells
from paravec.data.readers.tables import Filler, Table, as_text
from paravec.data.readers.usual_names import ends_with, is_called, words_of


class Columns:
    """Chooses columns by their headings and by the first `sample` rows, or all for None."""

    def __init__(self, table: Table, sample: int | None) -> None:
        first, cells = [], 0
        for row in islice(table.rows, sample):
            first.append(row)
            check_cells(cells := cells + len(row))
        table.rows = chain(first, table.rows)
        self.header, self.rows = table.header, [row for row in first if type(row) is not Filler]
        if not any(self.rows):
            raise EmptyError("It holds no records.")
        self.cells = cache(self._cells)

    def _cells(self, i: int) -> list[str]:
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
        for same in (str.strip, usual.folded, words_of):
            if found := [i for i, heading in enumerate(self.header) if same(heading) == same(name)]:
                return self._only(role, found)
        position = name.removeprefix("column ")
        if position.isdecimal() and 1 <= int(position) <= len(self.header):
            return int(position) - 1
        raise self._undecided(f"There is no column {name!r}", role)

    def text(self, name: str = "", label: int | None = None) -> int:
        """The named column, or one with a usual name for texts, or else the only one with prose."""
        if name:
            return self.named(name, "text")
        if plain := [i for i, h in enumerate(self.header) if words_of(h) == "text" and i != label]:
            return self._only("text", plain)
        words = {i: _mean_words(self.cells(i)) for i in self._filled(label)}
        phrases = [i for i in words if words[i] > 1]
        if found := [i for i in phrases or words if ends_with(self.header[i], usual.TEXT)]:
            # A `product_description` must not win over far longer answers under another heading.
            most = max(words[i] for i in found)
            return self._only("text", found + [i for i in phrases if words[i] > 4 * most > 0])
        labels = self._called(usual.LABEL)
        full = [i for i in words if i not in labels and 10 * len(self.cells(i)) >= len(self.rows)]
        prose = [i for i in full if words[i] >= 3] or [i for i in full if i in phrases] or phrases
        # Names and titles are several words long too, but far shorter than the texts.
        found = [i for i in prose if 4 * words[i] > max(words[other] for other in prose)]
        return self._only("text", found or [i for i in full if words[i] and not self._repeats(i)])

    def label(self, text: int) -> int | None:
        """The column with a usual name for labels, or else the only one with a few values."""
        others = {i: name for i, name in enumerate(self.header) if i != text}
        named = [i for i, name in others.items() if ends_with(name, usual.LABEL) and self.cells(i)]
        certain = others.keys() & self._called(usual.CERTAIN_LABEL)
        found = [i for i in named if i in certain]
        found = found or [i for i in named if is_called(others[i], usual.LABEL) or self._repeats(i)]
        if not found and not certain:  # or else the labels' column is there, and empty
            never = self._called(f"(.* )?({usual.NEVER_LABEL})( .*)?")
            found = [i for i in self._filled(text) if i not in never and self._repeats(i)]
        return self._only("label", found) if found else None

    def _called(self, names: str) -> list[int]:
        return [i for i, heading in enumerate(self.header) if is_called(heading, names)]

    def _repeats(self, i: int) -> bool:
        """Whether a column has 2 to 100 repeated values, as classes are."""
        cells, values = self.cells(i), set(self.cells(i))
        counts_up = 2 < len(cells) == len(values) and all(map(is_number, values))
        if counts_up or len(values) > 1000 or 10 * len(cells) < len(self.rows):
            return False
        return 2 <= len(set(map(label_key, values))) <= min(100, max(3, 0.6 * len(cells)))

    def _only(self, role: str, found: list[int]) -> int:
        if len(found) == 1:
            return found[0]
        listed = " or ".join(repr(self.header[i]) for i in found)
        several = f"The {role}s could be in {listed:.2000}"
        raise self._undecided(several if found else f"No column looks like {role}s", role)

    def _undecided(self, problem: str, role: str) -> ReadError:
        examples = ("".join(self.cells(i)[:1])[:30] for i in range(50))
        columns = ", ".join(map("{!r:.80} (such as {!r})".format, self.header, examples))
        return ReadError(
            f"{problem}. The columns are {columns}. Choose one with {role}=NAME or its position "
            f"from 1." + " For no labels, pass label=False." * (role == "label")
        )


def _mean_words(cells: list[str]) -> float:
    return fmean(_count_words(cell[:2000]) for cell in cells[:: 1 + len(cells) // 200])


def _count_words(cell: str) -> int:
    if re.fullmatch(r"[!-~]*[a-zA-Z][!-~]*", cell):  # an address, or an id with hyphens
        return int("://" not in cell)
    return sum(token[0].isalpha() for token in tokenize(cell))
