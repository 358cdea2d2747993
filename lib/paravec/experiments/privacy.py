"""Which words of a user's texts a report may show: those too common to point to one person."""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import Any

from paravec.data import tokenize
from paravec.data.counting import NGRAM_JOINER

FEWEST_TEXTS = 10
HIDDEN = "…"
_ADDRESS = re.compile(r"[@/]")
_REMARK = re.compile(r"\([a-z]+( [a-z]+)+\)")  # such as "(too rare)", in place of a list


class CommonWords:
    """The words and phrases that many of the texts hold. No number or address is among them."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    def __contains__(self, word: str) -> bool:
        if _ADDRESS.search(word) or any(map(str.isdigit, word)):
            return False
        wanted = _spelt(word.replace(NGRAM_JOINER, " "))
        holders = (text for text in self._distinct if wanted in text)
        return len(list(itertools.islice(holders, FEWEST_TEXTS))) == FEWEST_TEXTS

    def mask(self, cell: Any) -> Any:
        """A table's cell, with each word that is not common hidden. Commas part the words."""
        if not isinstance(cell, str) or _REMARK.fullmatch(cell):
            return cell
        return ", ".join(word if word in self else HIDDEN for word in cell.split(", "))

    @functools.cached_property
    def _distinct(self) -> set[str]:
        return set(map(_spelt, self._texts))


def _spelt(text: str) -> str:
    """The words outside any address, each between two spaces."""
    chunks = [chunk for chunk in text.split() if not _ADDRESS.search(chunk)]
    return f" {' '.join(tokenize(' '.join(chunks)))} "
